//! No command costs a file that it cannot make again.

use std::path::Path;

use crate::Workspace;

#[test]
fn a_live_matchs_replay_is_replaced_only_by_force() {
    let workspace = Workspace::new();
    let live = std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/replays/live.skulk")).unwrap();
    for (name, bytes) in [("live.skulk", &live[..]), ("damaged.skulk", &live[..40])] {
        workspace.write(name, bytes);
        workspace.fails(&format!("simulate ambush.toml --record {name}"), 2, "--force");
        assert_eq!(workspace.read(name), bytes);
        workspace.ok(&format!("simulate ambush.toml --record {name} --force"));
        workspace.ok(&format!("simulate ambush.toml --record {name}"));
        assert_eq!(workspace.read(name), workspace.read("a.skulk"));
    }
    workspace.fails("simulate ambush.toml --record ambush.toml --force", 2, "is not a replay");
}

/// A limit of 0 on the size of files fails each write, as a full disk does.
#[test]
#[cfg(unix)]
fn a_write_that_fails_leaves_the_folder_as_it_was() {
    let workspace = Workspace::new();
    workspace.write("old.png", "an old picture");
    let contents = || {
        let files = workspace.0.path().read_dir().unwrap().map(|file| file.unwrap().path());
        files.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect::<std::collections::BTreeMap<_, _>>()
    };
    let before = contents();
    for arguments in [
        "simulate ambush.toml --record a.skulk",
        "simulate ambush.toml --record new.skulk",
        "replay rebase a.skulk",
        "replay render a.skulk old.png --size 64",
    ] {
        let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {arguments}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script]).arg(assert_cmd::cargo::cargo_bin("skulk-server")).current_dir(&workspace.0);
        let output = shell.output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && error.contains("File too large"), "{arguments}: {error}");
        assert!(contents() == before, "{arguments}");
    }
}

#[test]
fn the_data_folder_is_listed_by_its_flag() {
    let workspace = Workspace::new();
    std::fs::create_dir_all(workspace.path("data/replays")).unwrap();
    workspace.write("data/replays/b.skulk", workspace.read("a.skulk"));
    assert!(workspace.ok("replay list --data data").contains("b.skulk"));
}
