use serde_json::json;

use crate::{AMBUSH, Workspace};

#[test]
fn matches_count_the_seed_up_and_are_summed_up() {
    let workspace = Workspace::new();
    let matches = workspace.json("simulate rooms --seed 5 --matches 4 --seconds 2 --style idle --json");
    assert_eq!(Vec::from_iter(matches.iter().map(|it| it["seed"].as_u64().unwrap())), [5, 6, 7, 8]);
    for (field, value) in [("level", json!("rooms")), ("ticks", json!(120)), ("outcome", json!("time_up"))] {
        assert_eq!(matches[0][field], value);
    }
    assert_ne!(matches[0]["hash"], matches[1]["hash"]);
    assert_eq!(workspace.json("simulate rooms --seed 6 --seconds 2 --style idle --json")[0], matches[1]);

    let summary = workspace.ok("simulate ambush.toml --matches 3 --record many.skulk");
    for part in ["won 0 of 3 (win rate 0%), lost 3", "length: median 0:0", "3 in room 0, most often at [4, 1]"] {
        assert!(summary.contains(part), "{summary}");
    }
    workspace.ok("replay verify many-7.skulk many-8.skulk many-9.skulk");
}

#[test]
fn flags_override_a_scenario_which_gets_bots_only_when_asked() {
    let workspace = Workspace::new();
    assert_eq!(workspace.json("replay info a.skulk --json")[0]["players"], json!(["thief 0"]));
    workspace.ok("simulate ambush.toml --seed 3 --seconds 0.5 --bots 1 --record b.skulk");
    let info = &workspace.json("replay info b.skulk --json")[0];
    assert_eq!(
        [&info["seed"], &info["ticks"], &info["players"]],
        [&json!(3), &json!(30), &json!(["thief 0", "Bot 1"])]
    );
}

#[test]
fn an_unmet_expectation_exits_1_with_the_events_that_did_happen() {
    let workspace = Workspace::new();
    workspace.write("met.toml", format!("{AMBUSH}[[expect]]\nevent = 'caught'"));
    workspace.write("unmet.toml", format!("{AMBUSH}[[expect]]\nevent = 'lost_goal'"));
    workspace.ok("simulate met.toml");
    workspace.fails("simulate met.toml unmet.toml", 1, "expected `lost_goal`");
    workspace.fails("simulate unmet.toml", 1, r#""event":"caught""#);
    workspace.fails("simulate missing.toml unmet.toml", 1, "missing.toml");
}

#[test]
fn a_scenario_plays_the_inputs_of_a_replay() {
    let workspace = Workspace::new();
    let bug = |expect: &str| workspace.write("bug.toml", format!("inputs = 'a.skulk'\n[[expect]]\n{expect}"));
    bug("npc = 0\nnear = [4, 1]\nwithin = 2");
    let [live, again] = ["ambush", "bug"].map(|name| workspace.json(&format!("simulate {name}.toml --json")).remove(0));
    assert_eq!((&live["hash"], &live["ticks"]), (&again["hash"], &again["ticks"]));
    bug("npc = 0\nnear = [4, 1]\nwithin = 2\nbefore = 1");
    workspace.fails("simulate bug.toml", 1, "the nearest was");

    workspace.copy_sample("other-rules.skulk");
    workspace.write("old.toml", "inputs = 'other-rules.skulk'\n[[expect]]\nevent = 'joined'");
    workspace.ok("simulate old.toml");
}

#[test]
fn a_recording_replaces_a_replay_and_nothing_else() {
    let workspace = Workspace::new();
    workspace.fails("simulate ambush.toml --record ambush.toml", 2, "ambush.toml exists, and is not a replay");
    assert_eq!(workspace.read("ambush.toml"), AMBUSH.as_bytes());
    workspace.write("empty", "");
    for name in ["a.skulk", "empty"] {
        workspace.ok(&format!("simulate ambush.toml --seed 3 --record {name}"));
        assert_eq!(workspace.json(&format!("replay info {name} --json"))[0]["seed"], 3);
    }
    let recorded = workspace.read("a.skulk");
    workspace.write("again.toml", "inputs = 'a.skulk'\nseconds = 1");
    workspace.fails("simulate again.toml --record ./a.skulk", 2, "holds the inputs that are played");
    assert_eq!(workspace.read("a.skulk"), recorded);
}

#[test]
fn bad_usage_exits_2_and_names_the_cause() {
    let workspace = Workspace::new();
    workspace.write("broken.toml", "map = '''\n###\n#P?\n'''");
    workspace.write("lost.toml", "inputs = 'gone.skulk'");
    workspace.fails("simulate broken.toml", 2, "broken.toml:3");
    workspace.fails("simulate lost.toml", 2, "gone.skulk");
    workspace.fails("simulate room", 2, "did you mean `rooms`?");
    workspace.fails("simulate rooms --bots 17", 2, "16");
    workspace.fails("simulate ambush.toml --bots 16", 2, "room for 16 thieves");
    workspace.fails("simulate rooms --seconds 14401", 2, "14400");
    workspace.fails("simulate rooms --style bold", 2, "reckless");
    workspace.fails("simulate rooms --seconds 1 --record no/such/folder.skulk", 2, "cannot write no/such/folder.skulk");
}

#[test]
fn random_is_another_level_in_each_match_and_its_seed_makes_it_again() {
    let workspace = Workspace::new();
    let matches = workspace.json("simulate random:32x24 --matches 2 --seconds 1 --json");
    for played in &matches {
        let seed = &played["seed"];
        for level in ["random:32x24".to_owned(), format!("random:{seed}:32x24")] {
            let again = workspace.json(&format!("simulate {level} --seed {seed} --seconds 1 --json"));
            assert_eq!(again[0]["hash"], played["hash"]);
        }
    }
    assert_ne!(workspace.json("simulate random:32x24 --seconds 1 --json")[0]["seed"], matches[0]["seed"]);
    workspace.ok("level check random");
}
