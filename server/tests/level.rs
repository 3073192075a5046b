//! `skulk-server level`, as an author runs it.

use std::fs;

use assert_cmd::Command;
use tempfile::TempDir;

/// Runs `level ARGS` in a folder, checks the exit status, and gives standard output and standard error.
#[track_caller]
fn level(folder: &TempDir, args: &str, status: i32) -> (String, String) {
    let mut command = Command::new(assert_cmd::cargo::cargo_bin("skulk-server"));
    let run = command.current_dir(folder).arg("level").args(args.split(' ')).assert().code(status);
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    (text(&run.get_output().stdout), text(&run.get_output().stderr))
}

#[test]
fn every_listed_level_passes_the_check() {
    let folder = tempfile::tempdir().unwrap();
    let list = level(&folder, "list", 0).0.replace("SEED", "1");
    let names: Vec<_> = list.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["tutorial", "rooms", "manor", "museum", "docks", "apartment", "foundry", "random:1"]);
    let (report, warnings) = level(&folder, &format!("check {}", names.join(" ")), 0);
    assert_eq!((report.matches(": ok: ").count(), warnings.as_str()), (names.len(), ""));
}

#[test]
fn a_new_level_checks_and_renders_and_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    level(&folder, "new mine.toml", 0);
    assert!(level(&folder, "check mine.toml", 0).0.starts_with("mine.toml: ok: heist"));
    level(&folder, "render mine.toml mine.png --size 200", 0);
    assert!(fs::read(folder.path().join("mine.png")).unwrap().starts_with(b"\x89PNG"));

    for clobber in ["new mine.toml", "convert rooms mine.toml", "render rooms mine.toml"] {
        level(&folder, clobber, 2);
    }
    assert_eq!(fs::read_to_string(folder.path().join("mine.toml")).unwrap(), skulk_levels::TEMPLATE);
    level(&folder, "convert random:3 mine.toml --force", 0);
    assert!(skulk_levels::read(&folder.path().join("mine.toml")).unwrap() == skulk_levels::load("random:3").unwrap());
}

#[test]
fn a_broken_file_gives_one_message_and_the_rest_are_still_checked() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("broken.toml"), "name = 'Broken'\nmap = 'P?'").unwrap();
    let (report, errors) = level(&folder, "check broken.toml rooms", 2);
    assert!(report.starts_with("rooms: ok"));
    assert!(errors.starts_with("error: unknown glyph `?`") && errors.contains("broken.toml:2:9"), "{errors}");
    assert_eq!(errors.matches("error").count(), 1);
}

#[test]
fn convert_says_when_it_places_a_spawn() {
    let folder = tempfile::tempdir().unwrap();
    let map = r#"<map version="1.10" orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="1" columns="1"/>
        <layer name="Rocks" width="3" height="1"><data encoding="csv">1,0,1</data></layer></map>"#;
    fs::write(folder.path().join("cave.tmx"), map).unwrap();
    assert!(level(&folder, "convert cave.tmx cave.toml --solid Rocks", 0).1.contains("one was placed at [1, 0]"));
    assert!(fs::read_to_string(folder.path().join("cave.toml")).unwrap().contains("\n#P#\n"));
}

#[test]
fn what_a_map_leaves_out_is_told_wherever_it_is_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let map = r#"{"type": "map", "width": 3, "height": 1, "tilewidth": 8, "tileheight": 8,
        "properties": [{"name": "mood", "value": "grim"}], "layers": [{"objects": [{"type": "spawn"}]}]}"#;
    fs::write(folder.path().join("den.tmj"), map).unwrap();
    for args in ["level check den.tmj", "level render den.tmj den.png --size 16", "simulate den.tmj --seconds 1"] {
        let mut command = Command::new(assert_cmd::cargo::cargo_bin("skulk-server"));
        let run = command.current_dir(&folder).args(args.split(' ')).assert().success();
        let warnings = String::from_utf8_lossy(&run.get_output().stderr);
        assert!(warnings.contains("warning: den.tmj: left out the property \"mood\""), "{args}: {warnings}");
    }
}

/// A limit on the size of files makes a write fail part way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_file_and_no_new_one() {
    let folder = tempfile::tempdir().unwrap();
    let old_files = ["old.png", "old.toml"];
    old_files.iter().for_each(|name| fs::write(folder.path().join(name), "old").unwrap());
    for args in
        ["new new.toml", "convert manor new.toml", "convert manor old.toml --force", "render rooms old.png --size 16"]
    {
        let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" level {args}");
        let program = assert_cmd::cargo::cargo_bin("skulk-server");
        let run = Command::new("sh").current_dir(&folder).arg("-c").arg(script).arg(program).assert().code(2);
        assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("cannot write"), "{args}");
        assert_eq!(folder.path().read_dir().unwrap().count(), old_files.len(), "{args}");
        assert_eq!(old_files.map(|name| fs::read(folder.path().join(name)).unwrap()), [b"old"; 2], "{args}");
    }
}
