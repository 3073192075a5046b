//! One match as it runs, in a room or under `simulate`: the sim, what the team knows of it, and its recording.

use std::collections::BTreeMap;
use std::io::{Read, Seek};
use std::sync::Arc;

use jiff::Timestamp;
use skulk_replay::{Checkpoint, FORMAT_VERSION, Header, Moment, PICTURE_PERIOD, Reader, SavedGame, Writer};
use skulk_shared::{Level, Order, Seed, ThiefId, Tick, Ticks, limits};
use skulk_sim::{Fog, News, RULES_VERSION, Sim};

/// A replay has a checkpoint this often. One is as large as some 20 seconds of play, so they add about 3% to a long match.
pub const CHECKPOINT_PERIOD: Ticks = Ticks::seconds(10 * 60);
/// How many checkpoints a seek tries before it starts from tick 0. Each may be costly to unpack.
const CHECKPOINTS_TRIED: usize = 4;

/// It does no I/O while it runs: its owner takes the replay's bytes, and stores them.
pub struct Game {
    sim: Sim,
    team: Fog,
    crew: BTreeMap<ThiefId, String>,
    recorder: Option<Recorder>,
    checkpoint_period: Ticks,
    /// The end of a replay that has been closed.
    tail: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum ResumeError {
    #[error(transparent)]
    Unreadable(#[from] skulk_replay::Error),
    #[error("it was played under rules {0}, and these are rules {RULES_VERSION}")]
    OtherRules(u32),
    #[error("it is in format {0}, and only format {FORMAT_VERSION} is written")]
    OtherFormat(u16),
    #[error("it was played to its end")]
    Finished,
    #[error("its inputs give another match by tick {0}")]
    Diverged(Tick),
}

impl Game {
    /// A match that is not recorded.
    pub fn new(level: Arc<Level>, seed: Seed) -> Self {
        let sim = Sim::new(level, seed);
        let team = Fog::team(&sim);
        Self::unrecorded(sim, team, BTreeMap::new())
    }

    fn unrecorded(sim: Sim, team: Fog, crew: BTreeMap<ThiefId, String>) -> Self {
        Self { sim, team, crew, recorder: None, checkpoint_period: CHECKPOINT_PERIOD, tail: Vec::new() }
    }

    pub fn recorded(level: Arc<Level>, seed: Seed, started: Option<Timestamp>) -> Self {
        let game = Self::new(level, seed);
        Self { recorder: Some(Recorder::new(&game.sim, started.map(Timestamp::as_second))), ..game }
    }

    /// A match with the level, seed and start time of a replay, to be played and recorded anew.
    pub fn recorded_like(replay: &Reader<impl Read>) -> Result<Self, skulk_replay::Error> {
        let game = Self::new(replay.level()?, replay.header().seed);
        Ok(Self { recorder: Some(Recorder::new(&game.sim, replay.header().started)), ..game })
    }

    /// Records a checkpoint this often, in place of [`CHECKPOINT_PERIOD`]. It is rounded up to a whole second.
    pub fn with_checkpoint_period(self, period: Ticks) -> Self {
        Self { checkpoint_period: Ticks(period.0.max(1).next_multiple_of(Ticks::SECOND.0)), ..self }
    }

    /// Takes up an unfinished match from its replay. It plays the inputs since the last usable checkpoint.
    ///
    /// Gives how many bytes of the replay come before those that it will record: no torn chunk, and no closing mark.
    pub fn resume(replay: Reader<impl Read + Seek>) -> Result<(Self, u64), ResumeError> {
        let Header { rules, format, .. } = *replay.header();
        if rules != RULES_VERSION {
            return Err(ResumeError::OtherRules(rules));
        }
        if format != FORMAT_VERSION {
            return Err(ResumeError::OtherFormat(format));
        }
        let mut replay = replay.without_views();
        let mut resimulation = Resimulation::seek(&mut replay, Tick::NEVER)?;
        for moment in &mut replay {
            resimulation.step(&moment.orders);
            if !agrees(resimulation.sim(), &moment) {
                return Err(ResumeError::Diverged(moment.tick));
            }
        }
        replay.check_reads().map_err(skulk_replay::Error::from)?;
        let Resimulation { game, world } = resimulation;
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
        self.team.update(&self.sim);
        if let Some(recorder) = &mut self.recorder {
            recorder.record(orders, &self.sim);
        }
        if self.sim.outcome().is_some() {
            self.close();
        } else if self.sim.tick().every(self.checkpoint_period) {
            self.record_checkpoint();
        }
        self.team.news()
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

    fn record_checkpoint(&mut self) {
        let saved = self.recorder.as_ref().map(|recorder| self.save(&recorder.world));
        if let Some((Recorder { world, writer }, saved)) = self.recorder.as_mut().zip(saved) {
            writer.checkpoint(&saved, world.known(), world.view(), self.sim.hash());
        }
    }

    /// `world` is the fog that the picture is recorded through.
    fn save(&self, world: &Fog) -> SavedGame {
        SavedGame { sim: self.sim.save(), team: self.team.save(), world: world.save(), crew: self.crew.clone() }
    }
}

/// A recorded match as it is played again, with all the state that a checkpoint holds.
pub struct Resimulation {
    game: Game,
    /// The picture's fog. It holds the changes that wait for the next view, which a resumed replay must not lose.
    world: Fog,
}

impl Resimulation {
    /// At tick 0.
    pub fn new(level: Arc<Level>, seed: Seed) -> Self {
        let game = Game::new(level, seed);
        Self { world: Fog::omniscient(&game.sim, PICTURE_PERIOD), game }
    }

    /// At a replay's last usable checkpoint that is no later than `latest`, or else at tick 0. The replay must be from
    /// today's rules. Its next moment is then the one to play next.
    pub fn seek(replay: &mut Reader<impl Read + Seek>, latest: Tick) -> Result<Self, skulk_replay::Error> {
        let level = replay.level()?;
        let seed = replay.header().seed;
        let checkpoints = replay.checkpoints()?;
        // A checkpoint has no events, and bots act on those of the last tick. So that tick is always played.
        let latest = latest.min(replay.bookmark().tick - Ticks::ONE);
        let candidates = checkpoints.iter().rev().filter(|checkpoint| checkpoint.tick() <= latest);
        for checkpoint in candidates.take(CHECKPOINTS_TRIED) {
            let Some(restored) = Self::restore(level.clone(), seed, checkpoint) else { continue };
            replay.go_to_checkpoint(checkpoint)?;
            if replay.next().is_some_and(|key| agrees(restored.sim(), &key)) {
                return Ok(restored);
            }
        }
        replay.rewind()?;
        replay.next();
        Ok(Self::new(level, seed))
    }

    fn restore(level: Arc<Level>, seed: Seed, checkpoint: &Checkpoint) -> Option<Self> {
        let SavedGame { sim, team, world, crew } = checkpoint.unpack()?;
        let sim = Sim::restore(level, seed, &sim).ok()?;
        let team = Fog::restore(&sim, &team).ok().filter(Fog::is_team)?;
        let world = Fog::restore(&sim, &world).ok().filter(|fog| fog.is_omniscient_with(PICTURE_PERIOD))?;
        Some(Self { game: Game::unrecorded(sim, team, crew), world })
    }

    pub fn step(&mut self, orders: &[Order]) {
        self.game.step(orders);
        self.world.update(&self.game.sim);
    }

    pub fn sim(&self) -> &Sim {
        &self.game.sim
    }

    /// What a checkpoint of this tick must hold.
    pub fn save(&self) -> SavedGame {
        self.game.save(&self.world)
    }

    /// Drops the fogs, for a caller who goes on with the sim alone, which is quicker.
    pub fn into_sim(self) -> Sim {
        self.game.sim
    }
}

/// Whether a sim that has just been given a moment's orders did what was recorded.
pub fn agrees(sim: &Sim, moment: &Moment) -> bool {
    sim.tick() == moment.tick && sim.events() == moment.events && moment.hash.is_none_or(|hash| hash == sim.hash())
}

/// Writes both tracks of a sim. A [`Game`] adds the checkpoints.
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
        let Self { world, writer } = self;
        world.update(sim);
        writer.record(orders, sim.events(), &world.news().changes, world.known(), world.view(), || sim.hash());
    }

    pub fn close(self, sim: &Sim) -> Vec<u8> {
        self.writer.close(sim.hash())
    }
}
