//! A match with no network, as fast as it will go: a level with bots, or a scenario with its script or inputs.

mod report;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use skulk_bot::{Bots, Script, Style};
use skulk_levels::{Basis, Checker, Scenario, ScriptStep};
use skulk_replay::Ending;
use skulk_room::game::Game;
use skulk_shared::{EndReason, Event, Level, Order, Outcome, Seed, StateHash, ThiefId, Tick, Ticks, limits};
use skulk_sim::Fog;

use self::report::{report, step_failure};
use crate::rerun::{Unrecordable, check_recordable};
use crate::{ReplayFile, open_replay};

const DEFAULT_SEED: Seed = Seed(1);
const DEFAULT_LENGTH: Ticks = Ticks::seconds(600);

/// What the command line may say, over what a scenario does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub seed: Option<Seed>,
    pub length: Option<Ticks>,
    /// By default one on a plain level, and none in a scenario.
    pub bots: Option<usize>,
    pub style: Style,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot play the inputs of {}: {cause}", path.display())]
    Inputs { path: PathBuf, cause: skulk_replay::Error },
    #[error("cannot record the inputs of {}: {cause}", path.display())]
    Unrecordable { path: PathBuf, cause: Unrecordable },
    #[error("a match has room for {most} thieves, and this one would have {0}", most = limits::THIEVES)]
    TooManyThieves(usize),
    #[error("bots cannot join a scenario that plays the inputs of a replay")]
    BotsAmongInputs,
    /// A part of the scenario could test nothing.
    #[error(transparent)]
    Scenario(#[from] skulk_levels::Error),
}

impl Error {
    fn inputs(path: &Path, cause: impl Into<skulk_replay::Error>) -> Self {
        Self::Inputs { path: path.to_owned(), cause: cause.into() }
    }
}

/// A match that is ready to be played, with any seed.
pub struct Simulation {
    scenario: Scenario,
    level: Arc<Level>,
    seed: Seed,
    length: Ticks,
    scripted: usize,
    bots: usize,
    style: Style,
    inputs_ending: Option<Ending>,
}

pub struct Played {
    pub seed: Seed,
    pub ticks: Tick,
    pub outcome: Outcome,
    pub reason: Option<EndReason>,
    pub score: u32,
    pub hash: StateHash,
    /// If a step or an expectation failed: which, and the events that did happen.
    pub failure: Option<String>,
    /// Empty unless it was asked for.
    pub replay: Vec<u8>,
}

impl Simulation {
    pub fn new(scenario: Scenario, options: Options) -> Result<Self, Error> {
        let (level, seed, length, inputs_ending) = match &scenario.basis {
            Basis::Level(level) => (Arc::new(level.clone()), DEFAULT_SEED, DEFAULT_LENGTH, None),
            Basis::Inputs(_) if options.bots.is_some_and(|bots| bots > 0) => return Err(Error::BotsAmongInputs),
            Basis::Inputs(path) => {
                let unusable = |cause| Error::inputs(path, cause);
                let mut replay = open_replay(path).map_err(unusable)?;
                let level = replay.level().map_err(unusable)?;
                let ending = replay.skim();
                replay.check_reads().map_err(|cause| Error::inputs(path, cause))?;
                // A stop is part of the hash, so a match that was decided is left to be decided again.
                let was_decided = replay.verdict().is_some_and(|verdict| verdict.outcome != Outcome::TimeUp);
                (
                    level,
                    replay.header().seed,
                    replay.bookmark().tick.elapsed() + Ticks(was_decided.into()),
                    Some(ending),
                )
            }
        };
        let is_plain = scenario.steps.is_empty() && scenario.expectations.is_empty() && inputs_ending.is_none();
        let bots = options.bots.unwrap_or(is_plain.into());
        // With no script and no bots, one thief stands on the spawn.
        let scripted = scenario.scripted_thieves().max(usize::from(!is_plain && bots == 0 && inputs_ending.is_none()));
        let thieves = scripted.saturating_add(bots);
        if thieves > limits::THIEVES {
            return Err(Error::TooManyThieves(thieves));
        }
        let seed = options.seed.or(scenario.seed).unwrap_or(seed);
        let own_length = scenario.length.unwrap_or(length);
        let length = options.length.unwrap_or(own_length);
        scenario.check(&level, length, own_length)?;
        Ok(Self { scenario, level, seed, length, scripted, bots, style: options.style, inputs_ending })
    }

    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// The seed that it is played with, unless another is given.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// How the replay that it takes its inputs from ends, if there is one.
    pub fn inputs_ending(&self) -> Option<Ending> {
        self.inputs_ending
    }

