//! Bots as teammates. Thief 0 stands for a person.

use skulk_bot::Style;
use skulk_levels::Scenario;
use skulk_shared::{Event, Outcome};

use crate::{expect, play};

#[test]
fn a_bot_goes_where_it_is_pinged() {
    let level = "
seconds = 30
map = '''
..............
......P.......
..............
#############.
X.............
'''
goal = 'heist'
[[do]]
time = 12
ping = [1, 0]
[[expect]]
thief = 1
near = [0, 4]
after = 11
before = 12
[[expect]]
thief = 1
near = [13, 3]
after = 12
[[expect]]
thief = 1
near = [1, 0]
after = 12";
    expect(1, level);
}

#[test]
fn a_bot_revives_the_fallen() {
    let level = "
seconds = 60
map = '''
P......:..................
'''
kinds.sentry = { view = 2, vary = 0 }
npc = [{ kind = 'sentry', at = [9, 0], route = [[9, 0], [25, 0]] }]
[[do]]
run = [20, 0]
[[expect]]
event = 'revived'
thief = 0
by = 1";
    expect(1, level);
}

#[test]
fn a_bot_leaves_the_gun_alone_while_the_team_is_unnoticed() {
    for seed in 1..=3 {
        let (_, events) = play(Scenario::load("manor").unwrap(), Style::Careful, 2, seed);
        let mut quiet = events.iter().take_while(|event| !matches!(event, Event::Sensed { .. }));
        let is_loud = |event: &Event| matches!(event, Event::Noise { sound: skulk_shared::Sound::Shot, .. });
        assert!(!quiet.any(is_loud), "seed {seed}");
    }
}

#[test]
fn a_team_shares_out_the_work() {
    let level = || Scenario::parse("test.toml", "map = '$..+..........PX..........+..$'").unwrap();
    let [alone, pair] = [1, 2].map(|bots| play(level(), Style::Careful, bots, 1).0);
    assert_eq!((alone.outcome, pair.outcome), (Outcome::Won, Outcome::Won));
    assert!(pair.ticks.0 * 4 < alone.ticks.0 * 3, "{} and {} ticks", pair.ticks, alone.ticks);
}
