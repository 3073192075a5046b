//! Tests on files that this release did not write: the samples that every release must open, and changed copies.

use std::collections::BTreeMap;
use std::io::Cursor;

use ciborium::{Value, cbor};
use proptest::prelude::*;
use skulk_shared::{Angle, Buttons, Event, Fraction, Goal, Input, Metres, NpcId, NpcView, Order, Outcome};
use skulk_shared::{Point, Seed, State, Terrain, ThiefId, Tick, Tile, Tuning, Why};

use super::chunk::{HEAD, KEY, PLAY};
use crate::coding::entropy::Encoder;
use crate::coding::plays::PlayCoder;
use crate::coding::poses::{Placement, PoseModel, Track};
use crate::coding::predict::Predictor;
use crate::test_hooks::{Document, pack, unpack};
use crate::{Divergence, Ending, Error, Moment, Player, Reader, SavedGame, Summary, closing_mark};

/// One match, in each format.
const FORMAT_1: &[u8] = include_bytes!("../../../../tests/samples/format-1.skulk");
const FORMAT_2: &[u8] = include_bytes!("../../../../tests/samples/format-2.skulk");
const SAMPLES: [&[u8]; 2] = [FORMAT_1, FORMAT_2];

fn to_cbor(value: &Value) -> Vec<u8> {
    let mut cbor = Vec::new();
    ciborium::into_writer(value, &mut cbor).unwrap();
    cbor
}

/// Lets `edit` change each chunk's document, and packs the file again with good checksums.
fn repack(replay: &[u8], mut edit: impl FnMut(u8, &mut Value)) -> Vec<u8> {
    let (format, mut documents) = unpack(replay);
    for Document { kind, cbor, .. } in &mut documents {
        let mut document = ciborium::from_reader(&cbor[..]).unwrap();
        edit(*kind, &mut document);
        *cbor = to_cbor(&document);
    }
    pack(format, &documents)
}

fn read(replay: &[u8]) -> Reader<&[u8]> {
    Reader::new(replay).unwrap()
}

/// Adds a field to every record, at any depth. A variant is a map with one key, and is left so.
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

/// Calls `edit` on every map, at any depth.
fn each_map(value: &mut Value, edit: &impl Fn(&mut Vec<(Value, Value)>)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_map(item, edit)),
        Value::Map(fields) => {
            edit(fields);
            fields.iter_mut().for_each(|(_, value)| each_map(value, edit));
        }
        _ => {}
    }
}

/// The value at a path of names and indices, such as `level.kinds.0`.
fn field<'a>(document: &'a mut Value, path: &str) -> &'a mut Value {
    path.split('.').fold(document, |value, step| match value {
        Value::Array(items) => &mut items[step.parse::<usize>().unwrap()],
        Value::Map(fields) => &mut fields.iter_mut().find(|(key, _)| key.as_text() == Some(step)).unwrap().1,
        other => panic!("{other:?} has no {step}"),
    })
}

#[test]
fn every_format_opens() {
    for (format, sample) in (1..).zip(SAMPLES) {
        let mut player = Player::new(Cursor::new(sample)).unwrap();
        let summary = player.summary().clone();
        let header = &summary.header;
        assert_eq!((header.format, &*header.plan.name, header.seed), (format, "Ambush", Seed(7)));
        assert_eq!(summary.ending, Ending::Closed);
        assert_eq!(summary.result.map(|(outcome, ..)| outcome), Some(Outcome::Lost));
        assert_eq!(summary.names.npc(NpcId(0)), "Otto the guard");

        player.seek(summary.length - skulk_shared::Ticks::ONE);
        assert!(matches!(player.seek(summary.length)[..], [.., (_, Event::MatchEnded { .. })]));
        let view = player.views().0;
        assert_eq!((view.thieves[0].id, view.thieves[0].motion.at.tile()), (ThiefId(0), Tile::new(4, 1)));
        assert_eq!((view.thieves[0].health, view.npcs[0].state), (0, State::Attack));

        let mut inputs = read(sample);
        assert_eq!(inputs.level().unwrap().npcs.len(), 2);
        let is_walking = |order: &_| matches!(order, Order::Play { input, .. } if input.heading.is_some());
        assert_eq!(inputs.by_ref().filter(|moment| moment.orders.iter().any(is_walking)).count(), 56);
        assert!(!inputs.met_unknown());
    }
}

#[test]
fn the_samples_hold_the_same_match() {
    assert_eq!(read(FORMAT_2).level().unwrap(), read(FORMAT_1).level().unwrap());
    assert_eq!(Vec::from_iter(read(FORMAT_2)), Vec::from_iter(read(FORMAT_1)));
}

#[test]
fn the_second_sample_has_a_checkpoint() {
    let [checkpoint] = &read(FORMAT_2).checkpoints().unwrap()[..] else { panic!("it has one checkpoint") };
    let crew = BTreeMap::from([(ThiefId(0), "thief 0".to_owned())]);
    let saved = SavedGame { sim: b"sim".into(), team: b"team".into(), world: b"world".into(), crew };
    assert_eq!((checkpoint.tick(), checkpoint.unpack()), (Tick(120), Some(saved)));
}

