//! Replay files: read, summed up, sought in, and played again by the sim.

#![no_main]

use std::collections::BTreeMap;
use std::io::Cursor;

use skulk_fuzz::{Demo, piece, pieces, scenarios, sow};
use skulk_replay::test_hooks::{self, Document};
use skulk_replay::{FORMAT_VERSION, PICTURE_PERIOD, Player, Reader, SavedGame, Writer};
use skulk_shared::Tick;
use skulk_sim::{Fog, RULES_VERSION, Sim};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const MAGIC: &[u8] = b"SKULK\r\n\x1a";
const PREAMBLE: usize = MAGIC.len() + size_of::<u16>();
const KEY: u8 = b'K';
const PLAY: u8 = b'P';
const CHECKPOINT: u8 = b'S';
const FORMAT_1: &[u8] = include_bytes!("../../samples/format-1.skulk");

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let levels = scenarios().flat_map(|text| skulk_levels::parse("seed.toml", &text));
    let recorded = levels.map(Demo::new).map(record).enumerate().map(|(number, file)| {
        let opened = open_up(&file);
        assert!(Reader::new(&seal(&opened)[..]).unwrap().eq(Reader::new(&file[..]).unwrap()), "the framing changed");
        if number % 8 == 0 { file } else { opened }
    });
    recorded.chain([FORMAT_1.to_vec()])
}

libfuzzer_sys::fuzz_target!(init: sow("replays", seeds()), |input: &[u8]| {
    _ = Reader::new(input).map(|mut as_it_is| as_it_is.skim());
    let file = if input.starts_with(MAGIC) { with_good_checksums(input) } else { seal(input) };
    let Ok(reader) = Reader::new(&file[..]) else { return };
    if let Ok(level) = reader.level() {
        let checkpoints = Reader::new(&file[..]).unwrap().checkpoints().unwrap();
        for saved in checkpoints.iter().filter_map(|checkpoint| checkpoint.unpack()) {
            if let Ok(sim) = Sim::restore(level.clone(), reader.header().seed, &saved.sim) {
                _ = Fog::restore(&sim, &saved.world);
            }
        }
        let mut sim = Sim::new(level, reader.header().seed);
        reader.without_views().skip(1).take(90).for_each(|moment| _ = sim.step(&moment.orders));
    }
    let Ok(mut player) = Player::new(Cursor::new(file)) else { return };
    let summary = player.summary();
    summary.story.incidents().iter().for_each(|incident| _ = incident.lines(&summary.names));
    for tick in [summary.length, Tick(7), Tick(20)] {
        player.seek(tick);
        player.take_changes();
    }
});

/// A file's whole chunks, with their checksums put right.
fn with_good_checksums(input: &[u8]) -> Vec<u8> {
    let (preamble, mut rest) = input.split_at(PREAMBLE.min(input.len()));
    let mut file = preamble.to_vec();
    let mut checksum = 0_u32;
    while let Some(front @ &[kind, _, a, b, c, d]) = rest.first_chunk::<6>()
        && let length = front.len() + u32::from_le_bytes([a, b, c, d]) as usize
        && let Some(after) = rest.get(length + size_of::<u32>()..)
    {
        let covered = if kind == CHECKPOINT { &front[..] } else { &rest[..length] };
        checksum = xxh3_64_with_seed(covered, checksum.into()) as u32;
        file.extend(&rest[..length]);
        file.extend(checksum.to_le_bytes());
        rest = after;
    }
    file
}

/// A file from pieces, each a chunk's kind, its ticks and its plain CBOR.
fn seal(input: &[u8]) -> Vec<u8> {
    let documents = pieces(input).filter_map(|(kind, body)| {
        let (&ticks, cbor) = body.split_first()?;
        // The predictor takes only what a writer could give it.
        let cbor = if matches!(kind, KEY | PLAY) { well_formed(cbor)? } else { cbor.to_vec() };
        Some(Document { kind, ticks, cbor })
    });
    test_hooks::pack(FORMAT_VERSION, &Vec::from_iter(documents))
}

fn well_formed(cbor: &[u8]) -> Option<Vec<u8>> {
    let mut again = Vec::new();
    ciborium::into_writer(
        &ciborium::de::from_reader_with_recursion_limit::<ciborium::Value, _>(cbor, 12).ok()?,
        &mut again,
    )
    .ok()?;
    Some(again)
}

/// The reverse of [`seal`], for a sound file.
fn open_up(file: &[u8]) -> Vec<u8> {
    let open = |Document { kind, ticks, cbor }| piece(kind, &[vec![ticks], cbor].concat());
    test_hooks::unpack(file).1.into_iter().flat_map(open).collect()
}

fn record(mut demo: Demo) -> Vec<u8> {
    let mut fog = Fog::omniscient(&demo.sim, PICTURE_PERIOD);
    let sim = &demo.sim;
    let mut writer = Writer::new(RULES_VERSION, sim.seed(), None, sim.level(), fog.known(), fog.view(), sim.hash());
    for _ in 0..90 {
        let (order, sim) = (demo.step(), &demo.sim);
        let changes = fog.update(sim).changes.clone();
        writer.record(&[order], sim.events(), &changes, fog.known(), fog.view(), || sim.hash());
        if sim.tick() == Tick(60) {
            let saved = SavedGame { sim: sim.save(), team: Vec::new(), world: fog.save(), crew: BTreeMap::new() };
            writer.checkpoint(&saved, fog.known(), fog.view(), sim.hash());
        }
    }
    writer.close(demo.sim.hash())
}
