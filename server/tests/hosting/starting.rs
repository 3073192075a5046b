//! Settings, the data folder, the health check and `bots`.

use std::fs;
use std::net::UdpSocket;
use std::path::Path;

use serde_json::Value;
use skulk_net::{Join, JoinError};
use skulk_protocol::Refusal;
use skulk_tests::party::{Party, stranger};

use crate::served::{Served, WITH_METRICS, fails, program, succeeds, text};

fn read(served: &Served, name: &str) -> String {
    fs::read_to_string(served.data().join(name)).unwrap()
}

#[test]
fn every_secret_is_random_private_and_kept() {
    let mut one = Served::start(&[]);
    let other = Served::start(&[]);
    for name in ["certificate.pem", "join-code", "admin-token"] {
        assert_ne!(read(&one, name), read(&other, name));
        assert!(!one.log().contains(read(&one, name).trim()), "{name} is in the log");
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&one.data().join(name).metadata().unwrap()) & 0o077, 0);
    }
    assert!(one.invite.code.is_some() && one.log().contains("SKULK_ADVERTISE"));
    let invite = one.invite.clone();
    one.restart();
    assert_eq!(one.invite, invite);
}

#[test]
fn a_secret_that_is_missing_is_warned_of_and_a_short_one_refused() {
    let mut served = Served::start(&[]);
    assert!(!served.log().contains("was missing"));
    let names = ["certificate.pem", "join-code", "admin-token", "bans.toml"];
    served.process.kill();
    names.iter().for_each(|name| fs::remove_file(served.data().join(name)).unwrap());
    served.restart();
    assert!(names.iter().all(|name| served.log().contains(&format!("WARN {name} was missing"))), "{}", served.log());

    served.process.kill();
    for name in ["join-code", "admin-token"] {
        let secret = read(&served, name);
        fs::write(served.data().join(name), &secret[..1]).unwrap();
        fails(served.run(&["serve"]), 2, &format!("{name} is damaged: a secret must have at least 6 characters"));
        fs::write(served.data().join(name), secret).unwrap();
    }
}

#[test]
fn variables_stand_for_flags() {
    let served = Served::start(&[("SKULK_PUBLIC", "1"), ("SKULK_ADVERTISE", "skulk.example:9"), ("SKULK_LOG", "json")]);
    assert_eq!((served.invite.address(), &served.invite.code), ("skulk.example:9".to_owned(), &None));
    assert_eq!(served.json(&["status"])[0]["public"], true);
    assert!(
        served.log().lines().all(|line| serde_json::from_str::<Value>(line).is_ok()) && !served.log().contains("local")
    );

    let misspelt = program(&served.data()).env("SKULK_PUBLIC", "flase").output().unwrap();
    assert!(misspelt.status.code() == Some(2) && text(&misspelt.stderr).contains("true or false"));
}

#[test]
fn what_stops_a_start_is_named_and_harms_nothing() {
    let served = Served::start(&[]);
    let spare = tempfile::tempdir().unwrap();
    let serve = |data: &Path, flags: &[&str]| program(data).arg("serve").args(flags).output().unwrap();
    fails(serve(&served.data(), &[]), 2, "another server is using");
    fails(serve(spare.path(), &["--listen", &served.invite.address()]), 2, "is in use");
    fails(serve(&served.data().join("join-code/inside"), &[]), 2, "cannot write to");
    fails(serve(spare.path(), &["--advertise", "host:port"]), 2, "is not a port");
    assert!(text(&serve(spare.path(), &["--level", "nowhere"]).stderr).contains("nowhere"));

    for (name, damage, words) in
        [("certificate.pem", "oops", "certificate.pem is damaged"), ("format", "99", "later release")]
    {
        fs::write(spare.path().join(name), damage).unwrap();
        fails(serve(spare.path(), &[]), 2, words);
        assert_eq!(fs::read_to_string(spare.path().join(name)).unwrap(), damage);
    }
    succeeds(served.run(&["status"]));
}

#[test]
#[cfg(unix)]
fn the_health_check_follows_the_port_and_fails_when_the_server_hangs() {
    let served = Served::start(&[]);
    assert!(succeeds(served.run(&["status"])).starts_with("alive"));
    served.process.signal("STOP");
    fails(served.run(&["status"]), 1, &format!("no answer from {}", served.invite.address()));
    served.process.signal("CONT");
    succeeds(served.run(&["status"]));
}

#[test]
fn bots_fill_rooms_and_say_why_they_cannot() {
    let served = Served::start(&WITH_METRICS);
    assert_eq!(served.metric(r#"skulk_refusals_total{reason="wrong_code"}"#), 0.0);
    assert_eq!(served.metric(r#"skulk_matches_total{outcome="won"}"#), 0.0);
    let (invite, address) = (served.invite.to_string(), served.invite.address());
    let totals = &served.json(&["bots", &invite, "--count", "5", "--per-room", "2", "--seconds", "4"])[0];
    assert!(totals["connected"] == 5 && totals["dropped"] == 0 && totals["snapshots"].as_u64() > Some(0), "{totals}");
    assert_eq!(served.metric("skulk_rooms"), 3.0);
    assert!(served.metric("skulk_ticks_total") > 0.0);

    let bots =
        |addr: &str, flags: &[&str]| served.run(&[&["bots", addr, "--count", "20", "--seconds", "1"], flags].concat());
    fails(bots(&address, &[]), 1, "the server is private");
    fails(bots(&address, &["--code", "wrong"]), 1, "the join code is wrong");
    fails(bots(&format!("skulk://{address}?key={}", "0".repeat(32)), &[]), 1, "certificate");
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    fails(bots(&silent.local_addr().unwrap().to_string(), &[]), 1, "no answer");
    assert_eq!(served.metric(r#"skulk_refusals_total{reason="wrong_code"}"#), 1.0);
}

/// `format-1/` holds a server's data folder and a banned player's, as the first release wrote them.
#[test]
fn a_data_folder_of_the_first_format_opens() {
    let copy = |from: &str, to: &Path| {
        for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/hosting/format-1").join(from).read_dir().unwrap()
        {
            let file = file.unwrap();
            fs::copy(file.path(), to.join(file.file_name())).unwrap();
        }
    };
    let served = Served::start_on(|data| copy("server", data), &[]);
    let player = tempfile::tempdir().unwrap();
    let mut party = Party::default();
    copy("player", player.path());
    assert_eq!(served.invite.code, "SAMPLE".parse().ok());
    served.until_logged("the join code might be guessed");
    assert!(
        fs::read_to_string(player.path().join("pins.txt")).unwrap().contains(&served.invite.key.unwrap().to_string())
    );
    let eve = party.join(Join { data: Some(player.path().into()), ..stranger(&served.invite, "Eve") });
    assert_eq!(party.failure(eve), Some(&JoinError::Refused(Refusal::Banned)));
}
