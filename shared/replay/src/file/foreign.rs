//! Tests on files that this release did not write: a sample that every release must open, and changed copies of it.

use std::io::Cursor;

use ciborium::{Value, cbor};
use proptest::prelude::*;
use skulk_shared::{Event, NpcId, Outcome, Seed, State, ThiefId, Tick, Tile, Why};

use super::chunk::{CLOSE, HEAD, KEY, Sink, Source};
use super::pack::{from_cbor, to_cbor, unzip, zip};
use super::predict::Predictor;
use crate::{Divergence, Ending, Player, Reader, Summary};

const SAMPLE: &[u8] = include_bytes!("../../../../tests/samples/format-1.skulk");

/// Unpacks each chunk, lets `edit` change its document, and packs it again with a good checksum.
fn repack(replay: &[u8], mut edit: impl FnMut(u8, &mut Value)) -> Vec<u8> {
    let mut source = Source::new(replay).unwrap();
    let mut sink = Sink::new();
    let (mut old, mut new) = <(Predictor, Predictor)>::default();
    while let Ok(chunk) = source.next() {
        if chunk.kind == KEY {
            (old, new) = Default::default();
        }
        let is_zipped = matches!(chunk.kind, HEAD | CLOSE);
        let cbor = if is_zipped { unzip(chunk.payload).unwrap() } else { old.unpack(chunk.payload).unwrap() };
        let mut document = from_cbor(&cbor).unwrap();
        edit(chunk.kind, &mut document);
        let cbor = to_cbor(&document);
        sink.put(chunk.kind, chunk.ticks, &if is_zipped { zip(&cbor) } else { new.pack(&cbor) });
    }
    sink.bytes
}

/// Adds a field to every struct, at any depth. An enum's variant is a map with one key, and is left so.
fn add_fields(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(add_fields),
        Value::Map(fields) => {
            fields.iter_mut().for_each(|(_, value)| add_fields(value));
            if fields.len() > 1 {
                fields.push(("mood".into(), cbor!([1, { "very" => "new" }]).unwrap()));
            }
        }
        _ => {}
    }
}

fn field<'a>(map: &'a mut Value, name: &str) -> &'a mut Value {
    super::salvage::field(map, name).unwrap()
}

#[test]
fn the_first_format_opens() {
    let mut player = Player::new(Cursor::new(SAMPLE)).unwrap();
    let summary = player.summary().clone();
    assert_eq!((&*summary.header.plan.name, summary.header.seed, summary.ending), ("Ambush", Seed(7), Ending::Closed));
    assert_eq!(summary.result.map(|(outcome, ..)| outcome), Some(Outcome::Lost));
    assert_eq!(summary.names.npc(NpcId(0)), "Otto the guard");

    player.seek(summary.length - skulk_shared::Ticks::ONE);
    assert!(matches!(player.seek(summary.length)[..], [.., (_, Event::MatchEnded { .. })]));
    let view = player.views().0;
    assert_eq!((view.thieves[0].id, view.thieves[0].motion.at.tile()), (ThiefId(0), Tile::new(4, 1)));
    assert_eq!((view.thieves[0].health, view.npcs[0].state), (0, State::Attack));

    let inputs = Reader::new(SAMPLE).unwrap();
    assert_eq!(inputs.level().unwrap().npcs.len(), 2);
    let is_walking = |order: &_| matches!(order, skulk_shared::Order::Play { input, .. } if input.heading.is_some());
    assert_eq!(inputs.filter(|moment| moment.orders.iter().any(is_walking)).count(), 56);
}

#[test]
fn unknown_fields_and_entries_are_skipped_and_unknown_events_kept() {
    let mut plays = 0..;
    let replay = repack(SAMPLE, |kind, chunk| {
        add_fields(chunk);
        if kind == HEAD {
            *field(chunk, "rules") = 0.into();
        } else if kind == super::chunk::PLAY && plays.next() == Some(1) {
            for list in ["events", "changes", "cues", "orders"] {
                let entry = cbor!([1, { "sneezed" => { "npc" => 0 } }]).unwrap();
                field(chunk, list).as_array_mut().unwrap().insert(0, entry);
            }
        }
    });

    let mut reader = Reader::new(&replay[..]).unwrap();
    let mut moments: Vec<_> = reader.by_ref().collect();
    assert_eq!((reader.header().rules, reader.finish()), (0, Ending::Closed));
    let unknown = moments[61].events_as_json().last().unwrap();
    assert_eq!(serde_json::Value::from(unknown).to_string(), r#"{"tick":61,"event":"sneezed","npc":0}"#);
    moments[61].unknown_events.clear();
    assert_eq!(Divergence::of(moments.into_iter(), Reader::new(SAMPLE).unwrap()), Divergence::default());
}

/// Puts `new` for each text that is `old`, at any depth.
fn rename(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::Text(text) if text == old => new.clone_into(text),
        Value::Array(items) => items.iter_mut().for_each(|item| rename(item, old, new)),
        Value::Map(fields) => fields.iter_mut().for_each(|(_, item)| rename(item, old, new)),
        _ => {}
    }
}

