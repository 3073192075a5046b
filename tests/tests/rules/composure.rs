//! NPCs look as if they know what they are doing: none dithers, jerks its head, or keeps at a hopeless errand.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use skulk_bot::Style;
use skulk_levels::Scenario;
use skulk_shared::{
    Angle, Buttons, Event, Fraction, Gait, Input, NpcId, NpcView, Order, Seed, Sound, Species, State, ThiefId, Tick,
    Ticks, View, Why,
};
use skulk_sim::{Fog, Sim};
use skulk_tools::simulation::{Options, Simulation};

use crate::chaos::{self, over_seeds};

/// So many things of one sort within so long are too many.
struct Limit(usize, Ticks);

const SAME_CHANGE: Limit = Limit(3, Ticks::seconds(2));
const NEW_QUARRY: Limit = Limit(4, Ticks::seconds(2));
const JERK: Limit = Limit(4, Ticks::seconds(2));
/// A jerk is a swing of the head that is at least this wide, and is reversed within this time.
const JERK_WIDTH: Angle = Angle::degrees(10);
const JERK_TIME: Ticks = Ticks::new(0.25);
const LONGEST_IDLING: Ticks = Ticks::seconds(30);

/// When things of one sort have lately happened.
#[derive(Default)]
struct Recent(Vec<Tick>);

impl Recent {
    /// Adds one, and gives whether that is too many.
    fn add(&mut self, now: Tick, Limit(count, span): Limit) -> bool {
        self.0.retain(|then| now - *then < span);
        self.0.push(now);
        self.0.len() >= count
    }
}

/// What has been seen of one NPC.
#[derive(Default)]
struct Record {
    last: Option<NpcView>,
    entered_state: Tick,
    changes: BTreeMap<(State, Why), Recent>,
    new_quarries: Recent,
    /// When its head began to turn the way that it now does, and how far it has turned since.
    swing: (Tick, i32),
    jerks: Recent,
}

impl Record {
    /// Gives what is wrong with it in this tick, if anything.
    fn follow(&mut self, npc: &NpcView, view: &View) -> Option<&'static str> {
        let now = view.tick;
        let last = self.last.replace(*npc)?;
        if npc.state != last.state {
            self.entered_state = now;
            if self.changes.entry((npc.state, npc.why)).or_default().add(now, SAME_CHANGE) {
                return Some("dithers between states");
            }
        }
        if npc.state.is_calm() && npc.state != State::Patrol && now - self.entered_state == LONGEST_IDLING {
            return Some("idles for too long");
        }
        let bearing = |thief: Option<ThiefId>| Some(npc.at.angle_to(view.thief(thief?)?.motion.at));
        let turns_to_another =
            bearing(npc.senses).zip(bearing(last.senses)).is_some_and(|(new, old)| new.gap(old) > JERK_WIDTH);
        if turns_to_another && self.new_quarries.add(now, NEW_QUARRY) {
            return Some("cannot choose a thief");
        }
        // One that follows a thief with its eyes turns as the thief does.
        let is_tracking = npc.senses.is_some() && npc.senses == last.senses;
        let has_jerked = self.ends_a_jerk(last.facing.turn_to(npc.facing), now) && !is_tracking;
        (has_jerked && self.jerks.add(now, JERK)).then_some("jerks its head")
    }

    fn ends_a_jerk(&mut self, turn: i32, now: Tick) -> bool {
        let (began, turned) = self.swing;
        if turn == 0 || turn.signum() == turned.signum() {
            self.swing.1 += turn;
            return false;
        }
        self.swing = (now, turn);
        turned.abs() >= JERK_WIDTH.0.into() && now - began <= JERK_TIME
    }
}

/// Follows every NPC of a match.
#[derive(Default)]
struct Watch {
    world: Option<Fog>,
    records: BTreeMap<NpcId, Record>,
    faults: Vec<String>,
}

impl Watch {
    /// Call it after each step.
    fn follow(&mut self, sim: &Sim) {
        let world = self.world.get_or_insert_with(|| Fog::omniscient(sim, Ticks::ONE));
        world.update(sim);
        for npc in &world.view().npcs {
            if let Some(fault) = self.records.entry(npc.id).or_default().follow(npc, world.view()) {
                self.faults.push(format!("tick {}: {} {} {fault}, in {}", sim.tick(), npc.species, npc.id, npc.state));
            }
        }
    }
}

