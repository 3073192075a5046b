//! Thieves: what they are, and how they get hurt.

pub mod interactions;
pub mod prompt;
pub mod seats;
pub mod team;
pub mod tools;
pub mod walk;

use bevy_ecs::prelude::*;
use skulk_shared::{
    Angle, Buttons, Event, Gait, Holder, Input, ItemId, ItemKind, Metres, Motion, NpcId, Point, Posture,
};
use skulk_shared::{RoomId, ThiefId, Tick, Tuning};

use crate::events::Events;
use crate::map_state::items::Items;
use crate::roster::Roster;
use crate::save::{self, Load, Reader, encode_list, record};

#[derive(Component, Default)]
pub struct Thief {
    pub id: ThiefId,
    /// What the player does in this tick.
    pub input: Input,
    /// An order for the coming tick, if there was one.
    order: Option<Input>,
    pub motion: Motion,
    pub facing: Angle,
    /// None while standing still.
    pub gait: Option<Gait>,
    pub health: u8,
    /// The last room that they entered.
    room: Option<RoomId>,
    /// How far they have gone at a noisy gait since the last footstep.
    stride: Metres,
    pub task: Option<interactions::Task>,
    /// Where and when an alarmed NPC last sensed them.
    pub ghost: Option<(Point, Tick)>,
}

// Each tick takes its input afresh from its orders.
record!(Thief { id, motion, facing, gait, health, room, stride, task, ghost } skip { input, order });

/// What a thief has on them.
#[derive(Component, Default)]
pub struct Kit {
    pub coins: u8,
    pub smoke_bombs: u8,
    pub bolts: u8,
    reloaded: Tick,
    pinged: Option<Tick>,
    pub keys: Vec<ItemId>,
    pub loot: Vec<ItemId>,
    pub carried: Option<ItemId>,
}

record!(Kit { coins, smoke_bombs, bolts, reloaded, pinged, keys, loot, carried });

impl Thief {
    pub fn at(&self) -> Point {
        self.motion.at
    }

    /// Standing, and not in a locker.
    pub fn is_about(&self) -> bool {
        matches!(self.motion.posture, Posture::Free | Posture::Carrying)
    }

    pub fn pressed(&self, button: Buttons) -> bool {
        self.input.buttons.has(button)
    }

    pub fn hurt(&mut self, damage: u8, npc: NpcId, events: &mut Events) {
        self.health = self.health.saturating_sub(damage);
        self.task = None;
        events.publish(Event::ThiefHit { thief: self.id, npc, health: self.health });
        if self.health == 0 {
            self.motion.posture = Posture::Down;
            self.gait = None;
            self.ghost = None;
            events.publish(Event::Caught { thief: self.id, npc });
        }
    }

    /// Puts them at a new place, unhurt and rested, for a retry.
    pub fn start_afresh(&mut self, at: Point, tuning: &Tuning) {
        let motion = Motion { at, ..Motion::default() };
        *self = Self {
            id: self.id,
            facing: self.facing,
            room: self.room,
            motion,
            health: tuning.health,
            ..Self::default()
        };
    }
}

impl Kit {
    pub fn restock(&mut self, tuning: &Tuning) {
        self.coins = tuning.coins;
        self.smoke_bombs = tuning.smoke_bombs;
        self.bolts = tuning.bolts;
        self.reloaded = Tick::START;
    }

    fn pocket(&mut self, id: ItemId, items: &mut Items) {
        if items[id].kind == ItemKind::Key { &mut self.keys } else { &mut self.loot }.push(id);
        items.remove(id);
    }

    /// Drops their loot and their load. Loot counts only in the hands of someone who can bring it out.
    fn drop_haul(&mut self, at: Point, items: &mut Items) {
        for held in self.loot.drain(..).chain(self.carried.take()) {
            items.put(held, at, Holder::Floor);
        }
    }
}

pub fn set_up(world: &mut World) {
    world.init_resource::<Roster<ThiefId>>();
    world.init_resource::<seats::Leftovers>();
    world.init_resource::<team::Team>();
}

pub fn encode_all(world: &World, to: &mut Vec<u8>) {
    let entities = world.resource::<Roster<ThiefId>>().entities();
    let thieves: Vec<_> = entities.filter_map(|it| world.get::<Thief>(it).zip(world.get::<Kit>(it))).collect();
    encode_list(thieves.into_iter(), to);
}

pub fn load_all(world: &mut World, from: &mut Reader) -> save::Result {
    from.each(&mut |from| {
        let mut thief = Thief::default();
        thief.load(from)?;
        spawn(world, thief, from.read()?);
        Ok(())
    })
}

fn spawn(world: &mut World, thief: Thief, kit: Kit) {
    let id = thief.id;
    let entity = world.spawn((thief, kit)).id();
    world.resource_mut::<Roster<ThiefId>>().insert(id, entity);
}

/// Gives a thief their input for the coming tick. Of several orders in one tick, the last counts.
pub fn play(world: &mut World, id: ThiefId, input: Input) {
    if let Some(mut thief) = world.resource::<Roster<ThiefId>>().get(id).and_then(|it| world.get_mut::<Thief>(it)) {
        thief.order = Some(input);
    }
}
