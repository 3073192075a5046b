//! One match.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use skulk_shared::{Event, Level, Order, Outcome, Seed, StateHash, Tick};
use xxhash_rust::xxh3::xxh3_64;

use crate::events::Events;
use crate::goal::inspection::Inspection;
use crate::goal::outcome::Verdict;
use crate::goal::score::Tally;
use crate::map_state::MapState;
use crate::map_state::items::Items;
use crate::missile::Projectiles;
use crate::save::{self, RestoreError};
use crate::{npc, thief, tick};

/// What a match was made from.
#[derive(Resource)]
pub struct Setup {
    pub level: Arc<Level>,
    pub seed: Seed,
}

pub struct Sim {
    pub(crate) world: World,
    pub(crate) schedule: Schedule,
    /// These are copied from the world after each step, since callers ask for them often and a look-up there is slow.
    tick: Tick,
    outcome: Option<Outcome>,
}

impl Sim {
    /// A match at tick 0, with no thief yet. The level must have passed [`Level::check`].
    pub fn new(level: Arc<Level>, seed: Seed) -> Self {
        let mut sim = Self::without_actors(level, seed);
        npc::spawn_all(&mut sim.world);
        sim
    }

    /// The match that gave these bytes to [`Self::save`], with the same level and seed. It has no [`Self::events`] yet.
    ///
    /// Damaged bytes give an error, or at worst another match that can be played.
    pub fn restore(level: Arc<Level>, seed: Seed, saved: &[u8]) -> Result<Self, RestoreError> {
        let mut sim = Self::without_actors(level, seed);
        save::load(&mut sim.world, saved)?;
        sim.tick = sim.world.resource::<Events>().now();
        sim.outcome = sim.world.resource::<Verdict>().outcome;
        Ok(sim)
    }

    fn without_actors(level: Arc<Level>, seed: Seed) -> Self {
        let schedule = tick::schedule(&level.plan.tuning);
        let mut world = World::new();
        world.insert_resource(MapState::new(&level));
        world.insert_resource(Items::new(&level));
        world.insert_resource(Tally::new(&level));
        world.insert_resource(Inspection::new(&level));
        world.insert_resource(Setup { level, seed });
        world.init_resource::<Events>();
        world.init_resource::<Projectiles>();
        world.init_resource::<Verdict>();
        thief::set_up(&mut world);
        npc::set_up(&mut world);
        Self { world, schedule, tick: Tick::START, outcome: None }
    }

    /// Plays one tick. Once the match has an outcome, nothing more happens.
    pub fn step(&mut self, orders: &[Order]) -> &[Event] {
        if self.outcome.is_some() {
            self.world.resource_mut::<Events>().begin(self.tick);
            return &[];
        }
        self.tick.0 += 1;
        self.world.resource_mut::<Events>().begin(self.tick);
        for order in orders {
            match *order {
                Order::Join { thief, .. } => thief::seats::join(&mut self.world, thief),
                Order::Leave { thief } => thief::seats::leave(&mut self.world, thief),
                Order::Play { thief, input } => thief::play(&mut self.world, thief, input),
                Order::Stop | Order::Abandon | Order::TimeOut => {}
            }
        }
        if let Some(reason) = orders.iter().find_map(Order::end_reason) {
            self.world.resource_mut::<Verdict>().ordered_end = Some(reason);
        }
        self.schedule.run(&mut self.world);
        self.outcome = self.world.resource::<Verdict>().outcome;
        self.events()
    }

    /// What happened in the last step, in order.
    pub fn events(&self) -> &[Event] {
        self.world.resource::<Events>().all()
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn score(&self) -> u32 {
        self.world.resource::<Tally>().score
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// All that the next step depends on besides the level, for [`Self::restore`] under the same
    /// [`crate::RULES_VERSION`]. The same state always gives the same bytes.
    pub fn save(&self) -> Vec<u8> {
        save::encode(&self.world)
    }

    /// A digest of [`Self::save`].
    pub fn hash(&self) -> StateHash {
        StateHash(xxh3_64(&self.save()))
    }

    pub fn level(&self) -> &Arc<Level> {
        &self.world.resource::<Setup>().level
    }

    pub fn seed(&self) -> Seed {
        self.world.resource::<Setup>().seed
    }
}
