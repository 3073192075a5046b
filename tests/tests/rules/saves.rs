//! A match that is saved and restored goes on as if it never had been, and damaged saves do no harm.

use std::io::Read;

use rayon::prelude::*;
use skulk_levels::Scenario;
use skulk_replay::Reader;
use skulk_shared::{Angle, Event, Gait, Input, Order, Rng, Seed, Species, StateHash, Terrain, ThiefId, Ticks};
use skulk_sim::{Fog, RestoreError, Sim};
use skulk_tools::rerun;
use skulk_tools::simulation::{Options, Simulation};

use crate::chaos::{self, Mashers, over_seeds};
use crate::crowds;

/// A sim with both its fogs.
pub struct Match {
    pub sim: Sim,
    pub team: Fog,
    pub world: Fog,
}

impl Match {
    pub fn new(sim: Sim) -> Self {
        Self { team: Fog::team(&sim), world: Fog::omniscient(&sim, Ticks(6)), sim }
    }

    pub fn step(&mut self, orders: &[Order]) {
        self.sim.step(orders);
        self.team.update(&self.sim);
        self.world.update(&self.sim);
    }

    fn restored(&self) -> Self {
        let sim = Sim::restore(self.sim.level().clone(), self.sim.seed(), &self.sim.save()).unwrap();
        let team = Fog::restore(&sim, &self.team.save()).unwrap();
        let world = Fog::restore(&sim, &self.world.save()).unwrap();
        Self { sim, team, world }
    }

    fn fogs(&self) -> [&Fog; 2] {
        [&self.team, &self.world]
    }
}

/// A match, and a copy that is often replaced by its own save, so that its caches are cold where the first's are warm.
pub struct Twins {
    name: String,
    pub original: Match,
    copy: Match,
    restores: usize,
}

impl Twins {
    pub fn new(name: impl ToString, sim: Sim) -> Self {
        let original = Match::new(sim);
        Self { name: name.to_string(), copy: original.restored(), original, restores: 0 }
    }

    /// Does the same to both sims.
    pub fn change_both(&mut self, change: impl Fn(&mut Sim)) {
        change(&mut self.original.sim);
        change(&mut self.copy.sim);
    }

    pub fn step(&mut self, orders: &[Order]) {
        self.original.step(orders);
        self.copy.step(orders);
        let Self { name, original, copy, .. } = self;
        let tick = original.sim.tick();
        assert_eq!(original.sim.events(), copy.sim.events(), "{name}, tick {tick}");
        assert_eq!(original.sim.hash(), copy.sim.hash(), "{name}, tick {tick}");
        for (original, copy) in original.fogs().into_iter().zip(copy.fogs()) {
            assert_eq!(original.news(), copy.news(), "{name}, tick {tick}");
            assert_eq!(original.view(), copy.view(), "{name}, tick {tick}");
        }
    }

    pub fn restore_copy(&mut self) {
        self.copy = self.copy.restored();
        self.restores += 1;
        let Self { name, original, copy, .. } = self;
        let tick = original.sim.tick();
        assert_eq!((tick, original.sim.outcome()), (copy.sim.tick(), copy.sim.outcome()), "{name}");
        for (original, copy) in original.fogs().into_iter().zip(copy.fogs()) {
            assert_eq!(original.view(), copy.view(), "{name}, tick {tick}");
            assert_eq!(original.known().whole(), copy.known().whole(), "{name}, tick {tick}");
            assert!(original.save() == copy.save(), "{name}, tick {tick}: a fog saves as other bytes");
        }
    }

    /// Plays a tick. The copy is then restored at random, and always after a rare event, which leaves rare states.
    pub fn step_and_perhaps_restore(&mut self, orders: &[Order], rng: &mut Rng) {
        self.step(orders);
        let is_common = |event: &Event| {
            use Event::*;
            matches!(event, Noise { .. } | Heard { .. } | Sensed { .. } | StateChanged { .. } | RouteChosen { .. })
        };
        if rng.below(100) == 0 || !self.original.sim.events().iter().all(is_common) {
            self.restore_copy();
        }
    }
}