    /// Plays it to the end. `watch` is shown the game after each tick.
    pub fn play(&self, seed: Seed, record: bool, mut watch: impl FnMut(&Game)) -> Result<Played, Error> {
        let level = match self.scenario.unseeded {
            Some(unseeded) => unseeded.generate(seed)?.into(),
            None => self.level.clone(),
        };
        let mut game = if record { Game::recorded(level, seed, None) } else { Game::new(level, seed) };
        let mut sources = OrderSources::new(self, seed, record)?;
        let mut checker = Checker::new(&self.scenario.expectations);
        let is_judged = !self.scenario.expectations.is_empty() || !self.scenario.steps.is_empty();
        if is_judged {
            checker.meet_npcs(Fog::omniscient(game.sim(), Ticks::ONE).view());
        }
        let sees_all = checker.needs_views() || !sources.scripts.is_empty();
        let mut world = sees_all.then(|| Fog::omniscient(game.sim(), Ticks::ONE));
        let (mut orders, mut happened) = (Vec::new(), Vec::new());
        let mut inspection_began = false;

        let outcome = loop {
            sources.give(&mut orders, &game, world.as_ref());
            if game.sim().tick().elapsed() + Ticks::ONE >= self.length {
                // If a recording ends here too, its own order comes first, and so gives the reason.
                orders.push(Order::TimeOut);
            } else {
                // The scenario says how long to play, which may be past a recording's end.
                orders.retain(|order| order.end_reason().is_none());
            }
            game.step(&orders);
            orders.clear();

            let sim = game.sim();
            if let Some(world) = &mut world {
                world.update(sim);
                checker.view(world.view());
                sources.scripts.iter_mut().for_each(|(_, script)| script.observe(world.view(), sim.events()));
            }
            if is_judged {
                // An inspector who comes in for an inspection is in view from its second tick.
                if inspection_began {
                    checker.meet_npcs(Fog::omniscient(sim, Ticks::ONE).view());
                }
                inspection_began = sim.events().contains(&Event::InspectionStarted {});
                checker.events(sim.tick(), sim.events());
                happened.extend(sim.events().iter().map(|event| (sim.tick(), event.clone())));
            }
            watch(&game);
            if let Some(outcome) = sim.outcome() {
                break outcome;
            }
        };
        sources.check_recording(&self.scenario.basis, record)?;
        let ticks = game.sim().tick();
        let score = game.sim().score();
        let hash = game.sim().hash();
        let reason = game.sim().events().iter().find_map(|event| match event {
            Event::MatchEnded { reason, .. } => *reason,
            _ => None,
        });
        let mut failures = world.map(|world| sources.step_failures(&self.scenario.steps, &world)).unwrap_or_default();
        failures.extend(checker.failures());
        failures.extend(checker.untested(ticks));
        let failure = report(&failures, happened);
        Ok(Played { seed, ticks, outcome, reason, score, hash, failure, replay: game.take_replay() })
    }
}

/// The scripts, bots and recording that give the thieves their orders.
struct OrderSources {
    scripts: Vec<(ThiefId, Script)>,
    bots: Bots,
    bot_seats: Vec<ThiefId>,
    recording: Option<ReplayFile>,
}

impl OrderSources {
    fn new(simulation: &Simulation, seed: Seed, record: bool) -> Result<Self, Error> {
        let Simulation { scenario, scripted, bots, style, .. } = simulation;
        let mut seats = (0..).map(ThiefId);
        let scripted = seats.by_ref().take(*scripted);
        let steps: Vec<_> = scenario.steps.iter().map(|it| it.step).collect();
        let scripts = scripted.map(|thief| (thief, Script::new(thief, &steps))).collect();
        let bot_seats = seats.take(*bots).collect();
        let recording = match &scenario.basis {
            Basis::Level(_) => None,
            Basis::Inputs(path) => {
                let mut replay = open_replay(path).map_err(|cause| Error::inputs(path, cause))?;
                // Tick 0 has no orders.
                replay.next();
                // Parts of the picture are passed over with the views, and a new recording must know of them all.
                Some(if record { replay } else { replay.without_views() })
            }
        };
        Ok(Self { scripts, bots: Bots::new(*style, seed), bot_seats, recording })
    }

    /// At the end of the match, fails if a read of the inputs did, or if they are being recorded and may not be.
    fn check_recording(&mut self, basis: &Basis, record: bool) -> Result<(), Error> {
        let (Basis::Inputs(path), Some(replay)) = (basis, &mut self.recording) else { return Ok(()) };
        if record {
            check_recordable(replay).map_err(|cause| Error::Unrecordable { path: path.clone(), cause })
        } else {
            replay.check_reads().map_err(|cause| Error::inputs(path, cause))
        }
    }

    /// At the end of the match, each thief's first step that failed. Their later ones may only follow from it.
    fn step_failures(self, steps: &[ScriptStep], world: &Fog) -> Vec<skulk_levels::Error> {
        let first_failure = |(thief, script): (ThiefId, Script)| {
            let own_steps = steps.iter().filter(|it| it.step.thief == thief);
            let outcomes = script.finish(&world.known().map, world.view());
            own_steps.zip(outcomes).find_map(|(step, outcome)| step_failure(step, outcome))
        };
        self.scripts.into_iter().filter_map(first_failure).collect()
    }

    /// The orders for the next tick. A script sees the whole `world`, and a bot only what the team knows.
    fn give(&mut self, orders: &mut Vec<Order>, game: &Game, world: Option<&Fog>) {
        if let Some(moment) = self.recording.as_mut().and_then(Iterator::next) {
            orders.extend(moment.orders);
        }
        if game.sim().tick() == Tick::START {
            let scripted = self.scripts.iter().map(|(thief, _)| (*thief, format!("thief {thief}")));
            let bots = self.bot_seats.iter().zip(1..).map(|(thief, number)| (*thief, format!("Bot {number}")));
            orders.extend(scripted.chain(bots).map(|(thief, name)| Order::Join { thief, name }));
        }
        for (thief, script) in &mut self.scripts {
            orders.extend(world.map(|all| Order::Play { thief: *thief, input: script.input(all.known(), all.view()) }));
        }
        let team = game.team();
        orders.extend(self.bots.orders(self.bot_seats.iter().copied(), team.known(), team.view(), &team.news().events));
    }
}
