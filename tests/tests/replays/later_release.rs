//! A file from a later release under the same rules plays as far as it is known, and is never called untrue.

use ciborium::{Value, cbor};
use skulk_shared::{Buttons, Order, Tick};
use skulk_tools::rerun::{Unrecordable, Unverified, rerecord};

use crate::{edit_chunk, field, read, record, rewrite, verify};

const HEAD: u8 = b'H';
const PLAY: u8 = b'P';

fn add_field(record: &mut Value) {
    record.as_map_mut().unwrap().push(("devices".into(), cbor!([{ "kind" => "camera" }]).unwrap()));
}

/// The replay with each kind of addition in turn.
fn with_additions(replay: &[u8]) -> Vec<Vec<u8>> {
    let with_entry = |list: &str, entry: Value| {
        edit_chunk(replay, PLAY, 0, |play| field(play, list).as_array_mut().unwrap().insert(0, entry))
    };
    let with_button = rewrite(replay, |moment| {
        if let (Tick(5), [Order::Play { input, .. }, ..]) = (moment.tick, &mut moment.orders[..]) {
            input.buttons |= Buttons(1 << Buttons::BITS);
        }
    });
    vec![
        edit_chunk(replay, HEAD, 0, add_field),
        edit_chunk(replay, HEAD, 0, |head| add_field(field(head, "level"))),
        edit_chunk(replay, HEAD, 0, |head| add_field(field(field(field(head, "level"), "plan"), "tuning"))),
        with_entry("orders", cbor!([1, [0, { "choose" => { "thief" => 0, "role" => "mole" } }]]).unwrap()),
        with_entry("events", cbor!([1, { "heat_changed" => { "heat" => 1 } }]).unwrap()),
        with_entry("changes", cbor!([1, { "device" => { "id" => 0, "on" => true } }]).unwrap()),
        with_button,
    ]
}

#[test]
fn additions_that_have_no_part_in_the_match_verify() {
    let replay = record(1, 3);
    for later in with_additions(&replay) {
        assert_eq!(verify(&later).unwrap(), verify(&replay).unwrap());
    }
}

#[test]
fn a_match_that_plays_otherwise_without_them_is_not_called_untrue() {
    let parted = rewrite(&record(1, 3), |moment| moment.hash = moment.hash.filter(|_| moment.tick < Tick(120)));
    assert!(matches!(verify(&parted), Err(Unverified::Diverged(_))));
    for (index, later) in with_additions(&parted).iter().enumerate() {
        assert!(matches!(verify(later), Err(Unverified::LaterRelease(_))), "addition {index}");
    }
}

#[test]
fn nor_is_one_whose_level_cannot_be_played() {
    let later = edit_chunk(&record(1, 1), HEAD, 0, |head| {
        *field(field(head, "level"), "spawns") = cbor!([{ "way_in" => "roof" }]).unwrap();
    });
    assert!(matches!(verify(&later), Err(Unverified::LaterRelease(_))));
}

#[test]
fn none_is_recorded_anew_even_if_the_addition_comes_after_the_last_tick_that_is_wanted() {
    let replay = record(1, 3);
    let late = [(PLAY, 2), (b'C', 0)].map(|(kind, index)| edit_chunk(&replay, kind, index, add_field));
    for (index, later) in with_additions(&replay).iter().chain(&late).enumerate() {
        assert!(matches!(rerecord(read(later), Tick(30)), Err(Unrecordable::UnknownParts)), "addition {index}");
    }
}

#[test]
fn later_rules_are_neither_verified_nor_recorded_anew() {
    let later = edit_chunk(&record(1, 1), HEAD, 0, |head| *field(head, "rules") = 999.into());
    assert!(matches!(rerecord(read(&later), Tick::NEVER), Err(Unrecordable::LaterRules(999))));
    let advice = verify(&later).unwrap_err().to_string();
    assert!(advice.contains("update Skulk") && !advice.contains("rebase"), "{advice}");
}