/// Plays a replay's inputs, and gives how often the match was restored.
fn play_with_restores(name: impl ToString, replay: Reader<impl Read>) -> usize {
    let mut twins = Twins::new(name, rerun::opening(&replay).unwrap());
    let mut rng = Rng::new(twins.original.sim.seed(), "restores", 0);
    for moment in replay.without_views().skip(1) {
        twins.step_and_perhaps_restore(&moment.orders, &mut rng);
    }
    twins.restores
}

#[test]
fn every_recorded_match_goes_on_the_same_from_a_save() {
    let files = skulk_tests::replay_files();
    let restores: usize =
        files.par_iter().map(|path| play_with_restores(path.display(), skulk_tools::open_replay(path).unwrap())).sum();
    assert!(restores > 1000, "only {restores} restores");
}

#[test]
fn every_scenario_goes_on_the_same_from_a_save() {
    let files = skulk_tests::scenario_files();
    let restores = files.par_iter().map(|path| {
        let simulation = Simulation::new(Scenario::read(path).unwrap(), Options::default()).unwrap();
        let replay = simulation.play(simulation.seed(), true, |_| ()).unwrap().replay;
        play_with_restores(path.display(), Reader::new(&replay[..]).unwrap())
    });
    let restores: usize = restores.sum();
    assert!(restores > 1000, "only {restores} restores");
}

#[test]
fn a_random_match_goes_on_the_same_from_a_save() {
    let restores = over_seeds(10, |seed| {
        let mut twins = Twins::new(format_args!("seed {seed}"), Sim::new(chaos::level(seed), seed));
        let mut mashers = Mashers::new(seed);
        let mut rng = Rng::new(seed, "restores", 0);
        for _ in 0..Ticks::seconds(20).0 {
            twins.step_and_perhaps_restore(&mashers.orders(), &mut rng);
        }
        twins.restores
    });
    assert!(restores > 300, "only {restores} restores");
}

/// A level with every sort of NPC, a visiting inspector, and each thing that a thief can work or break.
const EVERYTHING: &str = "
    goal = 'coverup'
    map = '''
    ######################
    #P.H.%..g..*..+....X.#
    #P.k.=..c..q..L......#
    #P*e.+..h..r..%......#
    #....L..a..s..:......#
    ######################
    '''
    rules = { health = 50, bolts = 99, head_start = 2, ambient_light = 0.5 }
    npc = [{ kind = 'construct', at = [18, 3], body = 'WwW' }]";

/// [`EVERYTHING`], after so many seconds of random keys.
fn mashed(seed: u64, seconds: u32) -> (Match, Mashers) {
    let mut game = Match::new(skulk_tests::sim(EVERYTHING, seed));
    let mut mashers = Mashers::new(Seed(seed));
    (0..Ticks::seconds(seconds).0).for_each(|_| game.step(&mashers.orders()));
    (game, mashers)
}

#[test]
fn a_match_that_is_restored_after_every_tick_goes_on_the_same() {
    let mut twins = Twins::new("every tick", skulk_tests::sim(EVERYTHING, 1));
    let mut mashers = Mashers::new(Seed(1));
    for _ in 0..Ticks::seconds(15).0 {
        twins.step(&mashers.orders());
        twins.restore_copy();
    }
    assert_eq!(twins.original.world.known().npcs.len(), 7, "the inspector has come");
}

/// So many chase one thief that they must take turns to find paths, and whose turn it is has to be in the save.
#[test]
fn a_crowd_that_spends_its_budgets_goes_on_the_same_from_a_save() {
    let level = crowds::hall(Terrain::Glass, Species::Guard, 600, crowds::all_seeing);
    let mut twins = Twins::new("crowd", Sim::new(level.into(), Seed(1)));
    let thief = ThiefId(0);
    twins.step(&[Order::Join { thief, name: String::new() }]);
    for tick in 0..Ticks::seconds(3).0 {
        let input = Input { heading: Some(Angle::degrees(tick as i32 * 6)), gait: Gait::Sneak, ..Input::default() };
        twins.step(&[Order::Play { thief, input }]);
        if tick % 7 == 0 {
            twins.restore_copy();
        }
    }
}

