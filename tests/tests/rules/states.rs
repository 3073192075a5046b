//! The state table, its scenarios and its picture in the docs stay in step.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::json;
use skulk_levels::Scenario;
use skulk_shared::{State, Why};
use skulk_sim::table::{Row, TABLE};

fn sources(row: &Row) -> impl Iterator<Item = State> {
    State::all().filter(|state| (row.from)(*state))
}

/// Each scenario is run as a test of its own. Here it is enough that one expects the row, or for a row that holds an
/// NPC where it is, the change that starts the hold.
#[test]
fn each_row_has_a_scenario() {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/states")).unwrap();
    let scenarios: Vec<_> = folder.map(|file| Scenario::read(&file.unwrap().path()).unwrap()).collect();
    let expectations = scenarios.iter().flat_map(|scenario| &scenario.expectations);
    let changes: Vec<_> = expectations.filter_map(|expected| expected.required_event()).collect();

    let has_scenario = |row: &Row| {
        changes.iter().any(|(event, fields)| {
            *event == "state_changed"
                && sources(row).any(|from| from == row.to || fields.get("from") == Some(&json!(from)))
                && (fields.get("why"), fields.get("to")) == (Some(&json!(row.why)), Some(&json!(row.to)))
        })
    };
    let missing: Vec<_> = TABLE
        .iter()
        .filter(|row| !has_scenario(row))
        .map(|row| (Vec::from_iter(sources(row)), row.why, row.to))
        .collect();
    assert!(missing.is_empty(), "no scenario in scenarios/states expects {missing:?}");
}

/// A row that leaves every calm state is drawn once, from the box round them.
fn diagram() -> String {
    let mut arrows = BTreeMap::<(String, State), Vec<Why>>::new();
    for row in TABLE {
        let is_from_all_calm = State::all().filter(|state| state.is_calm()).all(row.from);
        for from in sources(row) {
            let from = if is_from_all_calm && from.is_calm() { "calm".to_owned() } else { from.to_string() };
            let whys = arrows.entry((from, row.to)).or_default();
            whys.extend(Some(row.why).filter(|why| !whys.contains(why)));
        }
    }
    let mut text = "```mermaid\nflowchart LR\n    subgraph calm\n".to_owned();
    for state in State::all().filter(|state| state.is_calm()) {
        writeln!(text, "        {state}").unwrap();
    }
    text += "    end\n";
    for ((from, to), whys) in arrows {
        let whys: Vec<_> = whys.iter().map(Why::to_string).collect();
        let arrow = if from == to.to_string() { "-.->|held after " } else { "-->|" };
        writeln!(text, "    {from} {arrow}{}| {to}", whys.join(", ")).unwrap();
    }
    text + "```\n"
}

#[test]
fn the_diagram_in_the_docs_is_the_table() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/guards.md");
    let text = fs::read_to_string(&page).unwrap().replace("\r\n", "\n");
    let (before, rest) = text.split_once("```mermaid\n").unwrap();
    let fresh = format!("{before}{}{}", diagram(), rest.split_once("```\n").unwrap().1);
    if std::env::var_os("SKULK_BLESS").is_some() {
        return fs::write(page, fresh).unwrap();
    }
    assert!(text == fresh, "docs/guards.md is out of date: run this test with SKULK_BLESS=1");
}
