//! Joining and leaving. Wounds and spent tools stay with the seat, so that coming back is no way to fresh ones.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use skulk_shared::{Event, Holder, Motion, Posture, ThiefId, limits};

use super::{Kit, Thief};
use crate::device::locker;
use crate::events::Events;
use crate::map_state::items::Items;
use crate::roster::Roster;
use crate::save::record;
use crate::sim::Setup;

/// The health and tools that the last thief in each empty seat had.
#[derive(Resource, Default)]
pub struct Leftovers(BTreeMap<ThiefId, (u8, Kit)>);

record!(Leftovers(BTreeMap<ThiefId, (u8, Kit)>));

impl Leftovers {
    /// Whoever takes an empty seat next starts with fresh health and tools.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// Puts a thief on a spawn. It does nothing if the seat is taken, or past the limit.
pub fn join(world: &mut World, id: ThiefId) {
    if id.index() >= limits::THIEVES || world.resource::<Roster<ThiefId>>().get(id).is_some() {
        return;
    }
    let leftovers = world.resource_mut::<Leftovers>().0.remove(&id);
    let level = &world.resource::<Setup>().level;
    let tuning = &level.plan.tuning;
    let spawn = level.spawns[id.index() % level.spawns.len()];
    let mut fresh = Kit::default();
    fresh.restock(tuning);
    let (health, kit) = leftovers.unwrap_or((tuning.health, fresh));
    let motion = Motion { at: spawn.centre(), ..Motion::default() };
    // Whoever takes the seat of a fallen thief gets one point of health, so that they can play.
    let thief = Thief { id, motion, health: health.max(1), ..Thief::default() };
    super::spawn(world, thief, kit);
    world.resource_mut::<Events>().publish(Event::Joined { thief: id });
}

pub fn leave(world: &mut World, id: ThiefId) {
    let Some(entity) = world.resource_mut::<Roster<ThiefId>>().remove(id) else { return };
    let (mut thief, mut kit) = world.entity_mut(entity).take::<(Thief, Kit)>().expect("a thief has both");
    world.despawn(entity);
    if thief.motion.posture == Posture::Hidden {
        locker::emerge(&mut thief, &mut world.resource_mut());
    }
    let items = &mut world.resource_mut::<Items>();
    kit.keys.drain(..).for_each(|key| items.put(key, thief.at(), Holder::Floor));
    kit.drop_haul(thief.at(), items);
    world.resource_mut::<Leftovers>().0.insert(id, (thief.health, kit));
    world.resource_mut::<Events>().publish(Event::Left { thief: id });
}
