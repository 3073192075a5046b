//! Plays a replay's inputs again: to verify it, to see every tick of it, or to carry it over to today's rules.

use std::fmt;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use skulk_replay::{Clock, Divergence, Ending, Moment, Reader};
use skulk_room::game::{Recorder, agrees};
use skulk_shared::{Order, StateHash, Tick, Ticks};
use skulk_sim::{Fog, RULES_VERSION, Sim};

/// A sim at tick 0 of a replay's match.
pub fn opening(replay: &Reader<impl Read>) -> Result<Sim, skulk_replay::Error> {
    Ok(Sim::new(replay.level()?, replay.header().seed))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verified {
    pub length: Tick,
    pub hash: StateHash,
}

#[derive(Debug, thiserror::Error)]
pub enum Unverified {
    #[error(transparent)]
    Unreadable(#[from] skulk_replay::Error),
    #[error(
        "it was played under rules {0}, and these are rules {RULES_VERSION}; it can still be watched, and \
         `replay rebase` plays its inputs under today's rules"
    )]
    OtherRules(u32),
    #[error("{ending}; it is good up to tick {good} ({})", Clock(*.good))]
    Incomplete { ending: Ending, good: Tick },
    #[error("{0}")]
    Diverged(Box<Mismatch>),
}

/// The inputs do not give the match that was recorded.
#[derive(Debug)]
pub struct Mismatch {
    /// The last tick whose hash was right.
    pub good: Tick,
    /// The first tick whose hash or events were wrong.
    pub bad: Tick,
    /// The recording, against what its inputs give.
    pub divergence: Divergence,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { good, bad, divergence } = self;
        let (from, to) = (Clock(*good), Clock(*bad));
        write!(f, "its inputs give another match, between tick {good} ({from}) and tick {bad} ({to})")?;
        write!(f, "; as recorded, against as played now:")?;
        divergence.in_order().iter().try_for_each(|(what, difference)| write!(f, "\n  first {what}: {difference}"))
    }
}

/// Checks that a replay is whole, and that its inputs give its hash on every second and its events on every tick.
pub fn verify(path: &Path) -> Result<Verified, Unverified> {
    verify_from(|| File::open(path).map(BufReader::new))
}

/// The same for a replay kept elsewhere. It is opened again if it fails, to say where.
pub fn verify_from<R: Read>(open: impl Fn() -> std::io::Result<R>) -> Result<Verified, Unverified> {
    let open = || Reader::new(open()?);
    let mut replay = open()?.without_views();
    if replay.header().rules != RULES_VERSION {
        return Err(Unverified::OtherRules(replay.header().rules));
    }
    let mut sim = opening(&replay)?;
    let mut good = Tick::START;
    for moment in &mut replay {
        if moment.tick > Tick::START {
            sim.step(&moment.orders);
        }
        if !agrees(&sim, &moment) {
            // One second more, so that both replays have a view and a hash after the fault.
            let until = moment.tick + Ticks::SECOND;
            let again = rerecord(open()?, until)?;
            let before = |moment: &Moment| moment.tick < until;
            let divergence = Divergence::of(open()?.take_while(before), Reader::new(&again[..])?.take_while(before));
            return Err(Unverified::Diverged(Box::new(Mismatch { good, bad: moment.tick, divergence })));
        }
        if moment.hash.is_some() {
            good = moment.tick;
        }
    }
    match replay.finish() {
        Ending::Closed => Ok(Verified { length: good, hash: sim.hash() }),
        ending => Err(Unverified::Incomplete { ending, good }),
    }
}

/// A new replay, from the inputs of an old one up to a tick, under today's rules.
pub fn rerecord(old: Reader<impl Read>, until: Tick) -> Result<Vec<u8>, skulk_replay::Error> {
    let mut sim = opening(&old)?;
    let mut recorder = Recorder::new(&sim, old.header().started);
    // Rules 1 had one order for every early end, and `simulate` gave it only at its time limit.
    let stops_at_time_limit = old.header().rules == 1 && old.header().started.is_none();
    for mut moment in old.without_views().skip(1).take_while(|moment| moment.tick <= until) {
        for order in moment.orders.iter_mut().filter(|order| stops_at_time_limit && **order == Order::Stop) {
            *order = Order::TimeOut;
        }
        sim.step(&moment.orders);
        recorder.record(&moment.orders, &sim);
        if sim.outcome().is_some() {
            break;
        }
    }
    Ok(recorder.close(&sim))
}

/// A replay's moments with exact views as often as is wanted, for as long as the sim agrees with the recording.
/// Under other rules, or after that, they are as recorded.
pub struct CloseUp<R> {
    replay: Reader<R>,
    exact: Option<(Sim, Fog)>,
    diverged: Option<Tick>,
}

impl<R: Read> CloseUp<R> {
    pub fn new(replay: Reader<R>, period: Ticks) -> Self {
        let sim = (replay.header().rules == RULES_VERSION).then(|| opening(&replay).ok()).flatten();
        let exact = sim.map(|sim| (Fog::omniscient(&sim, period), sim)).map(|(world, sim)| (sim, world));
        Self { replay, exact, diverged: None }
    }

    pub fn is_exact(&self) -> bool {
        self.exact.is_some()
    }

    /// Where the sim stopped agreeing, if it has.
    pub fn diverged(&self) -> Option<Tick> {
        self.diverged
    }

    pub fn into_replay(self) -> Reader<R> {
        self.replay
    }
}

impl<R: Read> Iterator for CloseUp<R> {
    type Item = Moment;

    fn next(&mut self) -> Option<Moment> {
        let mut moment = self.replay.next()?;
        let Some((sim, world)) = &mut self.exact else { return Some(moment) };
        let mut changes = None;
        if moment.tick > Tick::START {
            sim.step(&moment.orders);
            changes = Some(world.update(sim).changes.clone());
        }
        if agrees(sim, &moment) {
            moment.changes = changes.unwrap_or(moment.changes);
            moment.view = (world.view().tick == moment.tick).then(|| world.view().clone());
        } else {
            self.exact = None;
            self.diverged = Some(moment.tick);
        }
        Some(moment)
    }
}

/// In a line or three, how a replay differs from its inputs played under today's rules.
pub fn what_changed(divergence: &Divergence) -> String {
    let event = |event: &serde_json::Value| if event.is_null() { "nothing".to_owned() } else { event.to_string() };
    match (&divergence.event, divergence.in_order().first()) {
        (Some(first), _) => {
            let tick = first.tick;
            let was = event(&first.a);
            let now = event(&first.b);
            format!("the first event to change is at tick {tick} ({})\n  was: {was}\n  now: {now}", Clock(tick))
        }
        (None, Some((what, difference))) => format!("no event changed, but the {what} did: {difference}"),
        (None, None) => "nothing changed".to_owned(),
    }
}
