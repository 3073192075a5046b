//! No more than 2 s of a match is lost, unless the disk lost it. A match that is cut off is resumed.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use skulk_replay::{Ending, Reader};
use skulk_room::{MatchId, Room};
use skulk_shared::{Tick, Ticks};
use skulk_tools::rerun::{Unverified, verify_from};

use super::{good_end, match_of, places_of, replays_of};
use crate::disk::Files;
use crate::violation::{Checked, Kind, ensure};

const MOST_LOST: Ticks = Ticks::seconds(2);
/// By then the end of a match has been synced.
const SYNC_TIME: Duration = Duration::from_millis(100);

/// A match, as its room has it now.
pub struct Sighting {
    pub id: MatchId,
    pub tick: Tick,
    pub is_over: bool,
}

impl Sighting {
    pub fn of(room: &Room) -> Option<Self> {
        let (id, game) = room.game()?;
        Some(Self { id: id.clone(), tick: game.sim().tick(), is_over: game.sim().outcome().is_some() })
    }

    /// How far behind the match its replay is.
    pub fn unwritten(&self, files: &Files) -> Ticks {
        Ticks(self.tick.0.saturating_sub(stored_until(files, &self.id).unwrap_or_default().0))
    }
}

#[derive(Default)]
pub struct MatchAudit(BTreeMap<MatchId, Account>);

#[derive(Default)]
struct Account {
    state: MatchState,
    /// The tick at which it was last seen.
    reached: Tick,
    /// Its replay must hold this tick.
    owed: Tick,
    /// Not even a power cut may take any of that.
    is_synced: bool,
    /// The disk has damaged its replay.
    is_excused: bool,
    /// The disk has damaged its seating, or the end of its replay.
    is_unresumable: bool,
    /// Its replay may be deleted, once nothing more will be played.
    has_expired: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum MatchState {
    #[default]
    Playing,
    Ended(Instant),
    /// Its process is gone, and the next must resume it.
    Suspended,
    /// The same, but the disk hinders it. It may be left for a later start, unless its room has moved on by then.
    Hindered,
    /// Nothing more is expected of it.
    Stored,
}

impl MatchAudit {
    /// Gives how many matches have been resumed since the last call. The server owes more only while the disk is sound.
    pub fn observe(&mut self, now: Instant, sightings: &[Sighting], is_disk_sound: bool) -> Checked<u64> {
        let mut resumed = 0;
        for Sighting { id, tick, is_over } in sightings {
            let account = self.0.entry(id.clone()).or_default();
            ensure!(LostPlay, *tick >= account.owed || account.is_excused, "{id} went back to tick {tick}");
            resumed += u64::from(matches!(account.state, MatchState::Suspended | MatchState::Hindered));
            account.reached = *tick;
            if !is_over || !matches!(account.state, MatchState::Ended(_)) {
                account.state = MatchState::Playing;
            }
            if !is_over {
                account.is_synced = false;
            }
        }
        for (id, account) in &mut self.0 {
            let is_on = sightings.iter().any(|sighting| sighting.id == *id && !sighting.is_over);
            match account.state {
                MatchState::Playing if !is_on => account.state = MatchState::Ended(now),
                MatchState::Playing if is_disk_sound => account.owe_all_but_the_last(account.reached),
                MatchState::Ended(then) if is_disk_sound && now >= then + SYNC_TIME => account.owe_all(),
                _ => {}
            }
        }
        Ok(resumed)
    }

    /// For the rooms of a process that has just died.
    pub fn observe_dying(&mut self, sightings: &[Sighting], is_disk_sound: bool) {
        for sighting in sightings.iter().filter(|_| is_disk_sound) {
            self.0.entry(sighting.id.clone()).or_default().owe_all_but_the_last(sighting.tick);
        }
    }

    /// The process has ended. If it was asked to, and the disk is sound, it has lost nothing.
    pub fn end_process(&mut self, was_stopped: bool, is_disk_sound: bool) {
        for account in self.0.values_mut() {
            if was_stopped && is_disk_sound && matches!(account.state, MatchState::Playing | MatchState::Ended(_)) {
                account.owe_all();
            }
            account.state = match account.state {
                MatchState::Playing | MatchState::Suspended if account.owed > Tick::START => {
                    if is_disk_sound {
                        MatchState::Suspended
                    } else {
                        MatchState::Hindered
                    }
                }
                MatchState::Hindered => MatchState::Hindered,
                _ => MatchState::Stored,
            };
        }
    }

