//! Replay files: read, summed up, sought in, and played again by the sim.

#![no_main]

use std::io::Cursor;

use skulk_fuzz::{Demo, piece, pieces, scenarios, sow};
use skulk_replay::{FORMAT_VERSION, PICTURE_PERIOD, Player, Predictor, Reader, Writer};
use skulk_shared::Tick;
use skulk_sim::{Fog, RULES_VERSION, Sim};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const MAGIC: &[u8] = b"SKULK\r\n\x1a";
const HEAD: u8 = b'H';
const KEY: u8 = b'K';
const CLOSE: u8 = b'C';

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let levels = scenarios().flat_map(|text| skulk_levels::parse("seed.toml", &text));
    levels.map(Demo::new).map(record).enumerate().map(|(number, file)| {
        let opened = open_up(&file);
        assert!(Reader::new(&seal(&opened)[..]).unwrap().eq(Reader::new(&file[..]).unwrap()), "the framing changed");
        if number % 8 == 0 { file } else { opened }
    })
}

libfuzzer_sys::fuzz_target!(init: sow("replays", seeds()), |input: &[u8]| {
    _ = Reader::new(input).map(|mut as_it_is| as_it_is.skim());
    let file = if input.starts_with(MAGIC) { file_of(chunks(input)) } else { seal(input) };
    let Ok(reader) = Reader::new(&file[..]) else { return };
    if let Ok(level) = reader.level() {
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

/// Kind, ticks and payload.
type Chunk = (u8, u8, Vec<u8>);

fn chunks(file: &[u8]) -> impl Iterator<Item = Chunk> {
    let mut rest = file.get(MAGIC.len() + size_of_val(&FORMAT_VERSION)..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (&[kind, ticks, length @ ..], after) = rest.split_first_chunk::<6>()?;
        let (payload, after) = after.split_at_checked(u32::from_le_bytes(length) as usize)?;
        rest = after.get(size_of::<u32>()..)?;
        Some((kind, ticks, payload.to_vec()))
    })
}

fn file_of(chunks: impl Iterator<Item = Chunk>) -> Vec<u8> {
    let mut file = [MAGIC, &FORMAT_VERSION.to_le_bytes()].concat();
    let mut checksum = 0_u32;
    for (kind, ticks, payload) in chunks {
        let chunk = [&[kind, ticks][..], &(payload.len() as u32).to_le_bytes(), &payload].concat();
        checksum = xxh3_64_with_seed(&chunk, checksum.into()) as u32;
        file.extend(chunk.into_iter().chain(checksum.to_le_bytes()));
    }
    file
}

/// A file from pieces, each a chunk's kind, its ticks and its plain CBOR.
fn seal(input: &[u8]) -> Vec<u8> {
    let mut predictor = Predictor::default();
    file_of(pieces(input).filter_map(|(kind, body)| {
        let (&ticks, cbor) = body.split_first()?;
        if kind == KEY {
            predictor = Predictor::default();
        }
        match kind {
            HEAD | CLOSE => Some((kind, ticks, zstd::bulk::compress(cbor, 1).unwrap())),
            // The packer takes only what a writer could give it.
            _ => Some((kind, ticks, predictor.pack(&well_formed(cbor)?))),
        }
    }))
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
    let mut predictor = Predictor::default();
    let open = |(kind, ticks, payload): Chunk| {
        if kind == KEY {
            predictor = Predictor::default();
        }
        let cbor = match kind {
            HEAD | CLOSE => zstd::decode_all(&payload[..]).ok(),
            _ => predictor.unpack(&payload),
        };
        piece(kind, &[vec![ticks], cbor.unwrap()].concat())
    };
    chunks(file).flat_map(open).collect()
}

fn record(mut demo: Demo) -> Vec<u8> {
    let mut fog = Fog::omniscient(&demo.sim, PICTURE_PERIOD);
    let sim = &demo.sim;
    let mut writer = Writer::new(RULES_VERSION, sim.seed(), None, sim.level(), fog.known(), fog.view(), sim.hash());
    for _ in 0..90 {
        let (order, sim) = (demo.step(), &demo.sim);
        let changes = fog.update(sim).changes.clone();
        writer.record(&[order], sim.events(), &changes, fog.known(), fog.view(), || sim.hash());
    }
    writer.close(demo.sim.hash())
}
