//! Decides what of a match goes to the disk, so that no player can fill it. Play itself is never refused.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use skulk_shared::{EndReason, Tick, Ticks};
use web_time::Instant;

use super::members::Members;
use super::{MatchId, Outbox, Record, Seating};
use crate::allowance::Allowance;
use crate::game::Game;

/// A match that is stopped or left before this is a false start.
const FALSE_START: Ticks = Ticks::seconds(10);
/// So many false starts from one address are recorded, and then one for each period.
const FALSE_STARTS: u64 = 10;
const FALSE_START_PERIOD: Duration = Duration::from_secs(60);
/// An address may record this much each day, for each connection that it may have.
const BYTES_A_DAY: u64 = 2 << 20;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// What a file takes on the disk, however little it holds.
const FILE_BYTES: u64 = 4 << 10;
/// The seating is written at most this often.
const SEATING_PERIOD: Duration = Duration::from_secs(1);

/// How much each address may record. All rooms share it, so a new room, key or connection gains nothing.
#[derive(Debug)]
pub struct RecordingQuota {
    false_starts: Allowance,
    bytes: Allowance,
}

impl RecordingQuota {
    /// `connections` is the most that one address may have.
    pub fn new(connections: usize) -> Self {
        Self {
            false_starts: Allowance::new(FALSE_STARTS, FALSE_START_PERIOD * FALSE_STARTS as u32),
            bytes: Allowance::new(BYTES_A_DAY.saturating_mul(connections as u64), DAY),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Nothing is written yet.
    New,
    /// Its leader has made too many false starts, so it is kept in memory until it is known not to be another.
    Held,
    Writing,
    /// The match goes on, and nothing more is written.
    OverQuota,
    /// The match has ended.
    Closed,
}

pub struct Recording {
    id: MatchId,
    state: State,
    /// A solo game has none.
    quota: Option<Arc<RecordingQuota>>,
    /// Bytes of the replay that are yet to be written.
    pending: Vec<u8>,
    /// When it was last updated.
    now: Instant,
    /// The addresses of the players, the leader's first. When all have gone, those who were there last.
    addresses: Vec<IpAddr>,
    /// It may yet turn out to be a false start, and has not been counted as one.
    may_be_false_start: bool,
    seating: Option<Seating>,
    written_seating: Option<(Instant, Seating)>,
    /// It stopped for want of allowance, and the room has yet to be told.
    ran_out: bool,
}

impl Recording {
    pub fn new(now: Instant, id: MatchId, quota: Option<Arc<RecordingQuota>>, members: &Members) -> Self {
        let addresses: Vec<_> = members.player_addresses().chain(members.last_departed()).collect();
        let leader = quota.as_ref().zip(addresses.first());
        let is_held = leader.is_some_and(|(quota, leader)| !quota.false_starts.has_any(now, *leader));
        Self {
            id,
            state: if is_held { State::Held } else { State::New },
            quota,
            pending: Vec::new(),
            now,
            addresses,
            may_be_false_start: true,
            seating: None,
            written_seating: None,
            ran_out: false,
        }
    }

    /// For a match whose replay is on the disk already.
    pub fn resumed(self) -> Self {
        Self { state: State::Writing, may_be_false_start: false, ..self }
    }

    /// Notes who is there, and how long the match has lasted.
    pub fn update(&mut self, now: Instant, tick: Tick, members: &Members) {
        self.now = now;
        if members.leader().is_none() {
            return self.count_false_start();
        }
        self.addresses.clear();
        self.addresses.extend(members.player_addresses());
        if tick.elapsed() >= FALSE_START {
            self.release();
        }
    }

    /// It is written by a later [`Self::save`], if it has changed.
    pub fn set_seating(&mut self, seating: Seating) {
        let is_written = self.written_seating.as_ref().is_some_and(|(_, written)| *written == seating);
        self.seating = (!is_written).then_some(seating);
    }

    /// Writes what the game has recorded since the last call.
    pub fn save(&mut self, game: &mut Game, outbox: &mut Outbox) {
        self.pending.extend(game.take_replay());
        if matches!(self.state, State::New | State::Writing) && !self.pending.is_empty() {
            if self.charge() {
                self.state = State::Writing;
                outbox.record(&self.id, Record::Append(std::mem::take(&mut self.pending)));
            } else {
                tracing::warn!(r#match = %self.id, addresses = ?self.addresses, "its players have recorded all that they may for now");
                self.ran_out = true;
                self.close(game, outbox);
                self.state = State::OverQuota;
                outbox.record(&self.id, Record::OverQuota);
            }
        }
        if self.written_seating.as_ref().is_none_or(|(then, _)| *then + SEATING_PERIOD <= self.now) {
            self.write_seating(outbox);
        }
    }

    /// The match has ended.
    pub fn finish(&mut self, reason: EndReason, game: &mut Game, outbox: &mut Outbox) {
        match reason {
            EndReason::Decided | EndReason::TimedOut => self.release(),
            EndReason::Stopped | EndReason::Abandoned => self.count_false_start(),
        }
        self.seating = None;
        self.save(game, outbox);
        self.close(game, outbox);
    }

    /// The server is stopping. The replay is closed, and the seating stays beside it for the next start.
    pub fn suspend(&mut self, game: &mut Game, outbox: &mut Outbox) {
        self.release();
        game.close();
        self.save(game, outbox);
        self.write_seating(outbox);
    }

    /// Whether it has stopped for want of allowance since the last call.
    pub fn take_ran_out(&mut self) -> bool {
        std::mem::take(&mut self.ran_out)
    }

    /// The match is no false start.
    fn release(&mut self) {
        self.may_be_false_start = false;
        if self.state == State::Held {
            self.state = State::New;
        }
    }

    fn count_false_start(&mut self) {
        if std::mem::take(&mut self.may_be_false_start)
            && let Some((quota, leader)) = self.quota.as_ref().zip(self.addresses.first())
        {
            quota.false_starts.spend(self.now, *leader, 1);
        }
    }

    /// Charges the pending bytes to the first address that has any allowance, and gives whether they may be written.
    fn charge(&self) -> bool {
        let Some(quota) = &self.quota else { return true };
        let bytes = self.pending.len() as u64 + if self.state == State::New { FILE_BYTES } else { 0 };
        let pays = |address: &IpAddr| address.is_loopback() || quota.bytes.spend(self.now, *address, bytes);
        self.addresses.is_empty() || self.addresses.iter().any(pays)
    }

    fn write_seating(&mut self, outbox: &mut Outbox) {
        if let Some(seating) = self.seating.take_if(|_| self.state == State::Writing) {
            self.written_seating = Some((self.now, seating.clone()));
            outbox.record(&self.id, Record::Seat(seating));
        }
    }

    /// A replay that has been begun gets its closing mark, and any other is dropped.
    fn close(&mut self, game: &mut Game, outbox: &mut Outbox) {
        game.close();
        let mut rest = std::mem::take(&mut self.pending);
        rest.extend(game.take_replay());
        let state = std::mem::replace(&mut self.state, State::Closed);
        if state == State::Writing && !rest.is_empty() {
            outbox.record(&self.id, Record::Append(rest));
        }
        if matches!(state, State::Writing | State::OverQuota) {
            outbox.record(&self.id, Record::Finish);
        }
    }
}
