//! What the system does to a running game: signals, a lost display, and sound devices that come and go.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use skulk_replay::{Ending, Reader, Summary};

use crate::desktop::Window;
use crate::fixtures::data_folder;
use crate::player::{PATIENCE, Player};

/// Ends a match in progress in some way, and gives the exit status.
fn replay_is_whole_after(end: impl FnOnce(&Window)) -> Option<i32> {
    let data = data_folder();
    let mut window = Window::open(data.path(), &["play", "hall"]);
    let seen = window.wait_until("the match runs", |shown| shown.tick > Some(30)).tick.unwrap();
    end(&window);
    let status = window.exit_status();

    let replay = only_replay(data.path());
    assert_eq!(replay.ending, Ending::Closed);
    assert!(replay.length.0 >= seen);
    assert_eq!(files_among_replays(data.path()).len(), 1);
    status
}

fn files_among_replays(data: &Path) -> Vec<PathBuf> {
    data.join("replays").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn only_replay(data: &Path) -> Summary {
    let mut replays = files_among_replays(data);
    replays.retain(|file| file.extension().is_some_and(|end| end == "skulk"));
    assert_eq!(replays.len(), 1);
    Summary::of(Reader::new(&std::fs::read(&replays[0]).unwrap()[..]).unwrap())
}

/// A Windows log-off gives a window no more warning than this.
#[test]
fn the_next_start_closes_the_replay_of_a_game_that_was_killed_and_not_that_of_one_in_play() {
    let data = data_folder();
    let mut playing = Window::open(data.path(), &["play", "hall"]);
    playing.wait_until("some of the match is on the disk", |shown| shown.tick > Some(180));
    drop(Window::open(data.path(), &[]));
    assert_ne!(only_replay(data.path()).ending, Ending::Closed);

    playing.signal("KILL");
    playing.exit_status();
    let cut = only_replay(data.path());
    assert!(cut.ending != Ending::Closed && cut.length.0 > 0);
    drop(Window::open(data.path(), &[]));
    let mended = only_replay(data.path());
    assert_eq!((mended.ending, mended.length), (Ending::Closed, cut.length));
    assert_eq!(files_among_replays(data.path()).len(), 1);
}

#[test]
fn a_signal_stops_the_game_with_a_whole_replay() {
    for signal in ["TERM", "HUP", "INT"] {
        assert_eq!(replay_is_whole_after(|window| window.signal(signal)), Some(0), "{signal}");
    }
}

#[test]
fn losing_the_display_leaves_a_whole_replay() {
    replay_is_whole_after(Window::end_display);
}

/// Makes the pipe that ALSA plays into, listens until there is sound, and takes the pipe away again.
fn plug_in_and_out(pipe: &Path) {
    let folder = pipe.parent().unwrap();
    let draft = folder.with_extension("draft");
    std::fs::create_dir(&draft).unwrap();
    assert!(Command::new("mkfifo").arg(draft.join(pipe.file_name().unwrap())).status().unwrap().success());
    std::fs::rename(draft, folder).unwrap();

    let (heard, hearing) = mpsc::channel();
    let pipe = pipe.to_owned();
    std::thread::spawn(move || {
        let mut device = std::io::BufReader::new(File::open(&pipe).unwrap());
        let has_sound = device.by_ref().bytes().any(|byte| byte.unwrap() != 0);
        std::fs::remove_dir_all(pipe.parent().unwrap()).unwrap();
        heard.send(has_sound).unwrap();
    });
    assert_eq!(hearing.recv_timeout(PATIENCE), Ok(true));
}

#[test]
fn sound_comes_when_a_device_is_plugged_in_and_again_after_it_was_unplugged() {
    let data = data_folder();
    let config = data.path().join("asound.conf");
    let pipe = data.path().join("device/pipe");
    let device = format!("pcm.default {{ type file; slave.pcm {{ type null }}; file \"{}\" }}", pipe.display());
    std::fs::write(&config, device).unwrap();
    let _window = Window::open_with(data.path(), &[], &[("ALSA_CONFIG_PATH", &config)]);
    plug_in_and_out(&pipe);
    plug_in_and_out(&pipe);
}

#[test]
fn sound_goes_back_from_another_card_to_the_default_device() {
    let data = data_folder();
    let [config, other, default] = ["asound.conf", "other.raw", "default.raw"].map(|name| data.path().join(name));
    // Each takes sound at about the pace of a real card, and keeps the last of it in its file.
    let card = |name: &str, file: &Path| {
        let play = format!(
            "|while head -c 16384 >{0}.new && test -s {0}.new; do mv {0}.new {0}; sleep 0.05; done",
            file.display()
        );
        format!("pcm.{name} {{ type file; slave.pcm {{ type null }}; file \"{play}\"; hint {{ show on }} }}\n")
    };
    let wait_for = |file: &Path| {
        let end = Instant::now() + PATIENCE;
        while !file.exists() {
            assert!(Instant::now() < end, "nothing was played into {}", file.display());
            std::thread::sleep(Duration::from_millis(50));
        }
    };
    let only_other = format!("defaults.namehint.showall on\ndefaults.namehint.basic on\n{}", card("other", &other));
    std::fs::write(&config, &only_other).unwrap();
    let _window = Window::open_with(data.path(), &[], &[("ALSA_CONFIG_PATH", &config)]);
    wait_for(&other);
    std::fs::write(&config, only_other + &card("default", &default)).unwrap();
    wait_for(&default);
}
