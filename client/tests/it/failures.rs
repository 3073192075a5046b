//! A command that cannot start says why in one message, with the documented exit status, and opens no window.

use std::net::UdpSocket;
use std::path::Path;
use std::process::Command;

use skulk_protocol::Invite;

use crate::fixtures::{data_folder, server};

#[track_caller]
pub fn assert_fails(skulk: &mut Command, status: i32, words: &str) {
    let output = skulk.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{said}");
    assert!(said.contains(words) && !said.contains("panicked"), "{said}");
    assert_eq!(said.matches("error:").count(), 1, "{said}");
    assert!(output.stdout.is_empty());
}

fn skulk(data: &Path, arguments: &[&str]) -> Command {
    let mut skulk = Command::new(env!("CARGO_BIN_EXE_skulk"));
    skulk.args(arguments).arg("--data").arg(data).current_dir(data);
    skulk
}

#[test]
fn a_wrong_address() {
    let data = data_folder();
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap().to_string();
    assert_fails(&mut skulk(data.path(), &["join", &address]), 1, &format!("no answer from {address}"));
    assert_fails(&mut skulk(data.path(), &["join", "127.0.0.1:99999"]), 2, "is not a port");
}

#[test]
fn a_wrong_or_missing_join_code() {
    let (data, (server, _data)) = (data_folder(), server("hall"));
    let invite = server.local_invite();
    assert_fails(&mut skulk(data.path(), &["join", &invite.to_string(), "--code", "WRONG"]), 1, "join code is wrong");
    assert_fails(&mut skulk(data.path(), &["join", &invite.address()]), 1, "the server is private");
}

#[test]
fn a_wrong_certificate() {
    let (data, (server, _data), (other, _other_data)) = (data_folder(), server("hall"), server("hall"));
    let invite = Invite { key: other.local_invite().key, ..server.local_invite() };
    assert_fails(&mut skulk(data.path(), &["join", &invite.to_string()]), 1, "not the one in the invite");
}

#[test]
fn a_broken_or_missing_level() {
    let data = data_folder();
    std::fs::write(data.path().join("broken.toml"), "map = '''\n####\n#P?#\n####\n'''\n").unwrap();
    assert_fails(&mut skulk(data.path(), &["play", "broken.toml"]), 2, "broken.toml:3");
    assert_fails(&mut skulk(data.path(), &["play", "mannor"]), 2, "mannor");
    assert_fails(&mut skulk(data.path(), &["play", "--bots", "16"]), 2, "--bots");
}

#[test]
fn a_port_in_use() {
    let data = data_folder();
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    assert_fails(&mut skulk(data.path(), &["host", "--listen", &address]), 2, "is in use");
}

#[test]
fn a_file_that_is_no_replay() {
    let data = data_folder();
    assert_fails(&mut skulk(data.path(), &["watch", "levels/hall.toml"]), 2, "not a Skulk replay");
    assert_fails(&mut skulk(data.path(), &["watch", "gone.skulk"]), 2, "cannot watch gone.skulk");
}

#[test]
fn no_file_name_or_value_steers_the_terminal() {
    let data = data_folder();
    std::fs::write(data.path().join("odd.toml"), "map = 'P'\n\"\\u001b[2J\" = 1 # \u{202e}").unwrap();
    let commands: [&[&str]; 6] = [
        &["watch", "\x1b[2J.skulk"],
        &["play", "\x1b[2J.toml"],
        &["play", "odd.toml"],
        &["play", "--bots", "1\r\u{9b}2J"],
        &["join", "127.0.0.1:\x1b[2J"],
        &["\u{202e}yalp"],
    ];
    for arguments in commands {
        let output = skulk(data.path(), arguments).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{said:?}");
        assert!(!said.replace('\n', "").contains(skulk_shared::is_control), "{said:?}");
    }
}

#[test]
fn help_and_version() {
    let data = data_folder();
    let said = |flag| String::from_utf8(skulk(data.path(), &[flag]).output().unwrap().stdout).unwrap();
    assert!(["play", "host", "join", "watch", "--name", "--data"].iter().all(|word| said("--help").contains(word)));
    assert_eq!(said("--version").trim(), concat!("skulk ", env!("CARGO_PKG_VERSION")));
}
