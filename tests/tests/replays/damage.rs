//! A replay that is cut at any byte, or has any byte changed, gives its good part or a clear error.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use skulk_replay::{Ending, Error, Moment, Player, Reader};
use skulk_room::game::{Game, ResumeError};
use skulk_shared::Tick;
use skulk_tools::rerun::{Unrecordable, rerecord};

use crate::{read, record, verify};

/// How many moments it gives, each of which must be the original's.
fn good_part(broken: &[u8], whole: &[Moment], what: &str) -> usize {
    assert!(verify(broken).is_err(), "{what} passes verify");
    match Reader::new(broken) {
        Ok(mut reader) => {
            let moments: Vec<_> = reader.by_ref().collect();
            assert!(!moments.is_empty() && whole.starts_with(&moments), "{what} gives what was never recorded");
            assert_ne!(reader.finish(), Ending::Closed, "{what}");
            moments.len()
        }
        Err(error) => {
            assert!(
                matches!(error, Error::NotAReplay | Error::UnknownFormat(_) | Error::NoStart(_)),
                "{what}: {error}"
            );
            0
        }
    }
}

#[test]
fn cut_at_any_byte() {
    let replay = record(1, 3);
    let whole: Vec<_> = read(&replay).collect();
    let mut lengths: Vec<_> =
        (0..replay.len()).map(|at| good_part(&replay[..at], &whole, &format!("cut at {at}"))).collect();
    assert!(lengths.is_sorted());
    lengths.dedup();
    assert_eq!(lengths, [0, 1, 61, 121, 181]);
}

#[test]
fn with_any_byte_changed() {
    let replay = record(1, 3);
    let whole: Vec<_> = read(&replay).collect();
    for at in 0..replay.len() {
        let mut broken = replay.clone();
        broken[at] ^= 1 << (at % 8);
        let before = Reader::new(&replay[..at]).map_or(0, Iterator::count);
        assert_eq!(good_part(&broken, &whole, &format!("changed at {at}")), before, "changed at {at}");
    }
}

#[test]
fn with_a_second_missing_or_anything_after_the_end() {
    let replay = record(1, 3);
    let whole: Vec<_> = read(&replay).collect();
    let end_of = |tick: usize| {
        let mut reader = read(&replay);
        reader.nth(tick);
        reader.bookmark().offset as usize
    };
    assert_eq!(good_part(&[&replay[..end_of(60)], &replay[end_of(120)..]].concat(), &whole, "a gap"), 61);
    assert_eq!(good_part(&[&replay[..], b"\n"].concat(), &whole, "a trailing byte"), 181);
}

#[test]
fn a_cut_replay_can_be_watched() {
    let mut replay = record(1, 3);
    replay.truncate(replay.len() - 1);
    let mut player = Player::new(Cursor::new(replay)).unwrap();
    player.seek(Tick::NEVER);
    assert_eq!((player.summary().ending, player.views().0.tick), (Ending::Cut, Tick(180)));
}

/// A sound file on a disk that fails one read.
struct Hiccup<'a> {
    file: Cursor<&'a [u8]>,
    reads_before: Option<u32>,
}

impl Read for Hiccup<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.reads_before.take() {
            Some(0) => return Err(io::Error::other("input/output error")),
            reads => self.reads_before = reads.map(|reads| reads - 1),
        }
        self.file.read(buffer)
    }
}

impl Seek for Hiccup<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

#[test]
fn a_read_that_fails_is_neither_damage_nor_the_end_of_the_match() {
    let whole = record(1, 3);
    let mut reader = read(&whole);
    reader.find(|moment| moment.tick == Tick(120));
    let replay = &whole[..reader.bookmark().offset as usize];
    let mut failures = 0;
    for reads in 0.. {
        let mut file = Hiccup { file: Cursor::new(replay), reads_before: Some(reads) };
        match Reader::new(&mut file).map_err(ResumeError::from).and_then(Game::resume) {
            Err(ResumeError::Unreadable(Error::Io(_))) => failures += 1,
            resumed => {
                assert_eq!(resumed.unwrap().0.sim().tick(), Tick(120));
                assert!(file.reads_before.is_some(), "read {reads} failed unnoticed");
                break;
            }
        }
    }
    assert!(failures > 10);
}

#[test]
fn a_read_that_fails_gives_no_new_recording() {
    let replay = record(1, 3);
    for reads in 0.. {
        let mut file = Hiccup { file: Cursor::new(&replay), reads_before: Some(reads) };
        match Reader::new(&mut file).map_err(Unrecordable::from).and_then(|old| rerecord(old, Tick::NEVER)) {
            Err(Unrecordable::Unreadable(Error::Io(_))) => {}
            new => {
                assert!(file.reads_before.is_some(), "read {reads} failed unnoticed");
                assert_eq!(new.unwrap(), replay);
                break;
            }
        }
    }
}
