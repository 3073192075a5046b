//! A scenario cannot pass by testing nothing.

use skulk_levels::Scenario;
use skulk_shared::Ticks;
use skulk_tools::simulation::{Options, Simulation};

/// A guard who catches the thief after about four seconds.
const AMBUSH: &str = "
map = 'P.......'
npc = [{ kind = 'guard', at = [7, 0], facing = 180, route = [[7, 0]] }]
rules.health = 1";

/// Why a scenario is refused or fails, if it does.
fn complaint_with(text: &str, options: Options) -> Option<String> {
    let simulation = Scenario::parse("test.toml", text).map_err(Into::into).and_then(|it| Simulation::new(it, options));
    match simulation {
        Ok(simulation) => simulation.play(simulation.seed(), false, |_| ()).unwrap().failure,
        Err(refusal) => Some(refusal.to_string()),
    }
}

#[track_caller]
fn assert_complains(text: &str, cause: &str) {
    let complaint = complaint_with(text, Options::default()).unwrap_or_default();
    assert!(complaint.contains(cause) && complaint.contains("test.toml:"), "{text}\n{complaint}");
}

#[track_caller]
fn assert_passes(text: &str) {
    assert_eq!(complaint_with(text, Options::default()), None, "{text}");
}

#[test]
fn an_impossible_step_fails_unless_it_is_meant_to() {
    for (map, before, step, cause) in [
        ("P.#..", "", "walk = [4, 0]", "no way"),
        ("P.#..", "", "sneak = [2, 0]", "no way"),
        ("P.=..", "", "run = [4, 0]", "no way"),
        ("P...............#.", "", "sneak = [17, 0]", "no way"),
        ("P...............#.", "{ sneak = [15, 0] },", "walk = [17, 0]", "no way"),
        ("P..", "{ coin = [2, 0] }, { coin = [2, 0] }, { coin = [2, 0] },", "coin = [2, 0]", "no coin"),
        ("P..", "{ smoke = [2, 0] },", "smoke = [2, 0]", "no smoke bomb"),
        ("P..", &"{ shoot = [2, 0] },".repeat(6), "shoot = [2, 0]", "no bolt"),
        ("Pe.", "{ use = [1, 0] },", "coin = [2, 0]", "carrying"),
        ("PH.", "{ use = [1, 0] },", "shoot = [2, 0]", "in a locker"),
        ("P..", "{ ping = [1, 0] },", "ping = [2, 0]", "last ping"),
        ("P..", "", "use = [1, 0]", "nothing in reach"),
        ("P...+", "", "use = [4, 0]", "nothing in reach"),
    ] {
        assert_complains(&format!("seconds = 5\nmap = '{map}'\ndo = [{before} {{ {step} }}]"), cause);
        assert_passes(&format!("seconds = 5\nmap = '{map}'\ndo = [{before} {{ {step}, fails = true }}]"));
    }
}

#[test]
fn a_step_that_is_meant_to_fail_must() {
    assert_complains("seconds = 5\nmap = 'P..'\ndo = [{ walk = [2, 0], fails = true }]", "but it worked");
    assert_complains("seconds = 0.1\nmap = 'P..'\ndo = [{ walk = [2, 0], fails = true }]", "but it was cut short");
}

#[test]
fn a_step_may_be_cut_short_by_a_capture_or_the_end() {
    assert_passes(&format!("{AMBUSH}\ndo = [{{ time = 30, walk = [6, 0] }}, {{ use = [7, 0] }}]"));
    assert_passes("seconds = 1\nmap = 'P.........'\ndo = [{ sneak = [9, 0] }, { coin = [0, 0] }]");
    assert_passes("seconds = 1\nmap = 'PL.'\ndo = [{ use = [1, 0] }, { walk = [2, 0] }]");
}

#[test]
fn a_walk_takes_the_way_that_a_bolt_in_flight_opens() {
    let map = "map = '''\nP.....=.\n#######.\n#.......\n'''";
    let script = "do = [{ shoot = [6, 0] }, { run = [1, 2] }]\nexpect = [{ thief = 0, near = [1, 2], within = 0.1 }]";
    assert_passes(&format!("seconds = 12\n{map}\n{script}"));
}

#[test]
fn a_walk_goes_on_when_its_thief_is_revived() {
    assert_passes(
        "seconds = 20
        map = 'PP..s....'
        kinds.sentry = { view = 0.6, strength = 4, walk = 0.1, run = 0.1 }
        do = [
            { run = [8, 0] },
            { thief = 1, time = 3, shoot = [4, 0] }, { thief = 1, shoot = [4, 0] },
            { thief = 1, shoot = [4, 0] }, { thief = 1, shoot = [4, 0] },
            { thief = 1, time = 5, walk = [3, 0] }, { thief = 1, use = [4, 0] },
        ]
        expect = [{ event = 'revived', thief = 0 }, { thief = 0, near = [8, 0], within = 0.1 }]",
    );
}

