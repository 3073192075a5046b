//! No command costs a file that it cannot make again.

use std::path::Path;

use crate::Desk;

#[test]
fn a_live_matchs_replay_is_replaced_only_by_force() {
    let desk = Desk::new();
    let live = std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/replays/live.skulk")).unwrap();
    for (name, bytes) in [("live.skulk", &live[..]), ("damaged.skulk", &live[..40])] {
        desk.write(name, bytes);
        desk.fails(&format!("simulate ambush.toml --record {name}"), 2, "--force");
        assert_eq!(desk.read(name), bytes);
        desk.ok(&format!("simulate ambush.toml --record {name} --force"));
        desk.ok(&format!("simulate ambush.toml --record {name}"));
        assert_eq!(desk.read(name), desk.read("a.skulk"));
    }
    desk.fails("simulate ambush.toml --record ambush.toml --force", 2, "is not a replay");
}

/// A limit of 0 on the size of files fails each write, as a full disk does.
#[test]
#[cfg(unix)]
fn a_write_that_fails_leaves_the_folder_as_it_was() {
    let desk = Desk::new();
    desk.write("old.png", "an old picture");
    let contents = || {
        let files = desk.0.path().read_dir().unwrap().map(|file| file.unwrap().path());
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
        shell.args(["-c", &script]).arg(assert_cmd::cargo::cargo_bin("skulk-server")).current_dir(&desk.0);
        let output = shell.output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && error.contains("File too large"), "{arguments}: {error}");
        assert!(contents() == before, "{arguments}");
    }
}

#[test]
fn the_data_folder_is_listed_by_its_flag() {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.path("data/replays")).unwrap();
    desk.write("data/replays/b.skulk", desk.read("a.skulk"));
    assert!(desk.ok("replay list --data data").contains("b.skulk"));
}
