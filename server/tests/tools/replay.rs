use serde_json::json;

use crate::{AMBUSH, Desk};

#[test]
fn verify_exits_with_the_lowest_status_that_is_not_0() {
    let desk = Desk::new();
    let whole = desk.read("a.skulk");
    desk.write("cut.skulk", &whole[..whole.len() - 100]);
    desk.write("stub.skulk", &whole[..100]);
    desk.copy_sample("other-rules.skulk");
    let hash = desk.json("simulate ambush.toml --json")[0]["hash"].clone();
    assert!(desk.ok("replay verify a.skulk").contains(hash.as_str().unwrap()));
    desk.fails("replay verify a.skulk other-rules.skulk", 3, "replay rebase");
    desk.fails("replay verify other-rules.skulk ambush.toml", 2, "ambush.toml: this is not a Skulk replay");
    desk.fails("replay verify missing.skulk cut.skulk a.skulk", 1, "cut.skulk: the replay is cut short");
    desk.fails("replay verify stub.skulk", 1, "before its match starts");
}

#[test]
fn a_cut_replay_gives_its_good_part_and_says_so() {
    let desk = Desk::new();
    let whole = desk.read("a.skulk");
    desk.write("cut.skulk", &whole[..whole.len() - 300]);
    for command in ["events", "trace"] {
        let (all, cut) =
            (desk.ok(&format!("replay {command} a.skulk")), desk.run(&format!("replay {command} cut.skulk")));
        assert!(cut.status == 0 && cut.err.contains("cut short"), "{}", cut.err);
        assert!(!cut.out.is_empty() && cut.out != all && all.starts_with(&cut.out));
    }
    assert!(desk.ok("replay info cut.skulk").contains("cut short"));
}

#[test]
fn events_and_trace_are_json() {
    let desk = Desk::new();
    let events = desk.json("replay events a.skulk");
    let howl = events.iter().find(|event| event["event"] == "howled").unwrap();
    assert_eq!((&howl["npc"], &howl["heard_by"]), (&json!(0), &json!([1])));
    let end = events.last().unwrap();
    assert_eq!((&end["event"], &end["outcome"]), (&json!("match_ended"), &json!("lost")));

    let trace = desk.json("replay trace a.skulk");
    assert_eq!(json!(trace.len()), end["tick"]);
    assert_eq!(trace[0]["thieves"], json!([{ "id": 0, "at": [1.5, 1.5], "facing": 0.0, "health": 3 }]));
    assert_eq!(
        trace[0]["npcs"][1],
        json!({ "id": 1, "kind": "guard", "at": [12.5, 2.5], "facing": 0.0, "state": "patrol" })
    );
    assert_eq!(desk.json("replay trace a.skulk --every 7"), Vec::from_iter(trace.into_iter().skip(6).step_by(7)));
}

#[test]
fn explain_tells_who_sensed_whom_and_what_followed() {
    let story = Desk::new().ok("replay explain a.skulk");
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
    let desk = Desk::new();
    desk.write("later.toml", format!("{AMBUSH}[[do]]\ntime = 1.25\nwalk = [4, 2]"));
    desk.ok("simulate later.toml --record b.skulk");
    desk.ok("simulate ambush.toml --seed 8 --record c.skulk");
    assert!(desk.ok("replay diff a.skulk a.skulk").contains("the same"));

    let parted = desk.run("replay diff a.skulk b.skulk");
    assert_eq!(parted.status, 1);
    for part in ["part at tick 75", "input: tick 75 (0:01.2), thief 0, heading", "tick 75 (0:01.2), thief 0, motion.at"]
    {
        assert!(parted.out.contains(part), "{}", parted.out);
    }
    assert!(desk.run("replay diff a.skulk c.skulk").out.contains("match, seed: 7 against 8"));
}

#[test]
fn rebase_carries_a_replay_over_and_loses_no_old_file() {
    let desk = Desk::new();
    desk.copy_sample("other-rules.skulk");
    let old = desk.read("other-rules.skulk");
    let report = desk.ok("replay rebase other-rules.skulk");
    assert!(report.contains("the first event to change is at tick"), "{report}");
    desk.ok("replay verify other-rules.skulk");
    assert!(desk.ok("replay rebase other-rules.skulk").contains("nothing changed"));
    assert_eq!(desk.read("other-rules.skulk.old"), old);
    assert_eq!(desk.read("other-rules.skulk.old2"), desk.read("other-rules.skulk"));
}

/// The sample is marked with rules 0, and holds an event and fields that no release knows.
#[test]
fn a_replay_from_other_rules_works_from_its_picture() {
    let desk = Desk::new();
    desk.copy_sample("other-rules.skulk");
    let info = &desk.json("replay info other-rules.skulk --json")[0];
    assert_eq!([&info["rules"], &info["outcome"], &info["file_is"]], [&json!(0), &json!("lost"), &json!("whole")]);
    assert!(
        desk.json("replay events other-rules.skulk").contains(&json!({ "tick": 61, "event": "sneezed", "npc": 0 }))
    );
    let trace = desk.json("replay trace other-rules.skulk");
    assert_eq!(
        [&trace[0]["tick"], &trace[1]["tick"], &trace[0]["npcs"][0]["at"]],
        [&json!(6), &json!(12), &json!([9.5, 1.5])]
    );
    assert!(desk.ok("replay explain other-rules.skulk").contains("Capture: Otto the guard"));
    desk.ok("replay render other-rules.skulk routes.png --size 200");
    desk.ok("replay render other-rules.skulk film.gif --size 200 --to 2");
    desk.fails("replay verify other-rules.skulk", 3, "rules 0");
}

#[test]
fn render_draws_the_stretch_that_is_asked_for() {
    let desk = Desk::new();
    desk.ok("replay render a.skulk all.png --size 300");
    desk.ok("replay render a.skulk start.PNG --size 300 --to 0.5");
    assert!(desk.read("all.png").starts_with(b"\x89PNG") && desk.read("all.png") != desk.read("start.PNG"));

    desk.ok("replay render a.skulk a.gif --size 300 --from 0:01 --to 3");
    let mut gif = gif::DecodeOptions::new().read_info(std::io::Cursor::new(desk.read("a.gif"))).unwrap();
    let delays: Vec<_> = std::iter::from_fn(|| gif.read_next_frame().unwrap().map(|frame| frame.delay)).collect();
    assert_eq!(delays, [10; 21]);

    desk.fails("replay render a.skulk a.jpg", 2, "must end in .png or .gif");
    desk.fails("replay render a.skulk a.gif --from 9:00", 2, "nothing to draw from 9:00.0");
}

#[test]
fn list_shows_each_replay_and_passes_over_what_is_none() {
    let desk = Desk::new();
    let whole = desk.read("a.skulk");
    desk.write("cut.skulk", &whole[..whole.len() - 1]);
    desk.write("junk.skulk", "junk");
    let listed = desk.json("replay list . --json");
    let brief: Vec<_> = listed.iter().map(|it| json!([it["level"], it["outcome"], it["file_is"]])).collect();
    assert_eq!(brief, [json!(["Ambush", "lost", "whole"]), json!(["Ambush", null, "cut"])]);
    desk.fails("replay list nowhere", 2, "cannot list nowhere");
}
