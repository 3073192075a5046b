//! Bots play alike in a room and under `simulate`.

use skulk_levels::Scenario;
use skulk_replay::Reader;
use skulk_shared::{Buttons, Order, ThiefId, Tick, Ticks};
use skulk_tests::LinkConditions;
use skulk_tools::simulation::{Options, Simulation};

use crate::harness::{Harness, level, seconds};

/// Thief 0 stays in a cell. The bots must draw a guard from its post with a coin.
const LEVEL: &str = "
map = '''
P######..........#
#######..........#
#######..........#
#######..........#
#######..........#
XPP~~~~..........#
#######..........+$
'''
rules = { smoke_bombs = 0, bolts = 0 }
kinds.guard = { vary = 0, fov = 200, rest_chance = 0, inspect_chance = 0 }
npc = [{ kind = 'guard', at = [14, 6], facing = 180, route = [[14, 6]] }]
";
const LENGTH: Ticks = Ticks::seconds(60);

/// Each tick's orders to the bots.
fn orders_to_bots(replay: &[u8]) -> Vec<(Tick, Order)> {
    let moments = Reader::new(replay).unwrap().without_views().take_while(|moment| moment.tick.elapsed() < LENGTH);
    let orders = moments.flat_map(|moment| moment.orders.into_iter().map(move |order| (moment.tick, order)));
    orders.filter(|(_, order)| matches!(order, Order::Play { thief: ThiefId(1..), .. })).collect()
}

#[test]
fn a_room_and_simulate_play_the_same_match() {
    let mut harness = Harness::with(level(LEVEL), 1, |config| config.bots = 2);
    harness.seat("Ada", LinkConditions::FAIR);
    harness.run(seconds(65.0));
    let seed = harness.game().sim().seed();
    let live = harness.replays.first_key_value().unwrap().1;

    let scenario = Scenario::parse("level.toml", &format!("{LEVEL}do = [{{ walk = [0, 0] }}]")).unwrap();
    let options = Options { bots: Some(2), length: Some(LENGTH), ..Options::default() };
    let simulated = Simulation::new(scenario, options).unwrap().play(seed, true, |_| ()).unwrap().replay;

    let live = orders_to_bots(live);
    let simulated = orders_to_bots(&simulated);
    let throws = |order: &Order| matches!(order, Order::Play { input, .. } if input.buttons.has(Buttons::COIN));
    assert!(live.iter().any(|(_, order)| throws(order)), "a throw has a range, which the network rounds");
    assert_eq!(live.iter().zip(&simulated).find(|(live, simulated)| live != simulated), None);
    assert_eq!(live.len(), simulated.len());
}
