//! Checks that a replay tells the truth, by playing its inputs from the start.

use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use skulk_replay::{Checkpoint, Clock, Divergence, Ending, Moment, Reader, SavedGame};
use skulk_room::game::{CHECKPOINT_PERIOD, Resimulation, agrees};
use skulk_shared::{StateHash, Tick, Ticks};
use skulk_sim::{RULES_VERSION, Sim};

use super::record_known_part;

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
    #[error(
        "it was played under rules {0}, which are later than these, rules {RULES_VERSION}; it can still be watched, \
         but update Skulk to verify it"
    )]
    LaterRules(u32),
    /// It does not play as recorded, which proves nothing: what was skipped may have had a part in the match.
    #[error(
        "it holds something that this release does not know, and does not play as recorded without it; it can \
         still be watched, and a later release can verify it. Without what is unknown, {0}"
    )]
    LaterRelease(Box<Self>),
    #[error("{ending}; it is good up to tick {good} ({})", Clock(*.good))]
    Incomplete { ending: Ending, good: Tick },
    #[error("{0}")]
    Diverged(Box<Mismatch>),
    #[error("its checkpoint at tick {0} ({clock}) is damaged; `replay rebase` writes it anew", clock = Clock(*.0))]
    DamagedCheckpoint(Tick),
    #[error("its checkpoint at tick {tick} ({}) has another `{part}` than its inputs give", Clock(*.tick))]
    FalseCheckpoint { tick: Tick, part: &'static str },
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

/// Checks that a replay is whole, and that its inputs give its events, its hashes and its checkpoints.
pub fn verify(path: &Path) -> Result<Verified, Unverified> {
    verify_from(|| File::open(path).map(BufReader::new))
}

/// The same for a replay kept elsewhere. It is opened several times.
pub fn verify_from<R: Read>(open: impl Fn() -> io::Result<R>) -> Result<Verified, Unverified> {
    let open = || Reader::new(open()?);
    let mut replay = open()?.without_views();
    match replay.header().rules {
        RULES_VERSION => {}
        rules @ ..RULES_VERSION => return Err(Unverified::OtherRules(rules)),
        rules => return Err(Unverified::LaterRules(rules)),
    }
    let mut verifier = Verifier { good: Tick::START };
    let checkpoints = open()?.checkpoints().map_err(skulk_replay::Error::from)?;
    let fault = match verifier.play(&mut replay, &checkpoints) {
        Ok(hash) => {
            return match replay.finish() {
                Ending::Closed => Ok(Verified { length: verifier.good, hash }),
                ending => Err(Unverified::Incomplete { ending, good: verifier.good }),
            };
        }
        Err(Fault::Other(damage @ Unverified::DamagedCheckpoint(_))) => return Err(damage),
        Err(Fault::Other(fault)) => fault,
        Err(Fault::DivergedAt(bad)) => {
            // One second more, so that both replays have a view and a hash after the fault.
            let until = bad + Ticks::SECOND;
            let again = record_known_part(&mut open()?.without_views(), until, CHECKPOINT_PERIOD)?;
            let before = |moment: &Moment| moment.tick < until;
            let divergence = Divergence::of(open()?.take_while(before), Reader::new(&again[..])?.take_while(before));
            Unverified::Diverged(Box::new(Mismatch { good: verifier.good, bad, divergence }))
        }
    };
    Err(if replay.met_unknown() { Unverified::LaterRelease(fault.into()) } else { fault })
}

enum Fault {
    /// The events or the hash of this tick are not as recorded. Saying how takes another pass.
    DivergedAt(Tick),
    Other(Unverified),
}

struct Verifier {
    /// The last tick whose hash was right.
    good: Tick,
}

impl Verifier {
    /// Plays a replay's good part, and gives the last hash.
    fn play(&mut self, replay: &mut Reader<impl Read>, checkpoints: &[Checkpoint]) -> Result<StateHash, Fault> {
        let level = replay.level().map_err(|error| Fault::Other(error.into()))?;
        let mut resimulation = Resimulation::new(level, replay.header().seed);
        if let Some(start) = replay.next() {
            self.check(resimulation.sim(), &start)?;
        }
        for checkpoint in checkpoints {
            while resimulation.sim().tick() < checkpoint.tick() {
                // Skimming can find a checkpoint beyond a chunk that does not decode.
                let Some(moment) = replay.next() else { return Ok(resimulation.sim().hash()) };
                resimulation.step(&moment.orders);
                self.check(resimulation.sim(), &moment)?;
            }
            compare(checkpoint, &resimulation.save()).map_err(Fault::Other)?;
        }
        let mut sim = resimulation.into_sim();
        for moment in replay {
            sim.step(&moment.orders);
            self.check(&sim, &moment)?;
        }
        Ok(sim.hash())
    }

    fn check(&mut self, sim: &Sim, moment: &Moment) -> Result<(), Fault> {
        if !agrees(sim, moment) {
            return Err(Fault::DivergedAt(moment.tick));
        }
        if moment.hash.is_some() {
            self.good = moment.tick;
        }
        Ok(())
    }
}

fn compare(checkpoint: &Checkpoint, truth: &SavedGame) -> Result<(), Unverified> {
    let tick = checkpoint.tick();
    let SavedGame { sim, team, world, crew } = checkpoint.unpack().ok_or(Unverified::DamagedCheckpoint(tick))?;
    let parts = [
        ("sim", sim == truth.sim),
        ("team", team == truth.team),
        ("world", world == truth.world),
        ("crew", crew == truth.crew),
    ];
    match parts.into_iter().find(|(_, is_true)| !is_true) {
        Some((part, _)) => Err(Unverified::FalseCheckpoint { tick, part }),
        None => Ok(()),
    }
}
