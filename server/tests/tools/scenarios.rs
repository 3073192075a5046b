//! What the commands say of scenarios that test nothing, and of levels that do not work.

use crate::{AMBUSH, Workspace};

#[test]
fn an_impossible_step_exits_1_and_shows_its_line() {
    let workspace = Workspace::new();
    workspace.write("wall.toml", "seconds = 5\nmap = 'P.#..'\n[[do]]\nwalk = [4, 0]");
    workspace.fails("simulate wall.toml", 1, "there is no way to that tile\n --> wall.toml:4:8");
}

#[test]
fn a_window_past_the_end_exits_2() {
    let workspace = Workspace::new();
    let never = "[[expect]]\nevent = 'caught'\ncount = 0\nafter = 100";
    workspace.write("late.toml", format!("{AMBUSH}{never}"));
    workspace.write("late-inputs.toml", format!("inputs = 'a.skulk'\n{never}"));
    for command in ["simulate late.toml", "level check late.toml", "level check late-inputs.toml"] {
        workspace.fails(command, 2, "error: expecting no `caught` after 100.00 s tests nothing: the match ends at");
    }
}

#[test]
fn an_expectation_on_inputs_names_only_those_in_the_replay() {
    let workspace = Workspace::new();
    for (who, absent) in [("npc = 2", "NPC 2 was never"), ("thief = 1", "thief 1 was never")] {
        workspace.write("bug.toml", format!("inputs = 'a.skulk'\n[[expect]]\nevent = 'caught'\ncount = 0\n{who}"));
        workspace.fails("simulate bug.toml", 1, absent);
    }
}

#[test]
fn json_tells_why_a_match_ended() {
    let workspace = Workspace::new();
    assert_eq!(workspace.json("simulate ambush.toml --json")[0]["reason"], "decided");
    assert_eq!(workspace.json("simulate ambush.toml --seconds 1 --json")[0]["reason"], "timed_out");
}

#[test]
fn a_route_that_cannot_be_walked_is_a_warning() {
    let workspace = Workspace::new();
    workspace.write("kennel.toml", "map = 'P.+..'\nnpc = [{ kind = 'hound', at = [4, 0], route = [[4, 0], [1, 0]] }]");
    workspace.fails(
        "level check kennel.toml",
        0,
        "warning: kennel.toml: NPC 0, the hound at [4, 0], cannot walk its route",
    );
}