/// If this fails and no rule has changed, the encoding has. Either needs a new `RULES_VERSION`.
#[test]
fn the_hash_is_as_it_was() {
    assert_eq!(mashed(1, 10).0.sim.hash(), StateHash(0xec6a_074e_2a11_451d));
}

#[test]
fn a_save_is_refused_if_it_is_cut_short_or_runs_on() {
    let Match { sim, team, .. } = mashed(1, 5).0;
    let restore_sim = |saved: &[u8]| Sim::restore(sim.level().clone(), sim.seed(), saved).map(drop);
    let restore_fog = |saved: &[u8]| Fog::restore(&sim, saved).map(drop);
    for (saved, restore) in [(sim.save(), &restore_sim as &dyn Fn(&[u8]) -> _), (team.save(), &restore_fog)] {
        assert_eq!(restore(&saved), Ok(()));
        for length in (0..saved.len()).step_by(13) {
            assert!(restore(&saved[..length]).is_err(), "{length} bytes");
        }
        assert_eq!(restore(&[&saved[..], &[0]].concat()), Err(RestoreError::Malformed { offset: saved.len() }));
    }
}

#[test]
fn a_save_is_refused_for_another_match() {
    let Match { sim, team, .. } = mashed(1, 5).0;
    let other_seed = Sim::restore(sim.level().clone(), Seed(2), &sim.save()).err().unwrap();
    assert_eq!(other_seed.to_string(), "the saved state is from another match, with the seed 1");
    assert!(Sim::restore(chaos::level(Seed(1)), Seed(1), &sim.save()).is_err());
    assert!(Fog::restore(&mashed(1, 4).0.sim, &team.save()).is_err(), "the fog is ahead of the sim");
}

/// Overwrites a byte or two, or a whole number, with the values that are likeliest to break a rule.
fn damaged(saved: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = saved.to_vec();
    for _ in 0..rng.range(1..=2) {
        let start = rng.below(bytes.len() as u32) as usize;
        let value = match rng.below(4) {
            0 => vec![bytes[start] ^ 1 << rng.below(8)],
            1 => vec![rng.below(4) as u8],
            2 => vec![rng.below(256) as u8],
            _ => rng.pick(&[0, -1, 4096, -(1 << 24), 1 << 24, 1 << 30, i32::MAX]).unwrap().to_le_bytes().to_vec(),
        };
        bytes[start..].iter_mut().zip(value).for_each(|(byte, new)| *byte = new);
    }
    bytes
}

#[test]
fn a_damaged_save_is_refused_or_can_be_played() {
    let played = over_seeds(5, |seed| {
        let (game, mashers) = mashed(seed.0, 3 + (seed.0 % 7) as u32);
        let level = game.sim.level();
        let saves = [game.sim.save(), game.team.save(), game.world.save()];
        let mut rng = Rng::new(seed, "damage", 0);
        let mut play_damaged = || {
            let mut saves = saves.clone();
            let victim = *rng.pick(&[0, 0, 0, 0, 1, 2]).unwrap();
            saves[victim] = damaged(&saves[victim], &mut rng);
            let sim = Sim::restore(level.clone(), seed, &saves[0])?;
            let mut game = Match { team: Fog::restore(&sim, &saves[1])?, world: Fog::restore(&sim, &saves[2])?, sim };
            let mut mashers = mashers.clone();
            (0..Ticks::SECOND.0).for_each(|_| game.step(&mashers.orders()));
            Ok::<_, RestoreError>(())
        };
        (0..150).filter(|_| play_damaged().is_ok()).count()
    });
    assert!(played > 300, "only {played} damaged saves were played");
}