#[test]
fn an_unfinished_file_is_closed_in_its_own_format() {
    for (format, sample) in (1..).zip(SAMPLES) {
        let torn = &sample[..sample.len() - 200];
        let place = Reader::new(Cursor::new(torn)).unwrap().append_point().unwrap().unwrap();
        let closed = [&torn[..place.offset as usize], &closing_mark(place, None)].concat();
        let mut reader = read(&closed);
        assert_eq!(Vec::from_iter(&mut reader), Vec::from_iter(read(sample).take(place.tick.0 as usize + 1)));
        assert_eq!((reader.header().format, reader.finish()), (format, Ending::Closed));
    }
}

#[test]
fn a_later_format_is_refused_by_its_number() {
    assert!(matches!(Reader::new(&pack(3, &unpack(FORMAT_2).1)[..]), Err(Error::UnknownFormat(3))));
}

#[test]
fn the_order_of_fields_does_not_matter() {
    for sample in SAMPLES {
        let replay = repack(sample, |_, chunk| each_map(chunk, &|fields| fields.reverse()));
        assert_eq!(read(&replay).level().unwrap(), read(sample).level().unwrap());
        assert_eq!(Vec::from_iter(read(&replay)), Vec::from_iter(read(sample)));
    }
}

#[test]
fn fields_that_an_older_file_lacks_take_their_stated_values() {
    let is_newer = |name: &Value| matches!(name.as_text(), Some("bolts" | "hints" | "spotted" | "started"));
    let replay = repack(FORMAT_2, |_, chunk| each_map(chunk, &|fields| fields.retain(|(name, _)| !is_newer(name))));
    let mut reader = read(&replay);
    let last = reader.by_ref().last().unwrap();
    assert_eq!(last.view.unwrap().thieves[0].bolts, 0);
    assert_eq!(reader.verdict().unwrap().results.spotted, 0);
    assert_eq!(reader.level().unwrap().plan.tuning.bolts, Tuning::default().bolts);
    assert_eq!((reader.finish(), reader.met_unknown()), (Ending::Closed, false));
}

