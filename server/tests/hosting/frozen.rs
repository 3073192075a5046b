//! The data folder that 0.1 left when it was killed in a match, in `tests/samples/0.1/data`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use skulk_protocol::Invite;
use skulk_tests::party::{Party, stranger};

use crate::served::{Served, eventually, succeeds};

const FINISHED: &str = "replays/20270104-180002-ca2094ec.skulk";
const UNFINISHED: &str = "replays/20270104-180006-68d8c7fb.skulk";

fn sample(path: &str) -> PathBuf {
    skulk_tests::root().join("samples/0.1").join(path)
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let copy = to.join(path.file_name().unwrap());
        if path.is_dir() { copy_folder(&path, &copy) } else { fs::write(copy, fs::read(path).unwrap()).unwrap() }
    }
}

#[test]
fn it_keeps_its_invite_bans_levels_and_replays() {
    let served = Served::start_on(|data| copy_folder(&sample("data"), data), &[("SKULK_LEVEL", "vault")]);
    let then: Invite = fs::read_to_string(sample("printed/data.invite.txt")).unwrap().trim().parse().unwrap();
    let mut party = Party::default();
    let ada = party.join(stranger(&Invite { port: served.invite.port, ..then }, "Ada"));
    assert!(party[ada].lobby().unwrap().levels.iter().any(|level| level == "office"));

    let fields = |ban: &Value| json!([ban["name"], ban["key"], ban["address"]]);
    assert_eq!(
        Vec::from_iter(served.json(&["admin", "bans"]).iter().map(fields)),
        [
            json!(["bot-3", "750866616a29f8b791da2b8ee6d37a7f", null]),
            json!([null, null, "203.0.113.9"]),
            json!([null, null, "2001:db8::1"])
        ]
    );

    // Its rules are not today's, so the match is closed with all that it had.
    let unfinished = served.data().join(UNFINISHED);
    eventually(|| (!unfinished.with_extension("seats").exists()).then_some(()));
    assert!(fs::read(&unfinished).unwrap().starts_with(&fs::read(sample("data").join(UNFINISHED)).unwrap()));
    assert!(succeeds(served.run(&["replay", "info", unfinished.to_str().unwrap()])).contains("the replay is whole"));
    assert_eq!(fs::read(served.data().join(FINISHED)).unwrap(), fs::read(sample("data").join(FINISHED)).unwrap());
    assert!(served.log().contains("it was played under rules 1"), "{}", served.log());
}
