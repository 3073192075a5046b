//! Clients that send what no game would.

use skulk_protocol::inputs::{Upload, WINDOW};
use skulk_protocol::snapshot::{Broadcast, Receiver, Subscriber};
use skulk_protocol::{MemberId, Phase, Request};
use skulk_shared::{Angle, Gait, Input, Metres, Order, View};
use skulk_tests::Weather;

use crate::table::{Table, hall, seconds};

fn upload(epoch: u8, count: u32, input: Input) -> Vec<u8> {
    let (_, snapshot) = Subscriber::new(None, &mut Broadcast::new(&View::default()));
    let ack = Receiver::new(0, &snapshot).unwrap().0.ack();
    Upload { epoch, ack, count, inputs: vec![input; WINDOW] }.encode()
}

#[test]
fn more_inputs_are_no_more_speed() {
    let mut table = Table::new(hall(), 0);
    let [honest, cheat] = ["Ada", "Eve"].map(|name| table.seat(name, Weather::FAIR));
    table.run(seconds(1.0));
    let run = Input { heading: Some(Angle::EAST), gait: Gait::Run, ..Input::default() };
    table.players[honest].controls = run;
    table.players[cheat].frame_time = seconds(60.0);
    for burst in 1..=1000 {
        table.send_datagram(cheat, upload(table.players[cheat].epochs[0], 100 + burst * WINDOW as u32, run));
        table.run(seconds(0.01));
    }
    let [honest, cheat] = [honest, cheat].map(|place| table.place_of(place).x);
    assert!(cheat > Metres::whole(30), "the forged inputs were not taken up at all");
    assert!(cheat < honest + Metres::HALF, "{cheat:?} against {honest:?}");
}

#[test]
fn inputs_from_before_a_reconnect_are_not_taken() {
    let mut table = Table::new(hall(), 0);
    let ada = table.seat("Ada", Weather::FAIR);
    for _ in 0..5 {
        table.run(seconds(1.0));
        table.crash(ada);
    }
    table.run(seconds(1.0));
    let (epochs, still) = (table.players[ada].epochs.clone(), table.place_of(ada));
    assert_eq!(epochs, [1, 2, 3, 4, 5, 6]);
    for stale in &epochs[..5] {
        table.send_datagram(ada, upload(*stale, 200, Input { heading: Some(Angle::EAST), ..Input::default() }));
    }
    table.run(seconds(1.0));
    assert_eq!(table.place_of(ada), still);
}

#[test]
fn random_datagrams_give_one_legal_input_a_tick_for_the_senders_own_thief() {
    let mut table = Table::new(hall(), 0);
    let [ada, eve] = ["Ada", "Eve"].map(|name| table.seat(name, Weather::FAIR));
    let watcher = table.arrive("Sid", Weather::FAIR, true);
    table.run(seconds(1.0));
    let still = table.place_of(ada);
    for _ in 0..3000 {
        let noise: Vec<_> = (0..table.dice.below(90)).map(|_| table.dice.below(256) as u8).collect();
        for place in [eve, watcher] {
            table.send_datagram(place, [&table.players[place].epochs[..1], &noise].concat());
        }
        table.run(seconds(0.002));
    }
    assert_eq!(table.place_of(ada), still);
    let (thief, (orders, _)) = (table.players[eve].thief(), table.finish());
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
    let mut table = Table::new(hall(), 0);
    let [ada, eve] = ["Ada", "Eve"].map(|name| table.seat(name, Weather::FAIR));
    table.run(seconds(1.0));
    let before = table.room.summary().lobby;
    for request in [
        Request::Start,
        Request::ToLobby,
        Request::Bots(3),
        Request::Kick(MemberId(0)),
        Request::Level("second".into()),
    ] {
        table.ask(eve, request);
    }
    for path in ["../secret", "/etc/passwd", "first.toml", "random:1:1024x1024"] {
        table.ask(ada, Request::Level(path.into()));
    }
    [Request::Pause(true), Request::LiftFog(true)].into_iter().for_each(|request| table.ask(ada, request));
    table.run(seconds(1.0));

    assert_eq!((table.room.summary().lobby, table.phase(), table.replays.len()), (before, Phase::Playing, 1));
    assert!(table.players[eve].was_denied("leader"));
    assert!(table.players[ada].was_denied("no such level") && table.players[ada].was_denied("solo"));
}
