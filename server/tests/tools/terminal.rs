//! What reaches the terminal.

use crate::{AMBUSH, Ran, Workspace};

#[test]
fn no_control_character_is_printed() {
    let workspace = Workspace::new();
    workspace.write("inputs.toml", r#"inputs = "\u001b]0;title\u0007.skulk""#);
    workspace.write("key.toml", "\"\\u001b[2J\" = 1\nmap = 'P'");
    workspace.write("named.toml", AMBUSH.replace("'Ambush'", r#""\u009b2J\u202e\u007f""#));
    workspace.run("simulate named.toml --record named.skulk");
    for arguments in [
        "simulate inputs.toml",
        "simulate key.toml",
        "simulate \u{1b}[2J.toml",
        "simulate \u{9b}2J.toml --json",
        "simulate ambush.toml --seed \u{9b}\u{7}",
        "level check \u{1b}[2J.toml",
        "level check key.toml",
        "replay info named.skulk --json",
        "replay list --json",
        "replay list \u{1b}[2J",
        "admin --data \u{1b}[2J rooms",
        "serve --data ambush.toml/\u{1b}[2J",
        "\u{9b}2J",
    ] {
        let Ran { out, err, .. } = workspace.run(arguments);
        let printed = (out + &err).replace('\n', " ");
        assert!(!printed.is_empty() && !printed.contains(skulk_shared::is_control), "{arguments:?}: {printed:?}");
    }
}

#[test]
fn an_error_that_cannot_be_printed_keeps_its_exit_status() {
    let mut command = std::process::Command::new(assert_cmd::cargo::cargo_bin("skulk-server"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = command.args(["replay", "info", "missing.skulk"]).stderr(writer).status();
    assert_eq!(status.unwrap().code(), Some(2));
}
