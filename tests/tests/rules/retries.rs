//! What a retry keeps and what it renews, where thieves come and go. `scenarios/goals` has the plain cases.

use skulk_shared::{Angle, Buttons, Event, Input, Order, ThiefId, ThiefView, Ticks, Tile};
use skulk_sim::{Fog, Sim};

/// A blind sentry downs whoever walks to the east end. The second spawn is in a room of its own.
const LEVEL: &str = "
map = '''
XP$:.......
#:#########
#P#########
'''
rules = { retries = 1 }
kinds.sentry = { view = 0 }
npc = [{ kind = 'sentry', at = [10, 0], route = [[10, 0]] }]";

fn join(thief: u8) -> Order {
    Order::Join { thief: ThiefId(thief), name: String::new() }
}

fn play(thief: u8, input: Input) -> Order {
    Order::Play { thief: ThiefId(thief), input }
}

#[track_caller]
fn step_until(sim: &mut Sim, orders: &[Order], event: &str) {
    let has_come = |events: &[Event]| events.iter().any(|it| it.name() == event);
    assert!((0..Ticks::seconds(20).0).any(|_| has_come(sim.step(orders))), "no `{event}` came");
}

/// Thief 0 has taken the loot, and has been caught with it.
fn after_a_capture() -> Sim {
    let mut sim = skulk_tests::sim(LEVEL, 0);
    sim.step(&[join(0), play(0, Input { buttons: Buttons::USE, ..Input::default() })]);
    assert_eq!(sim.score(), 1);
    step_until(&mut sim, &[play(0, Input { heading: Some(Angle::EAST), ..Input::default() })], "caught");
    sim
}

fn thief(sim: &Sim, id: u8) -> ThiefView {
    *Fog::team(sim).view().thief(ThiefId(id)).unwrap()
}

#[test]
fn a_thief_who_drops_in_on_a_fallen_team_cannot_win_with_its_loot() {
    let mut sim = after_a_capture();
    sim.step(&[join(2)]);
    for _ in 0..Ticks::SECOND.0 {
        sim.step(&[play(2, Input { heading: Some(Angle::HALF), ..Input::default() })]);
    }
    assert_eq!(thief(&sim, 2).motion.at.tile(), Tile::new(0, 0));
    assert_eq!((sim.outcome(), sim.score()), (None, 0));
}

#[test]
fn a_retry_renews_empty_seats_and_is_not_set_back_by_a_drop_in() {
    let mut sim = after_a_capture();
    sim.step(&[join(1), play(1, Input { buttons: Buttons::COIN, ..Input::default() })]);
    assert_eq!(thief(&sim, 1).coins, 2);
    step_until(&mut sim, &[Order::Leave { thief: ThiefId(1) }], "retried");
    assert_eq!(thief(&sim, 0).motion.at.tile(), Tile::new(4, 0));
    sim.step(&[join(1)]);
    assert_eq!(thief(&sim, 1).coins, 3);
}