#[test]
fn unknown_fields_entries_and_chunks_are_skipped_and_unknown_events_kept() {
    for sample in SAMPLES {
        let mut plays = 0..;
        let replay = repack(sample, |kind, chunk| {
            add_fields(chunk);
            if kind == HEAD {
                *field(chunk, "rules") = 0.into();
            } else if kind == PLAY && plays.next() == Some(1) {
                for list in ["events", "changes", "cues", "orders"] {
                    let entry = cbor!([1, { "sneezed" => { "npc" => 0, "way" => [-1, "up", true, null] } }]).unwrap();
                    field(chunk, list).as_array_mut().unwrap().insert(0, entry);
                }
            }
        });
        let (format, mut documents) = unpack(&replay);
        documents.insert(3, Document { kind: b'N', ticks: 0, cbor: b"anything".into() });
        let replay = pack(format, &documents);

        let mut reader = read(&replay);
        let mut moments: Vec<_> = reader.by_ref().collect();
        assert_eq!((reader.header().rules, reader.finish(), reader.met_unknown()), (0, Ending::Closed, true));
        assert_eq!(reader.level().unwrap(), read(sample).level().unwrap());
        let unknown = serde_json::Value::from(moments[61].events_as_json().last().unwrap());
        assert_eq!(unknown.to_string(), r#"{"tick":61,"event":"sneezed","npc":0,"way":[-1,"up",true,null]}"#);
        moments[61].unknown_events.clear();
        assert_eq!(moments, Vec::from_iter(read(sample)));
    }
}

/// A key and one tick, from a release whose columns are laid out otherwise. It has a new input and no `range`, a new
/// category of actor before the NPCs, and a new dial for NPCs but no `head`.
fn with_other_columns() -> Vec<u8> {
    let layout = cbor!({
        "inputs" => ["gadget", "delay", "buttons"],
        "actors" => [["camera", ["zoom"]], ["npc", ["fear", "gauge"]]],
    });
    let mut camera = (Track::default(), PoseModel::new(1));
    let mut npc = (Track::default(), PoseModel::new(2));
    let mut poses = |x: i32| {
        let mut column = Encoder::default();
        camera.0.code(&mut column, &mut camera.1, Placement { x: 900, y: 70, facing: x / 4 }, |_| 17);
        npc.0.code(&mut column, &mut npc.1, Placement { x, y: 192, facing: 64 }, |dial| [99, 16][dial]);
        Value::Bytes(column.finish())
    };
    let mut plays = Encoder::default();
    _ = PlayCoder::new(3).code(&mut plays, &[2, 1, 1, 16_384, 0, 5, 9, 2]);

    let none = Value::Array(Vec::new());
    let key = cbor!({
        "views" => [0], "orders" => none, "events" => none, "changes" => none,
        "cues" => [[0, { "camera" => { "id" => 3, "sweep" => 45 } }], [0, { "npc" => { "id" => 1, "fov" => 90 } }]],
        "hash" => 0, "plays" => Value::Bytes(Vec::new()), "poses" => poses(128), "layout" => layout.unwrap(),
    });
    let play = cbor!({
        "views" => [1], "orders" => none, "events" => none, "changes" => none, "cues" => none,
        "hash" => 1, "plays" => Value::Bytes(plays.finish()), "poses" => poses(256),
    });
    let head = unpack(FORMAT_2).1.remove(0);
    let key = Document { kind: KEY, ticks: 0, cbor: to_cbor(&key.unwrap()) };
    let play = Document { kind: PLAY, ticks: 1, cbor: to_cbor(&play.unwrap()) };
    pack(2, &[head, key, play])
}

#[test]
fn columns_with_new_inputs_actors_and_dials_give_what_is_known() {
    let replay = with_other_columns();
    let mut reader = read(&replay);
    let Moment { orders, view, .. } = reader.nth(1).unwrap();
    let input = Input {
        heading: Some(Angle::QUARTER),
        buttons: Buttons::SHOOT,
        delay: skulk_shared::Ticks(9),
        ..Input::default()
    };
    assert_eq!(orders, [Order::Play { thief: ThiefId(2), input }]);
    let npc = NpcView {
        id: NpcId(1),
        at: Point::new(Metres::whole(2), Metres::new(1.5)),
        facing: Angle::QUARTER,
        meter: Fraction::new(0.5),
        fov: 90,
        ..NpcView::default()
    };
    assert_eq!(view.unwrap().npcs, [npc]);
    assert!(reader.met_unknown());
}

#[test]
fn a_key_with_no_layout_or_a_vast_one_is_damaged() {
    for layout in [Value::Null, cbor!({ "inputs" => vec!["delay"; 33], "actors" => Value::Array(Vec::new()) }).unwrap()]
    {
        let replay = repack(FORMAT_2, |kind, chunk| {
            if kind == KEY {
                *field(chunk, "layout") = layout.clone();
            }
        });
        assert!(matches!(Reader::new(&replay[..]), Err(Error::NoStart(Ending::Damaged { .. }))));
    }
}

#[test]
fn a_plan_with_an_unknown_goal_or_tile_can_be_watched() {
    let replay = repack(FORMAT_2, |kind, chunk| {
        if kind == HEAD {
            *field(chunk, "level.plan.goal") = "rescue".into();
            *field(chunk, "level.plan.terrain.cells.0") = 1000.into();
        }
    });
    let reader = read(&replay);
    let plan = &reader.header().plan;
    assert_eq!((plan.goal, plan.at(Tile::new(0, 0)), reader.met_unknown()), (Goal::Evade, Terrain::Floor, true));
    assert_eq!(Divergence::of(reader, read(FORMAT_2)), Divergence::default());
}

#[test]
fn figures_outside_todays_ranges_are_clamped_and_not_refused() {
    for sample in SAMPLES {
        let replay = repack(sample, |kind, chunk| {
            if kind == HEAD {
                *field(chunk, "level.plan.tuning.lamp_reach") = i32::MAX.into();
                *field(chunk, "level.plan.tuning.health") = 0.into();
                *field(chunk, "level.kinds.0.traits.fov") = 400.into();
            }
        });
        let player = Player::new(Cursor::new(replay.clone())).unwrap();
        let tuning = player.summary().header.plan.tuning;
        assert_eq!((tuning.lamp_reach, tuning.health), (Metres::whole(16), 1));
        let level = read(&replay).level().unwrap();
        assert_eq!((level.plan.tuning, level.kinds[0].traits.fov), (tuning, 360));
    }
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
    for sample in SAMPLES {
        let replay = repack(sample, |kind, chunk| {
            for (old, new) in [("chase", "prowl"), ("stronger", "hungry"), ("guard", "ghost")] {
                if kind != HEAD {
                    rename(chunk, old, new);
                }
            }
        });
        let views = |replay| Vec::from_iter(Reader::new(replay).unwrap().filter_map(|moment| moment.view));
        let (mut expected, mut chasing) = (views(sample), 0);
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
}

#[test]
fn the_picture_needs_nothing_of_the_level_but_its_plan() {
    for sample in SAMPLES {
        let replay = repack(sample, |kind, chunk| {
            if kind == HEAD {
                *field(chunk, "level.kinds") = "something else".into();
            }
        });
        assert!(Reader::new(&replay[..]).unwrap().level().is_err());
        assert_eq!(
            Divergence::of(Reader::new(&replay[..]).unwrap(), Reader::new(sample).unwrap()),
            Divergence::default()
        );
    }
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
    fn any_bytes_as_a_head_give_an_error(cbor: Vec<u8>) {
        let replay = pack(2, &[Document { kind: HEAD, ticks: 0, cbor }]);
        prop_assert!(matches!(Reader::new(&replay[..]), Err(Error::BadLevel(_))));
    }

    #[test]
    fn nonsense_behind_good_checksums_gives_the_good_part(count in 1..1500_usize, nonsense in any_value()) {
        for sample in SAMPLES {
            let mut count = count;
            let replay = repack(sample, |_, chunk| swap(chunk, &mut count, &nonsense));
            let Ok(reader) = Reader::new(&replay[..]) else { continue };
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
