//! One match as it runs, in a room or under `simulate`: the sim, what the team knows of it, and its recording.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

use jiff::Timestamp;
use skulk_replay::{Moment, PICTURE_PERIOD, Reader, Writer};
use skulk_shared::{Level, Order, Seed, ThiefId, Tick, limits};
use skulk_sim::{Fog, News, RULES_VERSION, Sim};

/// It does no I/O while it runs: its owner takes the replay's bytes, and stores them.
pub struct Game {
    sim: Sim,
    team: Fog,
    crew: BTreeMap<ThiefId, String>,
    recorder: Option<Recorder>,
    /// The end of a replay that has been closed.
    tail: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum ResumeError {
    #[error(transparent)]
    Unreadable(#[from] skulk_replay::Error),
    #[error("it was played under rules {0}, and these are rules {RULES_VERSION}")]
    OtherRules(u32),
    #[error("it was played to its end")]
    Finished,
    #[error("its inputs give another match by tick {0}")]
    Diverged(Tick),
}

impl Game {
    /// A match that is not recorded.
    pub fn new(level: Arc<Level>, seed: Seed) -> Self {
        let sim = Sim::new(level, seed);
        Self { team: Fog::team(&sim), sim, crew: BTreeMap::new(), recorder: None, tail: Vec::new() }
    }

    pub fn recorded(level: Arc<Level>, seed: Seed, started: Option<Timestamp>) -> Self {
        let game = Self::new(level, seed);
        Self { recorder: Some(Recorder::new(&game.sim, started.map(Timestamp::as_second))), ..game }
    }

    /// Takes up an unfinished match from its replay, and takes as long as the match does to simulate.
    ///
    /// Gives how many bytes of the replay come before those that it will record: no torn chunk, and no closing mark.
    pub fn resume(mut replay: Reader<impl Read>) -> Result<(Self, u64), ResumeError> {
        if replay.header().rules != RULES_VERSION {
            return Err(ResumeError::OtherRules(replay.header().rules));
        }
        let mut game = Self::new(replay.level()?, replay.header().seed);
        // It follows from the start, so that changes which were waiting for the next view are not lost.
        let mut world = Fog::omniscient(&game.sim, PICTURE_PERIOD);
        replay = replay.without_views();
        for moment in replay.by_ref().skip(1) {
            game.step(&moment.orders);
            world.update(&game.sim);
            if !agrees(&game.sim, &moment) {
                return Err(ResumeError::Diverged(moment.tick));
            }
        }
        if game.sim.outcome().is_some() {
            return Err(ResumeError::Finished);
        }
        let writer = Writer::resume(replay.bookmark(), world.known(), world.view(), game.sim.hash());
        Ok((Self { recorder: Some(Recorder { world, writer }), ..game }, replay.bookmark().offset))
    }

    /// Plays one tick, and gives what the team learns from it. The replay closes itself when the match ends.
    pub fn step(&mut self, orders: &[Order]) -> &News {
        for order in orders {
            match order {
                Order::Join { thief, name } if thief.index() < limits::THIEVES => {
                    self.crew.entry(*thief).or_insert_with(|| name.clone());
                }
                Order::Leave { thief } => _ = self.crew.remove(thief),
                _ => {}
            }
        }
        self.sim.step(orders);
        if let Some(recorder) = &mut self.recorder {
            recorder.record(orders, &self.sim);
        }
        if self.sim.outcome().is_some() {
            self.close();
        }
        self.team.update(&self.sim)
    }

    pub fn sim(&self) -> &Sim {
        &self.sim
    }

    pub fn team(&self) -> &Fog {
        &self.team
    }

    /// The thieves on the map, and their players' names.
    pub fn crew(&self) -> &BTreeMap<ThiefId, String> {
        &self.crew
    }

    /// The whole chunks to append to the replay: its head at first, then one each second.
    pub fn take_replay(&mut self) -> Vec<u8> {
        self.recorder.as_mut().map_or_else(|| std::mem::take(&mut self.tail), |recorder| recorder.writer.take())
    }

    /// Makes the last part of a second ready to be taken, as before a pause.
    pub fn flush(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            recorder.writer.flush(self.sim.hash());
        }
    }

    /// Ends the replay with its closing mark, for a clean stop. The match can still be resumed from it.
    pub fn close(&mut self) {
        if let Some(recorder) = self.recorder.take() {
            self.tail = recorder.close(&self.sim);
        }
    }
}

/// Whether a sim that has just been given a moment's orders did what was recorded.
pub fn agrees(sim: &Sim, moment: &Moment) -> bool {
    sim.tick() == moment.tick && sim.events() == moment.events && moment.hash.is_none_or(|hash| hash == sim.hash())
}

/// Writes both tracks of a sim.
pub struct Recorder {
    world: Fog,
    writer: Writer,
}

impl Recorder {
    pub fn new(sim: &Sim, started: Option<i64>) -> Self {
        let world = Fog::omniscient(sim, PICTURE_PERIOD);
        let level = sim.level();
        let known = world.known();
        let view = world.view();
        Self { writer: Writer::new(RULES_VERSION, sim.seed(), started, level, known, view, sim.hash()), world }
    }

    /// After the step that took these orders.
    pub fn record(&mut self, orders: &[Order], sim: &Sim) {
        let changes = self.world.update(sim).changes.clone();
        self.writer.record(orders, sim.events(), &changes, self.world.known(), self.world.view(), || sim.hash());
    }

    pub fn close(self, sim: &Sim) -> Vec<u8> {
        self.writer.close(sim.hash())
    }
}
