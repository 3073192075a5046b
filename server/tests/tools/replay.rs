use serde_json::json;
use skulk_replay::test_hooks::{self, Document};

use crate::{AMBUSH, Workspace};

#[test]
fn verify_exits_with_the_lowest_status_that_is_not_0() {
    let workspace = Workspace::new();
    let whole = workspace.read("a.skulk");
    workspace.write("cut.skulk", &whole[..whole.len() - 100]);
    workspace.write("stub.skulk", &whole[..100]);
    workspace.copy_sample("other-rules.skulk");
    let hash = workspace.json("simulate ambush.toml --json")[0]["hash"].clone();
    assert!(workspace.ok("replay verify a.skulk").contains(hash.as_str().unwrap()));
    workspace.fails("replay verify a.skulk other-rules.skulk", 3, "replay rebase");
    workspace.fails("replay verify other-rules.skulk ambush.toml", 2, "ambush.toml: this is not a Skulk replay");
    workspace.fails("replay verify missing.skulk cut.skulk a.skulk", 1, "cut.skulk: the replay is cut short");
    workspace.fails("replay verify stub.skulk", 1, "before its match starts");
}

#[test]
fn verify_fails_a_bad_checkpoint_and_does_not_judge_a_later_release() {
    let workspace = Workspace::new();
    let manor = std::fs::read(skulk_tests::root().join("replays/manor.skulk")).unwrap();
    let (format, mut documents) = test_hooks::unpack(&manor);
    documents.iter_mut().find(|document| document.kind == b'S').unwrap().cbor.clear();
    workspace.write("checkpoint.skulk", test_hooks::pack(format, &documents));
    workspace.fails("replay verify checkpoint.skulk", 1, "its checkpoint at tick 2700 (0:45.0) is damaged");

    // With the head and first key of another match, it does not play as recorded.
    documents.splice(..2, test_hooks::unpack(&workspace.read("a.skulk")).1.into_iter().take(2));
    workspace.write("untrue.skulk", test_hooks::pack(format, &documents));
    workspace.fails("replay verify untrue.skulk", 1, "its inputs give another match");

    documents.insert(2, Document { kind: b'N', ticks: 0, cbor: Vec::new() });
    workspace.write("later.skulk", test_hooks::pack(format, &documents));
    workspace.fails("replay verify later.skulk", 3, "a later release can verify it");
    workspace.fails("replay verify later.skulk", 3, "its inputs give another match");

    let later = workspace.read("later.skulk");
    workspace.write("later.toml", "inputs = 'later.skulk'");
    workspace.fails("replay rebase later.skulk", 3, "update Skulk");
    workspace.fails("simulate later.toml --record new.skulk", 3, "update Skulk");
    assert_eq!(workspace.read("later.skulk"), later);
    assert!(!workspace.path("later.skulk.old").exists() && !workspace.path("new.skulk").exists());
}

#[test]
fn a_cut_replay_gives_its_good_part_and_says_so() {
    let workspace = Workspace::new();
    let whole = workspace.read("a.skulk");
    workspace.write("cut.skulk", &whole[..whole.len() - 300]);
    for command in ["events", "trace"] {
        let all = workspace.ok(&format!("replay {command} a.skulk"));
        let cut = workspace.run(&format!("replay {command} cut.skulk"));
        assert!(cut.status == 0 && cut.err.contains("cut short"), "{}", cut.err);
        assert!(!cut.out.is_empty() && cut.out != all && all.starts_with(&cut.out));
    }
    assert!(workspace.ok("replay info cut.skulk").contains("cut short"));
}

#[test]
fn events_and_trace_are_json() {
    let workspace = Workspace::new();
    let events = workspace.json("replay events a.skulk");
    let howl = events.iter().find(|event| event["event"] == "howled").unwrap();
    assert_eq!((&howl["npc"], &howl["heard_by"]), (&json!(0), &json!([1])));
    let end = events.last().unwrap();
    assert_eq!((&end["event"], &end["outcome"]), (&json!("match_ended"), &json!("lost")));

    let trace = workspace.json("replay trace a.skulk");
    assert_eq!(json!(trace.len()), end["tick"]);
    assert_eq!(trace[0]["thieves"], json!([{ "id": 0, "at": [1.5, 1.5], "facing": 0.0, "health": 3 }]));
    assert_eq!(
        trace[0]["npcs"][1],
        json!({ "id": 1, "kind": "guard", "at": [12.5, 2.5], "facing": 0.0, "state": "patrol" })
    );
    assert_eq!(workspace.json("replay trace a.skulk --every 7"), Vec::from_iter(trace.into_iter().skip(6).step_by(7)));
}

#[test]
fn explain_tells_who_sensed_whom_and_what_followed() {
    let story = Workspace::new().ok("replay explain a.skulk");
    let parts = [
        "Alarm: Otto the guard (NPC 0) is on to thief 0",
        "Otto the guard (NPC 0) sees thief 0 at [",
        "in full light",
        "is heard by Pia the guard (NPC 1)",
        "Capture: ",
        "The match is lost.",
    ];
    assert!(parts.map(|part| story.find(part).unwrap_or_else(|| panic!("{part}: {story}"))).is_sorted(), "{story}");
}

