//! Replay files: read, summed up, sought in, and played again by the sim.

#![no_main]

use std::io::{Cursor, Write};

use skulk_fuzz::{Demo, piece, pieces, sow};
use skulk_replay::{FORMAT_VERSION, PICTURE_PERIOD, Player, Reader, Writer};
use skulk_shared::Tick;
use skulk_sim::{Fog, RULES_VERSION, Sim};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const MAGIC: &[u8] = b"SKULK\r\n\x1a";
/// The one kind of chunk that does not start a zstd frame.
const PLAY: u8 = b'P';

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    Demo::on_each_built_in().map(record).flat_map(|file| {
        let opened = open_up(&file);
        assert!(Reader::new(&seal(&opened)[..]).unwrap().eq(Reader::new(&file[..]).unwrap()), "the framing changed");
        [opened, file]
    })
}

libfuzzer_sys::fuzz_target!(init: sow("replays", seeds()), |input: &[u8]| {
    let file = if input.starts_with(MAGIC) { input.to_vec() } else { seal(input) };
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

/// A file from pieces, each a chunk's kind, its ticks and its plain CBOR.
fn seal(input: &[u8]) -> Vec<u8> {
    let (mut file, mut checksum) = ([MAGIC, &FORMAT_VERSION.to_le_bytes()].concat(), 0_u32);
    for (kind, body) in pieces(input) {
        let Some((&ticks, cbor)) = body.split_first() else { continue };
        let payload = zstd::bulk::compress(cbor, 1).unwrap();
        let chunk = [&[kind, ticks][..], &(payload.len() as u32).to_le_bytes(), &payload].concat();
        checksum = xxh3_64_with_seed(&chunk, checksum.into()) as u32;
        file.extend(chunk.into_iter().chain(checksum.to_le_bytes()));
    }
    file
}

/// The reverse of [`seal`], for a sound file.
fn open_up(file: &[u8]) -> Vec<u8> {
    let fresh = || zstd::stream::write::Decoder::new(Vec::new()).unwrap();
    let (mut rest, mut unpacker, mut opened) = (&file[MAGIC.len() + size_of_val(&FORMAT_VERSION)..], fresh(), vec![]);
    while let Some((&[kind, ticks, length @ ..], after)) = rest.split_first_chunk::<6>() {
        let (payload, after) = after.split_at(u32::from_le_bytes(length) as usize);
        if kind != PLAY {
            unpacker = fresh();
        }
        unpacker.write_all(payload).and_then(|()| unpacker.flush()).unwrap();
        opened.extend(piece(kind, &[vec![ticks], std::mem::take(unpacker.get_mut())].concat()));
        rest = &after[size_of::<u32>()..];
    }
    opened
}

fn record(mut demo: Demo) -> Vec<u8> {
    let (mut fog, sim) = (Fog::lifted(&demo.sim, PICTURE_PERIOD), &demo.sim);
    let mut writer = Writer::new(RULES_VERSION, sim.seed(), None, sim.level(), fog.known(), fog.view(), sim.hash());
    for _ in 0..90 {
        let (order, sim) = (demo.step(), &demo.sim);
        let changes = fog.update(sim).changes.clone();
        writer.record(&[order], sim.events(), &changes, fog.known(), fog.view(), || sim.hash());
    }
    writer.close(demo.sim.hash())
}
