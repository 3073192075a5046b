//! A small file cannot ask for vast lists.

use ciborium::{Value, cbor};
use skulk_replay::test_hooks::{self, Document};
use skulk_replay::{Ending, Error, Reader};

use crate::{edit_chunk, field, read, record};

/// Puts a list of `count` copies of an entry in place of each text `HERE` in the head. It works on the bytes, since so
/// many `Value`s would be slow.
fn with_lists(entry: Value, count: u32, mark: impl FnOnce(&mut Value)) -> Vec<u8> {
    let marked = edit_chunk(&record(1, 1), b'H', 0, |head| mark(field(head, "level")));
    let (format, mut documents) = test_hooks::unpack(&marked);
    let mut bytes = Vec::new();
    ciborium::into_writer(&entry, &mut bytes).unwrap();
    let list = [&[0x9a][..], &count.to_be_bytes(), &bytes.repeat(count as usize)].concat();
    let Document { cbor, .. } = &mut documents[0];
    let marks = Vec::from_iter((0..cbor.len()).filter(|at| cbor[*at..].starts_with(b"\x64HERE")));
    for at in marks.into_iter().rev() {
        *cbor = [&cbor[..at], &list, &cbor[at + 5..]].concat();
    }
    test_hooks::pack(format, &documents)
}

#[test]
fn a_head_with_too_many_hints_is_refused() {
    let hint = cbor!({ "at" => [1, 1], "text" => "" }).unwrap();
    let with = |count| with_lists(hint.clone(), count, |level| *field(field(level, "plan"), "hints") = "HERE".into());
    assert_eq!(read(&with(1 << 16)).header().plan.hints.len(), 1 << 16);
    assert!(matches!(Reader::new(&with((1 << 16) + 1)[..]), Err(Error::BadLevel(_))));
}

#[test]
fn lists_that_are_too_long_only_together_are_refused() {
    let with_routes = |routes| {
        with_lists(cbor!([1, 1]).unwrap(), 1 << 22, |level| {
            let npcs = field(level, "npcs").as_array_mut().unwrap();
            npcs.iter_mut().take(routes).for_each(|npc| *field(npc, "route") = "HERE".into());
        })
    };
    assert!(read(&with_routes(1)).level().is_ok());
    assert!(matches!(read(&with_routes(2)).level(), Err(Error::BadLevel(_))));
}

#[test]
fn a_vast_unknown_event_or_closing_mark_is_damage() {
    let replay = record(1, 1);
    let event = edit_chunk(&replay, b'P', 0, |play| {
        *field(play, "events") = cbor!([[1, { "sneezed" => vec![0_u32; 1 << 17] }]]).unwrap();
    });
    let closing = edit_chunk(&replay, b'C', 0, |mark| *field(mark, "verdict") = Value::Bytes(vec![0; 1 << 20]));
    for vast in [event, closing] {
        assert!(matches!(read(&vast).finish(), Ending::Damaged { .. }));
    }
}
