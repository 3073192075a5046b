//! A construct: an NPC whose body is a hull of cells, which bolts wear away.

use bevy_ecs::prelude::*;
use skulk_shared::{Event, Hull, Metres, NpcId, Point, Sound, ThiefId, Tile, Tuning, ray};

use super::Sort;
use crate::events::Events;
use crate::map_state::damage;
use crate::npc::factory::{Recipe, Start};
use crate::npc::spawner::Spawner;
use crate::save::{SavedComponent, record};

pub(super) const SORT: Sort =
    Sort { applies: |abilities| abilities.has_hull, equip, saved: &[SavedComponent::of::<Construct>()], systems: None };

/// From the centre of the largest construct to its corner, and a step more.
pub const LARGEST_HULL: Metres = Metres::whole(12);

#[derive(Component)]
pub struct Construct {
    pub hull: Hull,
}

record!(Construct { hull } skip {});

fn equip(npc: &mut EntityWorldMut, recipe: &Recipe, _: Start) {
    npc.insert(Construct { hull: recipe.hull().expect("a checked level gives each construct a hull") });
}

/// Where a bolt meets a hull.
#[derive(Clone, Copy)]
pub struct Contact {
    pub at: Point,
    /// The same place, in the hull's own coordinates.
    in_hull: Point,
}

impl Construct {
    /// Its corners and the middles of its sides, when it stands `at` a place. It is seen if any of them is.
    pub fn outline(&self, at: Point) -> impl Iterator<Item = Point> {
        let half = self.hull.half_size() - Point::new(Metres(1), Metres(1));
        let directions = Tile::SIDES.into_iter().chain(Tile::DIAGONALS);
        directions.map(move |step| at + Point::new(half.x * step.x, half.y * step.y))
    }

    /// The first solid cell that a bolt meets, as the bolt and the construct each go from one place to another.
    pub fn contact(&self, bolt: [Point; 2], centre: [Point; 2]) -> Option<Contact> {
        let hull = &self.hull;
        let from = hull.to_grid(bolt[0] - centre[0]);
        let to = hull.to_grid(bolt[1] - centre[1]);
        let hit = ray::cast(from, to, |cell| hull.is_solid(cell))?;
        Some(Contact { at: centre[1] + hull.to_offset(hit.at), in_hull: hit.at })
    }

    /// Damages the cells round a contact. With no solid cell left, the construct is defeated.
    pub fn take_bolt(
        &mut self,
        npc: NpcId,
        contact: Contact,
        thief: ThiefId,
        tuning: &Tuning,
        spawner: &mut Spawner,
        events: &mut Events,
    ) {
        if damage::strike_hull(&mut self.hull, npc, contact.in_hull, tuning, events) {
            let range = tuning.brick_noise;
            events.publish(Event::Noise { sound: Sound::Rubble, at: contact.at, range, thief: Some(thief) });
        }
        if self.hull.solid_cells().next().is_none() {
            spawner.dismiss(npc);
            events.publish(Event::ConstructDefeated { npc });
        }
    }
}
