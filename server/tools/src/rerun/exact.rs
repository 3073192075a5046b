//! Every tick of a replay, exactly. The stored picture is rounded, and has one tick in six.

use std::io::{Read, Seek};

use skulk_replay::{Difference, Divergence, Moment, Reader};
use skulk_room::game::{Resimulation, agrees};
use skulk_shared::{Tick, Ticks};
use skulk_sim::{Fog, RULES_VERSION, Sim};

use super::opening;

/// A replay's moments with exact views as often as is wanted, for as long as the sim agrees with the recording.
/// Under other rules, or after that, they are as recorded.
pub struct ExactMoments<R> {
    replay: Reader<R>,
    exact: Option<(Sim, Fog)>,
    diverged: Option<Tick>,
}

impl<R: Read> ExactMoments<R> {
    pub fn new(replay: Reader<R>, period: Ticks) -> Self {
        let sim = if replay.header().rules == RULES_VERSION { opening(&replay).ok() } else { None };
        Self::with(replay, sim, period)
    }

    fn with(replay: Reader<R>, sim: Option<Sim>, period: Ticks) -> Self {
        let exact = sim.map(|sim| {
            let world = Fog::omniscient(&sim, period);
            (sim, world)
        });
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

impl<R: Read + Seek> ExactMoments<R> {
    /// Its first moment is of this tick, which it reaches from the last checkpoint before it. Gives none unless the
    /// sim agrees with the recording that far.
    pub fn starting_at(mut replay: Reader<R>, period: Ticks, start: Tick) -> Option<Self> {
        if replay.header().rules != RULES_VERSION {
            return None;
        }
        if start == Tick::START {
            return Some(Self::new(replay, period));
        }
        let before = start - Ticks::ONE;
        let mut sim = Resimulation::seek(&mut replay, before).ok()?.into_sim();
        while sim.tick() < before {
            let moment = replay.next()?;
            sim.step(&moment.orders);
            if !agrees(&sim, &moment) {
                return None;
            }
        }
        Some(Self::with(replay, Some(sim), period))
    }
}

impl<R: Read> Iterator for ExactMoments<R> {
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

/// The very tick at which two replays' pictures first differ, given how their stored tracks do. Gives none unless the
/// sim agrees with both.
pub fn exact_difference<R: Read + Seek>(a: Reader<R>, b: Reader<R>, stored: &Divergence) -> Option<Difference> {
    let signs = [&stored.picture, &stored.event, &stored.hash, &stored.input];
    let mut ticks = signs.into_iter().flatten().map(|sign| sign.tick);
    // The hashes agreed less than a second before the earliest sign.
    let start = ticks.clone().min()? - Ticks::SECOND;
    let end = ticks.next()? + Ticks::SECOND;
    let mut a = ExactMoments::starting_at(a, Ticks::ONE, start)?;
    let mut b = ExactMoments::starting_at(b, Ticks::ONE, start)?;
    let moments = (end - start).0 as usize;
    let exact = Divergence::of(a.by_ref().take(moments), b.by_ref().take(moments));
    exact.picture.filter(|_| a.is_exact() && b.is_exact())
}