fn faults_among_bots(scenario: Scenario, seed: u64, style: Style, bots: usize, seconds: u32) -> Vec<String> {
    let options = Options { style, bots: Some(bots), length: Some(Ticks::seconds(seconds)), ..Options::default() };
    let simulation = Simulation::new(scenario, options).unwrap();
    let mut watch = Watch::default();
    simulation.play(Seed(seed), false, |game| watch.follow(game.sim())).unwrap();
    watch.faults
}

/// Plays 10 s, in which `input` gives what each of two thieves does at each tick.
fn faults_between_two_thieves(level: &str, input: impl Fn(u8, u32) -> Input) -> Vec<String> {
    let mut sim = skulk_tests::sim(level, 1);
    let mut watch = Watch::default();
    sim.step(&[0, 1].map(|id| Order::Join { thief: ThiefId(id), name: String::new() }));
    for tick in 0..Ticks::seconds(10).0 {
        sim.step(&[0, 1].map(|id| Order::Play { thief: ThiefId(id), input: input(id, tick) }));
        watch.follow(&sim);
    }
    assert!(watch.records.values().all(|record| record.entered_state > Tick::START), "it never noticed them");
    watch.faults
}

/// To and fro, turning round each time that so many ticks have passed.
fn pacing(gait: Gait, way: Angle, period: u32, tick: u32) -> Input {
    let heading = if (tick / period).is_multiple_of(2) { way } else { way + Angle::HALF };
    Input { heading: Some(heading), gait, ..Input::default() }
}