#[test]
fn a_time_past_the_end_is_refused() {
    let level = "seconds = 5\nmap = 'P..'";
    assert_complains(&format!("{level}\ndo = [{{ time = 6, walk = [2, 0] }}]"), "is timed for 6.00 s");
    for (window, cause) in [
        ("after = 6", "the match ends at 5.00 s"),
        ("tick = 301", "the match ends at 5.00 s"),
        ("after = 3, before = 2", "no earlier than `after`"),
        ("before = 0", "later than 0"),
        ("tick = 0", "a whole number from 1"),
        ("tick = 'soon'", "a whole number from 1"),
        ("tick = 30, after = 1", "between `after` and `before`"),
    ] {
        assert_complains(&format!("{level}\nexpect = [{{ event = 'pinged', count = 0, {window} }}]"), cause);
    }
    assert_complains("seconds = 0\nmap = 'P'\nexpect = [{ event = 'pinged', count = 0 }]", "ends at 0.00 s");
    assert_passes(&format!("{level}\nexpect = [{{ event = 'pinged', count = 0, after = 4, before = 9 }}]"));
}

#[test]
fn the_length_that_counts_is_the_one_played() {
    let text = |seconds| {
        let script = "do = [{ time = 3, walk = [2, 0] }]\nexpect = [{ event = 'pinged', count = 0, after = 2 }]";
        format!("seconds = {seconds}\nmap = 'P..'\n{script}")
    };
    let lasting = |seconds| Options { length: Some(Ticks::new(seconds)), ..Options::default() };
    assert!(complaint_with(&text(5), lasting(1.0)).is_some_and(|it| it.contains("the match ends at 1.00 s")));
    assert_eq!(complaint_with(&text(5), lasting(2.5)), None);
    assert_eq!(complaint_with(&text(1), lasting(5.0)), None);
}

#[test]
fn a_window_that_the_match_is_decided_before_fails() {
    assert_complains(&format!("{AMBUSH}\nexpect = [{{ event = 'howled', count = 0, after = 30 }}]"), "tests nothing");
}

#[test]
fn an_expectation_that_names_what_is_not_there_fails() {
    for (expectation, cause) in [
        ("event = 'caught', thief = 1", "thief 1 was never in the match"),
        ("event = 'revived', by = 200", "thief 200 was never in the match"),
        ("thief = 3, near = [1, 0]", "thief 3 was never in the match"),
        ("event = 'howled', npc = 1", "NPC 1 was never in the match"),
        ("event = 'invited', by = 2", "there is no NPC 2"),
        ("event = 'noise', at = [0, 9]", "off the map"),
        ("event = 'sensed', from = [-1.5, 0.5]", "off the map"),
        ("event = 'tile_damaged', tile = [30, 0]", "off the map"),
        ("event = 'room_entered', room = 2", "no such room"),
        ("event = 'sensed', light = 50", "from 0 to 1"),
        ("event = 'noise', range = -1", "never negative"),
        ("event = 'noise', sound = 'patrol'", "only players hear"),
        ("event = 'state_changed', why = 'start'", "no change of state"),
        ("thief = 0, near = [40, 40]", "only wall"),
        ("thief = 0, near = [4, 0], within = 0.4", "only wall"),
    ] {
        assert_complains(&format!("seconds = 1\nmap = 'P$.X#g'\nexpect = [{{ {expectation}, count = 0 }}]"), cause);
    }
}

#[test]
fn a_value_matches_however_it_is_rounded_or_ordered() {
    let coin = "seconds = 1\nmap = 'P..'\nrules.coin_noise = 7.1\ndo = [{ coin = [2, 0] }]";
    assert_complains(&format!("{coin}\nexpect = [{{ event = 'noise', range = 7.1, count = 0 }}]"), "there were 1");
    assert_passes(&format!("{coin}\nexpect = [{{ event = 'noise', range = 7.101, count = 0 }}]"));

    let howl = "seconds = 5\nmap = 'P...s.#'\nkinds.sentry = { howl = 9, deaf = false, confined = false }";
    let others = "npc = [{ kind = 'guard', at = [5, 0], facing = 0 }, { kind = 'guard', at = [5, 0], facing = 0 }]";
    let never = "expect = [{ event = 'howled', heard_by = [2, 1], count = 0 }]";
    assert_complains(&format!("{howl}\nkinds.guard.view = 0\n{others}\n{never}"), "there were 1");
}