#[test]
fn an_actor_with_an_unknown_state_reason_or_species_keeps_its_name_and_its_place() {
    let replay = repack(SAMPLE, |kind, chunk| {
        for (old, new) in [("chase", "prowl"), ("stronger", "hungry"), ("guard", "ghost")] {
            if kind != HEAD {
                rename(chunk, old, new);
            }
        }
    });
    let views = |replay| Vec::from_iter(Reader::new(replay).unwrap().filter_map(|moment| moment.view));
    let (mut expected, mut chasing) = (views(SAMPLE), 0);
    for npc in expected.iter_mut().flat_map(|view| &mut view.npcs) {
        if npc.state == State::Chase {
            npc.state = State::default();
            chasing += 1;
        }
        if npc.why == Why::Stronger {
            npc.why = Why::default();
        }
    }
    assert!(chasing > 0);
    assert_eq!(views(&replay), expected);
    assert_eq!(Summary::of(Reader::new(&replay[..]).unwrap()).names.npc(NpcId(0)), "Otto the ghost");
}

#[test]
fn the_picture_needs_nothing_of_the_level_but_its_plan() {
    let replay = repack(SAMPLE, |kind, chunk| {
        if kind == HEAD {
            *field(field(chunk, "level"), "kinds") = "something else".into();
        }
    });
    assert!(Reader::new(&replay[..]).unwrap().level().is_err());
    assert_eq!(Divergence::of(Reader::new(&replay[..]).unwrap(), Reader::new(SAMPLE).unwrap()), Divergence::default());
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<u64>().prop_map(Value::from),
        (0..5000_u64).prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
        prop_oneof![Just(0.0), Just(1.5), -1e9..1e9].prop_map(Value::Float),
        "[aé]{0,3}".prop_map(Value::Text),
        any::<Vec<u8>>().prop_map(Value::Bytes),
        Just(Value::Null),
    ];
    leaf.prop_recursive(5, 60, 8, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..8).prop_map(Value::Array),
            prop::collection::vec((inner.clone(), inner.clone()), 0..4).prop_map(Value::Map),
            inner.prop_map(|value| Value::Tag(99, value.into())),
        ]
    })
}

/// Swaps the value that comes at this count, depth first.
fn swap(value: &mut Value, count: &mut usize, new: &Value) {
    *count = count.wrapping_sub(1);
    match value {
        _ if *count == 0 => value.clone_from(new),
        Value::Array(items) => items.iter_mut().for_each(|item| swap(item, count, new)),
        Value::Map(fields) => fields.iter_mut().for_each(|(_, item)| swap(item, count, new)),
        _ => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_cbor_passes_through_the_predictor(documents in prop::collection::vec(any_value(), 1..6)) {
        let (mut packer, mut unpacker) = <(Predictor, Predictor)>::default();
        for cbor in documents.iter().chain(&documents).map(to_cbor) {
            prop_assert_eq!(unpacker.unpack(&packer.pack(&cbor)), Some(cbor));
        }
    }

    #[test]
    fn any_bytes_unpack_to_little_or_nothing(packed: Vec<u8>) {
        prop_assert!(Predictor::default().unpack(&packed).is_none_or(|cbor| cbor.len() < 1 << 20));
    }

    #[test]
    fn nonsense_behind_good_checksums_gives_the_good_part(mut count in 1..1500_usize, nonsense in any_value()) {
        let replay = repack(SAMPLE, |_, chunk| swap(chunk, &mut count, &nonsense));
        if let Ok(reader) = Reader::new(&replay[..]) {
            _ = reader.level();
            let mut player = Player::new(Cursor::new(replay.clone())).unwrap();
            prop_assert!(reader.map(|moment| moment.tick.0).eq(0..=player.summary().length.0));
            for tick in [250, 0, 70].map(Tick) {
                player.seek(tick);
                prop_assert!(player.views().0.tick <= tick);
            }
        }
    }
}
