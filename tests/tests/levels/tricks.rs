//! Ways to win a built-in level without sneaking, played by someone who knows it by heart. `scenarios/tricks` has
//! those that are the rules' to stop.

use rayon::prelude::*;
use skulk_bot::Script;
use skulk_shared::{
    Act, Angle, BODY_RADIUS, Barrier, Buttons, Gait, Input, Interaction, ItemKind, Known, Level, Metres,
};
use skulk_shared::{
    NpcView, Order, Outcome, Seed, Species, State, Step, Terrain, ThiefId, Tick, Ticks, Tile, View, ray,
};
use skulk_sim::{Fog, Sim};

const THIEF: ThiefId = ThiefId(0);
const SEEDS: u64 = 10;
/// A quick finger presses a key this often.
const MASH: Ticks = Ticks(6);

/// Sprints from each piece of loot to the nearest next one, and out. Pursuers get the smoke, and then the gun.
struct Raider {
    /// It runs through any guard who is not yet hunting, to knock it out from behind.
    charges: bool,
    errand: Option<(Tile, Script)>,
}

impl Raider {
    fn input(&mut self, known: &Known, view: &View) -> Input {
        let me = view.thief(THIEF).unwrap();
        let at = me.motion.at;
        let mut input = self.charge(known, view).unwrap_or_else(|| self.sprint(known, view));
        let is_at_heel = |npc: &&NpcView| npc.hunting && npc.senses.is_some() && npc.at.within(Metres::new(2.5), at);
        if me.prompt.is_some_and(|prompt| matches!(prompt.deed, Interaction::TakeLoot | Interaction::Takedown)) {
            input.buttons = if view.tick.every(MASH) { Buttons::USE } else { Buttons::NONE };
        } else if let Some(npc) = view.npcs.iter().find(is_at_heel).filter(|_| input.buttons == Buttons::NONE) {
            input.buttons = if me.smoke_bombs > 0 { Buttons::SMOKE } else { Buttons::SHOOT };
            input.aim = at.angle_to(npc.at);
        }
        input
    }

    fn charge(&mut self, known: &Known, view: &View) -> Option<Input> {
        let at = view.thief(THIEF)?.motion.at;
        let victim = view.npcs.iter().filter(|_| self.charges).find(|npc| {
            matches!(npc.state, State::Suspicious | State::Howl)
                && npc.species != Species::Sentry
                && npc.at.within(Metres::whole(6), at)
                && ray::clear_for(BODY_RADIUS, at, npc.at, |tile| known.map.blocks(Barrier::Body, tile))
        })?;
        self.errand = None;
        let aim = if at.within(BODY_RADIUS, victim.at) { victim.facing + Angle::HALF } else { at.angle_to(victim.at) };
        Some(Input { heading: Some(aim), aim, gait: Gait::Run, ..Input::default() })
    }

    fn sprint(&mut self, known: &Known, view: &View) -> Input {
        let loot = known.items.values().filter(|item| item.kind == ItemKind::Loot).map(|item| item.at.tile());
        let mut places: Vec<_> = loot.collect();
        if places.is_empty() {
            places.extend(known.map.plan().tiles_of(Terrain::Exit));
        }
        self.errand.take_if(|(place, script)| !places.contains(place) || script.is_done());
        let (_, script) = self.errand.get_or_insert_with(|| {
            let at = view.thief(THIEF).unwrap().motion.at;
            let target = places.into_iter().min_by_key(|place| place.centre().distance_squared(at)).unwrap();
            (target, Script::new(THIEF, &[Step { thief: THIEF, not_before: Tick::START, act: Act::Run, target }]))
        });
        script.input(known, view)
    }
}

/// The raid always comes to an end, so a raider who gets stuck does not pass for one who is caught.
fn raid(level: Level, seed: u64, charges: bool) -> Outcome {
    let mut sim = Sim::new(level.into(), Seed(seed));
    sim.step(&[Order::Join { thief: THIEF, name: String::new() }]);
    let mut world = Fog::omniscient(&sim, Ticks::ONE);
    let mut raider = Raider { charges, errand: None };
    loop {
        sim.step(&[Order::Play { thief: THIEF, input: raider.input(world.known(), world.view()) }]);
        world.update(&sim);
        if let Some(outcome) = sim.outcome() {
            return outcome;
        }
        assert!(sim.tick().elapsed() < Ticks::seconds(300), "seed {seed}: {:?} is stuck", world.view().thieves);
    }
}

#[test]
fn a_raid_wins_when_nobody_is_on_guard() {
    let level = Level { npcs: Vec::new(), ..skulk_levels::load("manor").unwrap() };
    assert_eq!(raid(level, 1, true), Outcome::Won);
}

#[test]
fn a_raid_seldom_wins_a_heist() {
    for name in ["manor", "museum", "docks", "random"] {
        for charges in [false, true] {
            let is_won = |seed: &u64| {
                raid(skulk_levels::load(&crate::level_for(name, *seed)).unwrap(), *seed, charges) == Outcome::Won
            };
            let won: Vec<_> = (1..=SEEDS).into_par_iter().filter(is_won).collect();
            assert!(won.len() as u64 * 5 <= SEEDS, "{name}, with charges {charges}, is won with the seeds {won:?}");
        }
    }
}

#[test]
fn the_foundry_s_constructs_see_and_shoot_as_far_as_a_thief_shoots() {
    let level = skulk_levels::load("foundry").unwrap();
    let tuning = level.plan.tuning;
    for construct in level.npcs.iter().filter(|npc| npc.body.is_some()) {
        let traits = level.kinds[construct.kind.index()].traits;
        let range = traits.reach.min(tuning.sight_range(traits.view, tuning.ambient_light));
        assert!(range >= tuning.bolt_range, "{:?} answers only within {range:?}", construct.name);
    }
}
