//! Bans, from `admin` and typed into the file.

use std::fs;

use serde_json::json;
use skulk_protocol::Refusal;
use skulk_tests::party::{Party, stranger};

use crate::admin::refusal;
use crate::served::{Served, eventually, fails, succeeds};

#[test]
fn what_is_typed_into_the_file_is_kept_and_obeyed() {
    let served = Served::start(&[]);
    let mut party = Party::default();
    let [eve, ada] = ["Eve", "Ada"].map(|name| party.join(stranger(&served.invite, name)));
    let file = served.data().join("bans.toml");
    let key = served.room()["members"][0]["key"].take();
    let typed = format!("\u{feff}# Ask Bo first.\r\n[[ban]]\r\nkey = {key} # rude\r\n");
    fs::write(&file, &typed).unwrap();
    party.until(|party| refusal(party, eve) == Some(Refusal::Banned));

    let typed = typed + "[[ban]]\r\naddress = '192.0.2.1'\r\n";
    fs::write(&file, &typed).unwrap();
    succeeds(served.run(&["admin", "ban", "2001:DB8::1"]));
    assert_eq!(served.json(&["admin", "bans"]).len(), 3);
    succeeds(served.run(&["admin", "unban", "2001:DB8::1"]));
    assert_eq!(fs::read_to_string(&file).unwrap().trim_end(), typed.trim_end());
    party.until_playing(&[ada]);
}

#[test]
fn a_mistake_or_a_deleted_file_is_reported_and_lifts_no_ban() {
    let served = Served::start(&[]);
    let mut party = Party::default();
    succeeds(served.run(&["admin", "ban", "127.0.0.1"]));
    let file = served.data().join("bans.toml");
    let wrong = "[[ban]]\nadress = '192.0.2.1'\n";
    fs::write(&file, wrong).unwrap();
    eventually(|| served.log().contains("line 2: unknown field `adress`").then_some(()));
    for command in [&["admin", "ban", "192.0.2.2"][..], &["admin", "unban", "127.0.0.1"], &["admin", "bans"]] {
        fails(served.run(command), 1, "has a mistake on line 2");
    }
    assert_eq!(fs::read_to_string(&file).unwrap(), wrong);
    let eve = party.join(stranger(&served.invite, "Eve"));
    assert_eq!(refusal(&party, eve), Some(Refusal::Banned));

    fs::remove_file(&file).unwrap();
    succeeds(served.run(&["admin", "ban", "192.0.2.2"]));
    assert!(fs::read_to_string(&file).unwrap().contains("127.0.0.1"));
}

#[test]
fn a_shared_address_is_banned_only_by_force_and_all_are_named() {
    let served = Served::start(&[]);
    let mut party = Party::default();
    let players = ["Ada", "Bo", "Eve"].map(|name| party.join(stranger(&served.invite, name)));
    for command in [&["admin", "ban", "Eve", "--address"][..], &["admin", "ban", "::ffff:127.0.0.1"]] {
        fails(served.run(command), 1, "Ada, Bo, Eve; add --force");
    }
    assert!(served.json(&["admin", "bans"]).is_empty());

    let answer = served.json(&["admin", "ban", "Eve", "--address", "--force"]).remove(0);
    assert_eq!(answer["expelled"], json!(["Ada", "Bo", "Eve"]));
    assert!(answer["done"].as_str().unwrap().ends_with("expelled Ada, Bo, Eve"));
    party.until(|party| players.iter().all(|place| refusal(party, *place) == Some(Refusal::Banned)));
}
