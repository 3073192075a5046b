//! Tile damage: the one mechanism for bricks, glass and constructs.

use skulk_shared::{Event, Grid, Hp, Hull, Metres, NpcId, Point, Sound, Terrain, ThiefId, Tile, TileState, Tuning};

use super::MapState;
use super::items::Items;
use crate::events::Events;

/// Damages each distinct solid cell under the contact point and the eight points round it, once.
///
/// `contact` is in the grid's own coordinates, in which a metre is `scale` cells. Gives each cell and what it has left.
fn strike(cells: &mut Grid<Hp>, contact: Point, scale: i32, tuning: &Tuning) -> Vec<(Tile, Hp)> {
    let mut struck: Vec<(Tile, Hp)> = Vec::new();
    let spread = |splash: Metres| [Metres::ZERO, -splash * scale, splash * scale];
    for offset in spread(tuning.splash_y).into_iter().flat_map(|y| spread(tuning.splash_x).map(|x| Point::new(x, y))) {
        let cell = (contact + offset).tile();
        if let Some(hp) = cells.get_mut(cell).filter(|hp| **hp > Hp::GONE)
            && struck.iter().all(|(other, _)| *other != cell)
        {
            hp.0 = hp.0.saturating_sub(tuning.bolt_damage.0);
            struck.push((cell, *hp));
        }
    }
    struck
}

fn report(tile: Tile, hp: Hp, npc: Option<NpcId>, events: &mut Events) {
    events.publish(Event::TileDamaged { tile, hp, npc });
    if hp == Hp::GONE {
        events.publish(Event::TileDestroyed { tile, npc });
    }
}

impl MapState {
    /// A bolt meets the terrain at `contact`.
    pub fn strike(&mut self, contact: Point, thief: Option<ThiefId>, items: &mut Items, events: &mut Events) {
        for (tile, hp) in strike(&mut self.hp, contact, 1, self.map.tuning()) {
            report(tile, hp, None, events);
            self.set(tile, if hp == Hp::GONE { TileState::Broken } else { TileState::Cracked(hp) });
            if hp == Hp::GONE {
                let (sound, range) = match self.map.terrain(tile) {
                    Terrain::Glass => (Sound::Glass, self.tuning().glass_noise),
                    _ => (Sound::Rubble, self.tuning().brick_noise),
                };
                events.publish(Event::Noise { sound, at: tile.centre(), range, thief });
                self.breaches.push(tile);
                items.add_rubble(tile);
            }
        }
    }
}

/// A bolt meets a construct at `contact`, in its hull's coordinates. True if a cell fell.
pub fn strike_hull(hull: &mut Hull, npc: NpcId, contact: Point, tuning: &Tuning, events: &mut Events) -> bool {
    let struck = strike(&mut hull.hp, contact, Hull::SCALE, tuning);
    struck.iter().for_each(|&(cell, hp)| report(cell, hp, Some(npc), events));
    struck.iter().any(|(_, hp)| *hp == Hp::GONE)
}