    pub fn check(&self, files: &Files) -> Checked {
        for (id, Account { owed, state, has_expired, .. }) in self.0.iter().filter(|(_, account)| !account.is_excused) {
            let may_be_deleted = *has_expired && *state != MatchState::Playing && !self.awaits_resume(id, files);
            if may_be_deleted && replays_of(files, id).next().is_none() {
                continue;
            }
            let stored = stored_until(files, id).unwrap_or_default();
            ensure!(LostPlay, stored >= *owed, "{id} is stored up to tick {stored}, and not {owed}");
        }
        Ok(())
    }

    /// After a power cut.
    pub fn excuse_unsynced(&mut self, files: &Files) {
        for (id, account) in &mut self.0 {
            account.is_unresumable |= replays_of(files, id).all(|replay| good_end(replay).is_none());
            if !account.is_synced {
                account.owed = account.owed.min(stored_until(files, id).unwrap_or_default());
            }
        }
    }

    pub fn excuse(&mut self, id: &MatchId) {
        self.stored(id).is_excused = true;
    }

    /// The disk has changed its seating.
    pub fn excuse_resuming(&mut self, id: &MatchId) {
        self.stored(id).is_unresumable = true;
    }

    pub fn expire(&mut self, id: &MatchId, files: &Files) {
        // Once its replay is gone, nobody could tell that it had ended.
        if !self.awaits_resume(id, files) {
            self.stored(id).state = MatchState::Stored;
        }
        self.stored(id).has_expired = true;
    }

    /// A match may have reached the disk between two looks at the rooms.
    fn stored(&mut self, id: &MatchId) -> &mut Account {
        self.0.entry(id.clone()).or_insert(Account { state: MatchState::Stored, ..Account::default() })
    }

    /// The disk has begun to fail.
    pub fn hinder_resuming(&mut self) {
        for account in self.0.values_mut().filter(|account| account.state == MatchState::Suspended) {
            account.state = MatchState::Hindered;
        }
    }

    /// A restart cut it off, and it has been neither seen since nor played to its end.
    pub fn awaits_resume(&self, id: &MatchId, files: &Files) -> bool {
        let has_verdict = |mut replay: Reader<_>| {
            replay.finish();
            replay.verdict().is_some()
        };
        let is_newest =
            self.0.keys().cloned().chain(files.keys().filter_map(|path| match_of(path))).all(|other| other <= *id);
        let is_awaited = |state| state == MatchState::Suspended || state == MatchState::Hindered && is_newest;
        self.0
            .get(id)
            .is_some_and(|account| is_awaited(account.state) && !account.is_excused && !account.is_unresumable)
            && !replays_of(files, id).filter_map(|bytes| Reader::new(bytes).ok()).any(has_verdict)
    }

    pub fn is_excused(&self, id: &MatchId) -> bool {
        self.0.get(id).is_some_and(|account| account.is_excused)
    }

    /// For a server that has had time to resume.
    pub fn check_resumed(&self, files: &Files) -> Checked {
        for (id, account) in &self.0 {
            let has_seating = places_of(format!("{id}.seats")).iter().any(|path| files.contains_key(path));
            let is_kept = account.state == MatchState::Hindered && has_seating;
            ensure!(LostPlay, is_kept || !self.awaits_resume(id, files), "{id} was not resumed");
        }
        Ok(())
    }

    /// However often it was resumed, each replay's inputs give the match that it shows.
    pub fn verify(&self, files: &Files) -> Checked {
        for id in self.0.keys() {
            for bytes in replays_of(files, id) {
                if let Err(error @ (Unverified::Diverged(_) | Unverified::FalseCheckpoint { .. })) =
                    verify_from(|| Ok(bytes))
                {
                    return Err(Kind::LostPlay.because(format_args!("{id}: {error}")));
                }
            }
        }
        Ok(())
    }

    /// For what a player was sent: the length of the match's id, the id, and the file.
    pub fn check_download(&self, download: &[u8]) -> Checked {
        let (id, file) = download[1..].split_at(download[0].into());
        let id = MatchId(String::from_utf8_lossy(id).into_owned());
        let is_whole = Reader::new(file).is_ok_and(|mut replay| replay.skim() == Ending::Closed);
        ensure!(LostPlay, is_whole || self.is_excused(&id), "a player was sent part of {id} as the whole");
        Ok(())
    }
}

impl Account {
    fn owe_all_but_the_last(&mut self, reached: Tick) {
        self.owed = self.owed.max(Tick(reached.0.saturating_sub(MOST_LOST.0)));
    }

    fn owe_all(&mut self) {
        self.owed = self.reached;
        self.is_synced = true;
    }
}

fn stored_until(files: &Files, id: &MatchId) -> Option<Tick> {
    let good_part = |replay| {
        let mut reader = Reader::new(replay).ok()?;
        reader.skim();
        Some(reader.bookmark().tick)
    };
    replays_of(files, id).filter_map(good_part).max()
}
