//! What the network carries: snapshots beside `bevy_replicon`'s, and whole packets in a real match.

mod packets;
mod replicon;

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use skulk_levels::Recipe;
use skulk_protocol::inputs::Receipt;
use skulk_protocol::snapshot::{Broadcast, Receiver, Subscriber};
use skulk_shared::{NpcId, Seed, ThiefId, Ticks, VIEW_PERIOD, View};
use skulk_sim::Fog;

use crate::figure::{Figure, Report, best_of, micros_each};
use crate::matches::Played;

const CLIENTS: usize = 8;
const NPCS: usize = 64;
/// 100 ms, in snapshots.
const ACK_LAG: usize = 3;

/// For all clients, over all views.
pub struct Cost {
    bytes: usize,
    time: Duration,
}

pub fn run(report: &mut Report) -> Result<()> {
    let views = busy_views(report.size(Ticks::seconds(120), Ticks::seconds(3)))?;
    let runs = report.size(9, 1);
    let ours = send(&views, runs, |_| ACK_LAG)?;
    let peer = replicon::send(&views, runs.min(3))?;
    let actors: usize = views.iter().map(|view| view.thieves.len() + view.npcs.len()).sum();
    let bytes = |cost: &Cost| cost.bytes as f64 / (actors * CLIENTS) as f64;
    let micros = |cost: &Cost| micros_each(cost.time, views.len());
    report.add(Figure::new("snapshot bytes for each actor", "B", bytes(&ours)).beside("bevy_replicon", bytes(&peer)));
    report.add(Figure::new("CPU to build 8 snapshots", "µs", micros(&ours)).beside("bevy_replicon", micros(&peer)));

    // Clients with one baseline share their bytes. This is the worst case, in which none do.
    let apart = send(&views, runs, |client| client + 1)?;
    report.add(Figure::new("the same, each client 33 to 267 ms late", "µs", micros(&apart)));
    let pairs =
        views.windows(2).flat_map(|pair| pair[1].npcs.iter().filter_map(|npc| Some((pair[0].npc(npc.id)?, npc))));
    let still = pairs.filter(|(before, after)| (before.at, before.facing) == (after.at, after.facing)).count();
    report.add(Figure::new(
        "NPCs that are still in any one snapshot",
        "%",
        100.0 * still as f64 / (NPCS * views.len()) as f64,
    ));
    packets::run(report)
}

/// Of a real match with 8 bots: every thief, and the 64 NPCs of 128 that are most often on the move.
fn busy_views(length: Ticks) -> Result<Vec<View>> {
    let recipe = Recipe { width: 128, height: 128, npcs: Some(2 * NPCS), seed: Seed(1) };
    let level = skulk_levels::generate(recipe).map_err(|error| anyhow!("{error}"))?;
    let played = Played::by_bots(level, recipe.seed, CLIENTS as u8, length);
    let mut sim = played.sim();
    let mut views = Vec::<View>::new();
    let mut fog = Fog::omniscient(&sim, VIEW_PERIOD);
    for orders in &played.orders {
        sim.step(orders);
        fog.update(&sim);
        views.extend(sim.tick().every(VIEW_PERIOD).then(|| fog.view().clone()));
    }
    let moves = |id| {
        views.windows(2).filter(|pair| pair[0].npc(id).map(|npc| npc.at) != pair[1].npc(id).map(|npc| npc.at)).count()
    };
    let mut busiest: Vec<_> = (0..2 * NPCS as u16).map(NpcId).collect();
    busiest.sort_by_cached_key(|id| std::cmp::Reverse(moves(*id)));
    for view in &mut views {
        view.npcs.retain(|npc| busiest[..NPCS].contains(&npc.id));
        view.missiles.clear();
        view.smoke.clear();
    }
    Ok(views)
}

fn send(views: &[View], runs: usize, lag: impl Fn(usize) -> usize) -> Result<Cost> {
    let open = || {
        let mut broadcast = Broadcast::new(&View::default());
        let clients: Vec<_> = (0..CLIENTS as u8).map(|id| Subscriber::new(Some(ThiefId(id)), &mut broadcast)).collect();
        (broadcast, clients)
    };
    // First with real receivers, which check the bytes and give the acknowledgements.
    let ((mut broadcast, clients), mut acks, mut bytes) = (open(), Vec::new(), 0);
    let mut ends = Vec::new();
    for (client, (subscriber, first)) in clients.into_iter().enumerate() {
        let (receiver, _) = Receiver::new(0, &first)?;
        ends.push((subscriber, VecDeque::from(vec![receiver.ack(); lag(client)]), receiver));
    }
    for view in views {
        broadcast.publish(view);
        for (subscriber, on_the_way, receiver) in &mut ends {
            let datagram = subscriber.datagram(&mut broadcast, 0, Receipt::default());
            let (got, _) = receiver.receive(&datagram).context("a snapshot could not be read")?;
            // So many that are all new do not fit at once.
            let whole = got.npcs.len() == view.npcs.len() || view.tick.elapsed() < Ticks::SECOND;
            ensure!(whole, "the snapshot of tick {} did not arrive whole", view.tick);
            bytes += datagram.len();
            on_the_way.push_back(receiver.ack());
            acks.extend(on_the_way.pop_front().inspect(|ack| subscriber.acknowledge(*ack)));
        }
    }
    let time = best_of(runs, || {
        let (mut broadcast, mut clients) = open();
        for (view, acks) in views.iter().zip(acks.chunks(CLIENTS)) {
            broadcast.publish(view);
            for ((subscriber, _), ack) in clients.iter_mut().zip(acks) {
                std::hint::black_box(subscriber.datagram(&mut broadcast, 0, Receipt::default()));
                subscriber.acknowledge(*ack);
            }
        }
    });
    Ok(Cost { bytes, time })
}