#[test]
fn npcs_keep_their_composure_in_the_built_in_levels() {
    let seeds = std::env::var("SKULK_SEEDS").map_or(2, |count| count.parse().expect("SKULK_SEEDS is a number"));
    let levels = ["tutorial", "rooms", "manor", "museum", "docks", "apartment", "foundry", "random:1"];
    let matches: Vec<_> = levels.iter().flat_map(|level| (1..=seeds).map(move |seed| (*level, seed))).collect();
    let faults_of = |&(level, seed): &(&'static str, u64)| {
        let style = if seed % 2 == 1 { Style::Careful } else { Style::Reckless };
        let faults = faults_among_bots(Scenario::load(level).unwrap(), seed, style, 3, 60);
        faults.into_iter().map(move |fault| format!("{level}, seed {seed}, {fault}"))
    };
    let faults: Vec<_> = matches.par_iter().flat_map_iter(faults_of).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_hounds_of_the_built_in_levels_meet_no_dead_end_on_their_routes() {
    for name in ["manor", "museum", "docks", "foundry"] {
        let mut level = skulk_levels::load(name).unwrap();
        for kind in &mut level.kinds {
            (kind.traits.rest_chance, kind.traits.inspect_chance) = Default::default();
        }
        let mut sim = Sim::new(level.into(), Seed(3));
        let mut watch = Watch::default();
        while sim.tick().elapsed() < Ticks::seconds(90) {
            let dead_end = sim.step(&[]).iter().find(|event| matches!(event, Event::DeadEnd { .. })).cloned();
            assert_eq!(dead_end, None, "{name}, tick {}", sim.tick());
            watch.follow(&sim);
        }
        assert_eq!(watch.faults, [""; 0], "{name}");
    }
}

/// A hound has no map, and so may never find a resting place that is only a few steps away.
#[test]
fn no_hound_keeps_at_an_idle_errand_in_a_random_level() {
    let errands = over_seeds(20, |seed| {
        let mut level = Arc::unwrap_or_clone(chaos::level(seed));
        level.npcs.retain(|npc| npc.body.is_none());
        for kind in &mut level.kinds {
            *kind = Species::Hound.into();
            kind.traits.rest_chance = Fraction::new(0.5);
            kind.traits.inspect_chance = Fraction::new(0.5);
        }
        let mut sim = Sim::new(level.into(), seed);
        let mut began = BTreeMap::new();
        let mut errands = 0;
        while sim.tick().elapsed() < Ticks::seconds(60) {
            sim.step(&[]);
            for event in sim.events() {
                match event {
                    Event::StateChanged { npc, to: State::Patrol, .. } => errands += began.remove(npc).iter().count(),
                    Event::StateChanged { npc, .. } => _ = began.insert(*npc, sim.tick()),
                    _ => {}
                }
            }
            assert!(began.values().all(|then| sim.tick() - *then < LONGEST_IDLING), "seed {seed}: {began:?}");
        }
        errands
    });
    assert!(errands > 500, "only {errands} errands were run");
}

#[test]
fn a_guard_between_two_thieves_keeps_its_quarry() {
    let level =
        "map = 'P.=...=.P'\nkinds.guard = { fov = 360 }\nnpc = [{ kind = 'guard', at = [4, 0], route = [[4, 0]] }]
                 [rules]\nhowl_time = 10";
    let faults = faults_between_two_thieves(level, |_, tick| pacing(Gait::Sneak, Angle::EAST, 15, tick + 7));
    assert_eq!(faults, [""; 0]);
}

#[test]
fn a_guard_between_two_runners_listens_to_one() {
    let level = "map = '''\n...........\nP....g....P\n'''\nkinds.guard = { view = 0 }\nrules = { run_noise = 30 }";
    let mut sim = skulk_tests::sim(level, 1);
    sim.step(&[0, 1].map(|id| Order::Join { thief: ThiefId(id), name: String::new() }));
    let mut heard = Vec::new();
    for tick in 0..Ticks::seconds(3).0 {
        let input = pacing(Gait::Run, -Angle::QUARTER, 10, tick);
        for event in sim.step(&[0, 1].map(|id| Order::Play { thief: ThiefId(id), input })) {
            if let Event::Heard { thief, .. } = event {
                heard.push(*thief);
            }
        }
    }
    assert!(heard.len() > 10 && heard.iter().all(|thief| *thief == heard[0]), "{heard:?}");
}

#[test]
fn a_guard_does_not_turn_to_and_fro_between_a_gun_and_what_it_breaks() {
    let level = "map = '''\nP.....%%%%%%%%%%%%\n.#####.###########\n...g...###########\n'''
                 rules = { brick_hp = 10, bolts = 12, shot_noise = 30, brick_noise = 30, splash_x = 0, splash_y = 0 }
                 kinds.guard = { view = 0 }";
    let mut sim = skulk_tests::sim(level, 1);
    sim.step(&[Order::Join { thief: ThiefId(0), name: String::new() }]);
    let fire = [Order::Play { thief: ThiefId(0), input: Input { buttons: Buttons::SHOOT, ..Input::default() } }];
    let mut heard = Vec::new();
    for _ in 0..Ticks::seconds(3).0 {
        for event in sim.step(&fire) {
            if let Event::Heard { sound, .. } = event {
                heard.push(*sound);
            }
        }
    }
    heard.dedup();
    assert_eq!(heard, [Sound::Shot, Sound::Rubble]);
}

#[test]
fn a_construct_that_is_shot_from_two_sides_goes_after_one() {
    let level = "goal = 'siege'\nmap = 'P.............................P'\nrules = { cell_hp = 60000 }
                 kinds.construct = { view = 0 }
                 npc = [{ kind = 'construct', at = [15, 0], route = [[15, 0]], body = 'WW' }]";
    let faults = faults_between_two_thieves(level, |id, tick| {
        let buttons = if tick % 30 == u32::from(id) * 15 { Buttons::SHOOT } else { Buttons::NONE };
        Input { buttons, aim: [Angle::EAST, Angle::HALF][usize::from(id)], ..Input::default() }
    });
    assert_eq!(faults, [""; 0]);
}

#[test]
fn a_coward_between_two_thieves_does_not_run_from_one_to_the_other() {
    let mut sim = skulk_tests::sim("map = 'P=........c........=P'\n[kinds.coward]\nview = 8", 1);
    sim.step(&[0, 1].map(|id| Order::Join { thief: ThiefId(id), name: String::new() }));
    let mut thieves_met = Vec::new();
    while sim.tick().elapsed() < Ticks::seconds(20) {
        for event in sim.step(&[]) {
            match event {
                Event::StateChanged { to: State::Escape, .. } => thieves_met.clear(),
                Event::StateChanged { from: State::Escape, .. } => return assert_eq!(thieves_met.len(), 1),
                Event::Sensed { thief, .. } if thieves_met.last() != Some(thief) => thieves_met.push(*thief),
                _ => {}
            }
        }
    }
    panic!("it never came to rest, and met {thieves_met:?}");
}
