//! A match goes on from its replay as if nothing had happened.

use std::fs;

use skulk_disk::Disk;
use skulk_host::storage::replay_file;
use skulk_replay::{Divergence, Ending, test_hooks};
use skulk_room::game::{Game, ResumeError};
use skulk_shared::{Seed, ThiefId, Tick};
use skulk_tools::{open_replay, rerun};

use crate::{busy_level, follow, read, record, rewrite, verify};

fn resumed_to_the_end(start: &[u8], whole: &[u8], from: Tick) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, start).unwrap();
    let (mut game, keep) = replay_file::resume(&Disk::native(), file.path()).unwrap();
    assert_eq!(fs::read(&file).unwrap(), start);
    assert_eq!((game.sim().tick(), game.crew()[&ThiefId(1)].as_str()), (from, "Player 1"));
    follow(&mut game, whole, Tick::NEVER);

    let finished = [&start[..keep as usize], &game.take_replay()].concat();
    assert_eq!(verify(&finished).unwrap(), verify(whole).unwrap());
    assert_eq!(Divergence::of(read(&finished), read(whole)), Divergence::default());
}

#[test]
fn after_a_crash_that_tore_a_chunk() {
    let whole = record(1, 8);
    let mut reader = read(&whole);
    reader.nth(240);
    let torn = reader.bookmark().offset as usize + 9;
    resumed_to_the_end(&whole[..torn], &whole, Tick(240));
    resumed_to_the_end(&[&whole[..torn], &[0; 4096]].concat(), &whole, Tick(240));
}

#[test]
fn after_a_clean_stop_on_or_between_views_and_seconds() {
    let whole = record(1, 8);
    for stop in [1, 59, 60, 61, 65, 66, 100].map(Tick) {
        let mut game = Game::recorded(busy_level(), Seed(1), None);
        follow(&mut game, &whole, stop);
        game.close();
        let stopped = game.take_replay();
        assert_eq!(verify(&stopped).unwrap().length, stop);
        resumed_to_the_end(&stopped, &whole, stop);
    }
}

#[test]
fn a_finished_or_false_match_is_refused() {
    let whole = record(1, 3);
    assert!(matches!(Game::resume(read(&whole)), Err(ResumeError::Finished)));
    let forged = rewrite(&whole, |moment| moment.orders.truncate(1));
    assert!(matches!(Game::resume(read(&forged)), Err(ResumeError::Diverged(Tick(1)))));
}

#[test]
fn an_older_format_is_never_written_to() {
    let relabelled = test_hooks::pack(1, &test_hooks::unpack(&record(1, 1)).1);
    assert!(matches!(Game::resume(read(&relabelled)), Err(ResumeError::OtherFormat(1))));
}

#[test]
fn a_replay_that_is_not_resumed_is_closed() {
    let whole = record(1, 8);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, &whole[..whole.len() - 200]).unwrap();
    assert_eq!(open_replay(file.path()).unwrap().skim(), Ending::Cut);
    replay_file::close(&Disk::native(), file.path()).unwrap();
    let closed = fs::read(&file).unwrap();
    assert!((60..480).contains(&rerun::verify(file.path()).unwrap().length.0));
    replay_file::close(&Disk::native(), file.path()).unwrap();
    assert_eq!(fs::read(&file).unwrap(), closed);
}

#[test]
fn no_flipped_bit_costs_a_stopped_replay_anything() {
    let mut game = Game::recorded(busy_level(), Seed(1), None);
    follow(&mut game, &record(1, 5), Tick(250));
    game.close();
    let stopped = game.take_replay();
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut reader = read(&stopped);
    let first_play = reader.bookmark().offset as usize;
    reader.skim();
    let closing_mark = reader.bookmark().offset as usize;

    for at in first_play..closing_mark {
        let mut damaged = stopped.clone();
        damaged[at] ^= 1 << (at % 8);
        fs::write(&file, &damaged).unwrap();
        assert!(
            matches!(replay_file::resume(&Disk::native(), file.path()), Err(replay_file::Error::Damaged)),
            "byte {at}"
        );
        assert!(
            matches!(replay_file::close(&Disk::native(), file.path()), Err(replay_file::Error::Damaged)),
            "byte {at}"
        );
        assert_eq!(fs::read(&file).unwrap(), damaged);
    }
}
