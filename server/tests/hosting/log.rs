//! The log, when it cannot be written, and when players choose what is in it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use skulk_protocol::{Invite, Phase, Request};
use skulk_tests::party::{Party, stranger};

use crate::served::{Process, Served, program};

/// A player joins, ends a match and sees it end; then the server stops as it is told.
fn assert_serves(log: impl Into<Stdio>) {
    let data = tempfile::tempdir().unwrap();
    let mut command = program(data.path());
    let mut process = Process(command.env("RUST_LOG", "trace").stdout(Stdio::piped()).stderr(log).spawn().unwrap());
    let invite = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap().parse().unwrap();
    let mut party = Party::default();
    let ada = party.join(stranger(&invite, "Ada"));
    (0..3).for_each(|_| party.until_playing(&[ada]));
    party[ada].ask(Request::ToLobby);
    party.until(|party| party[ada].lobby().unwrap().phase == Phase::Lobby);
    assert!(program(data.path()).args(["admin", "stop"]).output().unwrap().status.success());
    assert!(process.exit().success());
}

#[test]
#[cfg(target_os = "linux")]
fn a_log_on_a_full_disk_stops_nothing() {
    assert_serves(std::fs::File::create("/dev/full").unwrap());
}

#[test]
fn a_log_whose_reader_has_gone_stops_nothing() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_serves(writer);
}

#[test]
fn a_log_whose_reader_takes_nothing_stops_nothing() {
    let (_reader, writer) = std::io::pipe().unwrap();
    assert_serves(writer);
}

#[test]
fn a_name_cannot_forge_a_field() {
    let served = Served::start(&[]);
    let mut party = Party::default();
    let invite = Invite { room: "x address=203.0.113.9".parse().unwrap(), ..served.invite.clone() };
    let ada = party.join(stranger(&invite, "Ada"));
    party.until_playing(&[ada]);
    served.until_logged(r#"came in room="x address=203.0.113.9" player=Ada "#);
}

#[test]
fn no_field_hides_the_level_of_a_json_line() {
    let served = Served::start(&[("SKULK_LOG", "json")]);
    let mut party = Party::default();
    let ada = party.join(stranger(&served.invite, "Ada"));
    party.until_playing(&[ada]);
    served.until_logged("match began");
    assert!(served.log().lines().all(|line| line.matches(r#""level":"#).count() == 1), "{}", served.log());
}
