use std::collections::VecDeque;

use skulk_protocol::inputs::Receipt;
use skulk_protocol::snapshot::{Broadcast, MOST_BYTES, Receiver, Subscriber};
use skulk_shared::{Angle, Metres, NpcId, NpcView, Point, Rng, Seed, ThiefId, ThiefView, Tick, VIEW_PERIOD, View};

use crate::views;

/// Both ends, with acknowledgements three snapshots late.
struct Pair {
    broadcast: Broadcast,
    subscriber: Subscriber,
    receiver: Receiver,
    acks: VecDeque<skulk_protocol::inputs::Ack>,
}

impl Pair {
    fn new(first: &View) -> Self {
        let mut broadcast = Broadcast::new(first);
        let (subscriber, snapshot) = Subscriber::new(Some(ThiefId(0)), &mut broadcast);
        let (receiver, _) = Receiver::new(0, &snapshot).unwrap();
        Self { broadcast, subscriber, acks: [receiver.ack(); 3].into(), receiver }
    }

    fn send(&mut self, view: &View) -> Vec<u8> {
        self.broadcast.publish(view);
        let datagram = self.subscriber.datagram(&mut self.broadcast, 0, Receipt::default());
        assert!(datagram.len() <= MOST_BYTES, "{} bytes", datagram.len());
        datagram
    }

    fn deliver(&mut self, datagram: &[u8]) -> View {
        let (view, _) = self.receiver.receive(datagram).unwrap();
        self.acks.push_back(self.receiver.ack());
        self.subscriber.acknowledge(self.acks.pop_front().unwrap());
        view
    }
}

#[test]
fn every_field_arrives_whatever_is_lost() {
    for seed in 0..20 {
        let rng = &mut Rng::new(Seed(seed), "snapshots", 0);
        let mut view = views::view(rng, Tick(seed as u32 * 2000));
        let mut pair = Pair::new(&view);
        for network_tick in 0..700 {
            view = views::next(rng, &view);
            let datagram = pair.send(&view);
            // A fifth are lost, and now and then more in a row than either end remembers.
            if rng.below(5) > 0 && network_tick % 200 < 150 {
                assert_eq!(views::forgiven(pair.deliver(&datagram), &view), view, "seed {seed}");
                assert!(pair.receiver.receive(&datagram).is_none(), "a duplicate is dropped");
            }
        }
    }
}

fn crowd(count: u16) -> View {
    let place = |id: u16| Angle(id.wrapping_mul(25_000)).offset(Metres(4000 + i32::from(count - id) * 100));
    let npc = |id| NpcView {
        id: NpcId(id),
        at: place(id),
        facing: Angle(id.wrapping_mul(999)),
        view: Metres::whole(9),
        fov: 90,
        ..NpcView::default()
    };
    View { thieves: vec![ThiefView::default()], npcs: (0..count).map(npc).collect(), ..View::default() }
}

#[test]
fn steady_movement_costs_next_to_nothing() {
    let mut view = crowd(50);
    let mut pair = Pair::new(&view);
    let mut sizes = Vec::new();
    for _ in 0..40 {
        view.tick += VIEW_PERIOD;
        view.npcs.iter_mut().for_each(|npc| npc.at += npc.facing.offset(Metres::new(0.05)));
        let datagram = pair.send(&view);
        assert_eq!(views::forgiven(pair.deliver(&datagram), &view), view);
        sizes.push(datagram.len());
    }
    assert!(sizes[10..].iter().sum::<usize>() * 8 < 2 * 50 * sizes[10..].len(), "over 2 bits an NPC: {sizes:?}");
}

#[test]
fn in_a_crowd_a_client_keeps_up_with_whoever_senses_it_and_then_the_nearest() {
    for count in [500, 5000] {
        let rng = &mut Rng::new(Seed(0), "crowd", 0);
        let mut view = crowd(count);
        view.npcs[0].senses = Some(ThiefId(0));
        let mut pair = Pair::new(&view);
        for _ in 0..60 {
            view.tick += VIEW_PERIOD;
            for npc in &mut view.npcs {
                npc.facing += Angle(rng.below(4000) as u16);
                npc.at += npc.facing.offset(Metres::new(0.05));
            }
            let datagram = pair.send(&view);
            let got = pair.deliver(&datagram);
            let mut wanted = view.clone();
            wanted.npcs.sort_by_key(|npc| (npc.senses.is_none(), npc.at.distance_squared(Point::ZERO)));
            wanted.npcs.truncate(got.npcs.len().max(30));
            wanted.npcs.sort_by_key(|npc| npc.id);
            assert_eq!(views::forgiven(got, &wanted), wanted);
        }
    }
}

#[test]
fn a_whole_team_always_fits() {
    let rng = &mut Rng::new(Seed(0), "team", 0);
    let mut pair = Pair::new(&crowd(600));
    for network_tick in 1..300 {
        let view = View {
            tick: Tick(2 * network_tick),
            thieves: (0..16).map(|id| views::thief(rng, id)).collect(),
            ..crowd(600)
        };
        let datagram = pair.send(&view);
        assert_eq!(views::forgiven(pair.deliver(&datagram), &view).thieves, view.thieves);
    }
}
