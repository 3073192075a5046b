//! Clients that send what no game would.

use skulk_protocol::inputs::{Upload, WINDOW};
use skulk_protocol::snapshot::{Broadcast, Receiver, Subscriber};
use skulk_protocol::{MemberId, Phase, Request};
use skulk_shared::{Angle, Gait, Input, Metres, Order, View};
use skulk_tests::LinkConditions;

use crate::harness::{Harness, hall, seconds};

fn upload(epoch: u8, count: u32, input: Input) -> Vec<u8> {
    let (_, snapshot) = Subscriber::new(None, &mut Broadcast::new(&View::default()));
    let ack = Receiver::new(0, &snapshot).unwrap().0.ack();
    Upload { epoch, ack, count, inputs: vec![input; WINDOW] }.encode()
}

#[test]
fn more_inputs_are_no_more_speed() {
    let mut harness = Harness::new(hall(), 0);
    let [honest, cheat] = ["Ada", "Eve"].map(|name| harness.seat(name, LinkConditions::FAIR));
    harness.run(seconds(1.0));
    let run = Input { heading: Some(Angle::EAST), gait: Gait::Run, ..Input::default() };
    harness.players[honest].controls = run;
    harness.players[cheat].frame_time = seconds(60.0);
    for burst in 1..=1000 {
        harness.send_datagram(cheat, upload(harness.players[cheat].epochs[0], 100 + burst * WINDOW as u32, run));
        harness.run(seconds(0.01));
    }
    let [honest, cheat] = [honest, cheat].map(|place| harness.place_of(place).x);
    assert!(cheat > Metres::whole(30), "the forged inputs were not taken up at all");
    assert!(cheat < honest + Metres::HALF, "{cheat:?} against {honest:?}");
}

#[test]
fn inputs_from_before_a_reconnect_are_not_taken() {
    let mut harness = Harness::new(hall(), 0);
    let ada = harness.seat("Ada", LinkConditions::FAIR);
    for _ in 0..5 {
        harness.run(seconds(1.0));
        harness.crash(ada);
    }
    harness.run(seconds(1.0));
    let epochs = harness.players[ada].epochs.clone();
    let still = harness.place_of(ada);
    assert_eq!(epochs, [1, 2, 3, 4, 5, 6]);
    for stale in &epochs[..5] {
        harness.send_datagram(ada, upload(*stale, 200, Input { heading: Some(Angle::EAST), ..Input::default() }));
    }
    harness.run(seconds(1.0));
    assert_eq!(harness.place_of(ada), still);
}

#[test]
fn random_datagrams_give_one_legal_input_a_tick_for_the_senders_own_thief() {
    let mut harness = Harness::new(hall(), 0);
    let [ada, eve] = ["Ada", "Eve"].map(|name| harness.seat(name, LinkConditions::FAIR));
    let watcher = harness.arrive("Sid", LinkConditions::FAIR, true);
    harness.run(seconds(1.0));
    let still = harness.place_of(ada);
    for _ in 0..3000 {
        let noise: Vec<_> = (0..harness.rng.below(90)).map(|_| harness.rng.below(256) as u8).collect();
        for place in [eve, watcher] {
            harness.send_datagram(place, [&harness.players[place].epochs[..1], &noise].concat());
        }
        harness.run(seconds(0.002));
    }
    assert_eq!(harness.place_of(ada), still);
    let (thief, (orders, _)) = (harness.players[eve].thief(), harness.finish());
    let inputs = |wanted: bool| {
        orders.iter().filter_map(move |order| match order {
            Order::Play { thief: whose, input } if (*whose == thief) == wanted => Some(*input),
            _ => None,
        })
    };
    assert_eq!(inputs(true).count(), inputs(false).count());
    assert!(inputs(true).any(|input| input != Input::default()));
    assert!(inputs(true).all(|input| input == skulk_protocol::inputs::as_sent(input)));
}

#[test]
fn only_the_leader_leads_and_only_a_solo_player_pauses_or_lifts_the_fog() {
    let mut harness = Harness::new(hall(), 0);
    let [ada, eve] = ["Ada", "Eve"].map(|name| harness.seat(name, LinkConditions::FAIR));
    harness.run(seconds(1.0));
    let before = harness.room.summary().lobby;
    for request in [
        Request::Start,
        Request::ToLobby,
        Request::Bots(3),
        Request::Kick(MemberId(0)),
        Request::Level("second".into()),
    ] {
        harness.ask(eve, request);
    }
    for path in ["../secret", "/etc/passwd", "first.toml", "random:1:1024x1024"] {
        harness.ask(ada, Request::Level(path.into()));
    }
    [Request::Pause(true), Request::LiftFog(true)].into_iter().for_each(|request| harness.ask(ada, request));
    harness.run(seconds(1.0));

    assert_eq!((harness.room.summary().lobby, harness.phase(), harness.replays.len()), (before, Phase::Playing, 1));
    assert!(harness.players[eve].was_denied("leader"));
    assert!(harness.players[ada].was_denied("no such level") && harness.players[ada].was_denied("solo"));
}