#[test]
fn diff_gives_the_very_tick_the_actor_and_the_field() {
    let workspace = Workspace::new();
    workspace.write("later.toml", format!("{AMBUSH}[[do]]\ntime = 1.25\nwalk = [4, 2]"));
    workspace.ok("simulate later.toml --record b.skulk");
    workspace.ok("simulate ambush.toml --seed 8 --record c.skulk");
    assert!(workspace.ok("replay diff a.skulk a.skulk").contains("the same"));

    let parted = workspace.run("replay diff a.skulk b.skulk");
    assert_eq!(parted.status, 1);
    for part in ["part at tick 75", "input: tick 75 (0:01.2), thief 0, heading", "tick 75 (0:01.2), thief 0, motion.at"]
    {
        assert!(parted.out.contains(part), "{}", parted.out);
    }
    assert!(workspace.run("replay diff a.skulk c.skulk").out.contains("match, seed: 7 against 8"));
}

#[test]
fn rebase_carries_a_replay_over_and_loses_no_old_file() {
    let workspace = Workspace::new();
    workspace.copy_sample("other-rules.skulk");
    let old = workspace.read("other-rules.skulk");
    let report = workspace.ok("replay rebase other-rules.skulk");
    assert!(report.contains("the first event to change is at tick"), "{report}");
    workspace.ok("replay verify other-rules.skulk");
    assert!(workspace.ok("replay rebase other-rules.skulk").contains("nothing changed"));
    assert_eq!(workspace.read("other-rules.skulk.old"), old);
    assert_eq!(workspace.read("other-rules.skulk.old2"), workspace.read("other-rules.skulk"));
}

#[test]
fn the_replays_of_the_first_release_rebase_and_a_changed_picture_names_its_field() {
    let workspace = Workspace::new();
    for sample in std::fs::read_dir(skulk_tests::root().join("samples/0.1/replays")).unwrap().map(Result::unwrap) {
        workspace.write("old.skulk", std::fs::read(sample.path()).unwrap());
        let report = workspace.ok("replay rebase old.skulk");
        assert!(report.lines().next().unwrap().len() < 200, "{report}");
        if sample.file_name() == "hound.skulk" {
            assert!(report.contains(r#"npc 0, profile.name: "Biscuit" against ""#), "{report}");
        }
    }
}

/// The sample is marked with rules 0, and holds an event and fields that no release knows.
#[test]
fn a_replay_from_other_rules_works_from_its_picture() {
    let workspace = Workspace::new();
    workspace.copy_sample("other-rules.skulk");
    let info = &workspace.json("replay info other-rules.skulk --json")[0];
    assert_eq!([&info["rules"], &info["outcome"], &info["file_is"]], [&json!(0), &json!("lost"), &json!("whole")]);
    assert!(
        workspace
            .json("replay events other-rules.skulk")
            .contains(&json!({ "tick": 61, "event": "sneezed", "npc": 0 }))
    );
    let trace = workspace.json("replay trace other-rules.skulk");
    assert_eq!(
        [&trace[0]["tick"], &trace[1]["tick"], &trace[0]["npcs"][0]["at"]],
        [&json!(6), &json!(12), &json!([9.5, 1.5])]
    );
    assert!(workspace.ok("replay explain other-rules.skulk").contains("Capture: Otto the guard"));
    workspace.ok("replay render other-rules.skulk routes.png --size 200");
    workspace.ok("replay render other-rules.skulk film.gif --size 200 --to 2");
    workspace.fails("replay verify other-rules.skulk", 3, "rules 0");
}

#[test]
fn render_draws_the_stretch_that_is_asked_for() {
    let workspace = Workspace::new();
    workspace.ok("replay render a.skulk all.png --size 300");
    workspace.ok("replay render a.skulk start.PNG --size 300 --to 0.5");
    assert!(
        workspace.read("all.png").starts_with(b"\x89PNG") && workspace.read("all.png") != workspace.read("start.PNG")
    );

    workspace.ok("replay render a.skulk a.gif --size 300 --from 0:01 --to 3");
    let mut gif = gif::DecodeOptions::new().read_info(std::io::Cursor::new(workspace.read("a.gif"))).unwrap();
    let delays: Vec<_> = std::iter::from_fn(|| gif.read_next_frame().unwrap().map(|frame| frame.delay)).collect();
    assert_eq!(delays, [10; 21]);

    workspace.fails("replay render a.skulk a.jpg", 2, "must end in .png or .gif");
    workspace.fails("replay render a.skulk a.gif --from 9:00", 2, "nothing to draw from 9:00.0");
}

#[test]
fn list_shows_each_replay_and_passes_over_what_is_none() {
    let workspace = Workspace::new();
    let whole = workspace.read("a.skulk");
    workspace.write("cut.skulk", &whole[..whole.len() - 1]);
    workspace.write("junk.skulk", "junk");
    let listed = workspace.json("replay list . --json");
    let brief: Vec<_> = listed.iter().map(|it| json!([it["level"], it["outcome"], it["file_is"]])).collect();
    assert_eq!(brief, [json!(["Ambush", "lost", "whole"]), json!(["Ambush", null, "cut"])]);
    workspace.fails("replay list nowhere", 2, "cannot list nowhere");
}
