//! Variables, as people write them.

use crate::served::{Served, program, succeeds, text};

#[test]
fn a_blank_variable_is_unset() {
    let names = [
        "SKULK_ADVERTISE",
        "SKULK_LEVEL",
        "SKULK_PUBLIC",
        "SKULK_METRICS",
        "SKULK_KEEP_REPLAYS",
        "SKULK_MIN_FREE",
        "SKULK_MAX_ROOMS",
        "SKULK_MAX_PER_ADDRESS",
        "SKULK_LOG",
        "AGONES_SDK_HTTP_PORT",
        "RUST_LOG",
    ];
    for blank in ["", " ", "\"\""] {
        let variables = names.map(|name| (name, blank));
        let served = Served::start(&variables);
        assert!(served.invite.code.is_some() && served.log().contains(" INFO serving "));
        succeeds(program(&served.data()).envs(variables).env("SKULK_LISTEN", blank).arg("status").output().unwrap());
    }
}

#[test]
fn quotes_and_spaces_are_no_part_of_a_value() {
    let served = Served::start(&[
        ("SKULK_ADVERTISE", "\"skulk.example:9\""),
        ("SKULK_PUBLIC", "'true'"),
        ("SKULK_LEVEL", "hall\r"),
        ("SKULK_MAX_ROOMS", " 3 "),
    ]);
    assert_eq!((served.invite.address(), &served.invite.code), ("skulk.example:9".to_owned(), &None));
    let quoted = format!("\"{}\"", served.data().display());
    succeeds(program(quoted.as_ref()).args(["admin", "rooms"]).output().unwrap());
}

#[test]
fn an_error_names_the_variable() {
    let data = tempfile::tempdir().unwrap();
    for (name, value) in [
        ("SKULK_LISTEN", "7777"),
        ("SKULK_ADVERTISE", "host:port"),
        ("SKULK_LEVEL", "nowhere"),
        ("SKULK_PUBLIC", "flase"),
        ("SKULK_METRICS", "yes"),
        ("SKULK_KEEP_REPLAYS", "0"),
        ("SKULK_MIN_FREE", "1GB"),
        ("SKULK_LOG", "xml"),
        ("RUST_LOG", "skulk=loud"),
    ] {
        let output = program(data.path()).arg("serve").env(name, value).output().unwrap();
        assert!(output.status.code() == Some(2) && text(&output.stderr).contains(name), "{}", text(&output.stderr));
    }
}

#[test]
fn only_a_real_level_silences_warnings() {
    let is_warned = |filter| Served::start(&[("RUST_LOG", filter)]).log().contains("the invite is local");
    assert_eq!(["warning", "info,, quinn=warn", "skulk_server=", "error"].map(is_warned), [true, true, true, false]);
}
