//! Lamplight and shadow. Nothing is cached, so a door, a switch or a breach counts at once.

use crate::{Area, Barrier, FloorPlan, Fraction, Grid, Map, Metres, Point, Terrain, Tile, TileState, Tuning};

/// The rim of a pool of light, over which it fades. It is narrow, so that a player can tell lit from dark.
const RIM: Metres = Metres::new(0.8);
/// Lamps are filed in squares of 8 x 8 tiles.
const BLOCK_BITS: u32 = 3;

/// For each block of the map, the lamps that may light it.
#[derive(Clone, Debug)]
pub(crate) struct Lamps(Grid<Vec<Tile>>);

impl Lamps {
    pub(crate) fn of(plan: &FloorPlan) -> Self {
        let last = plan.terrain.area().max.block(BLOCK_BITS);
        let mut blocks = Grid::filled(last.x + 1, last.y + 1, Vec::new());
        for lamp in plan.tiles_of(Terrain::Lamp) {
            let pool = Area::near(lamp.centre(), plan.tuning.lamp_reach);
            for block in pool.blocks(BLOCK_BITS).tiles() {
                if let Some(lamps) = blocks.get_mut(block) {
                    lamps.push(lamp);
                }
            }
        }
        Self(blocks)
    }

    pub(crate) fn light(&self, map: &Map, at: Point) -> Fraction {
        let Tuning { ambient_light, lamp_reach, .. } = *map.tuning();
        let mut light = ambient_light;
        for lamp in self.0.get(at.tile().block(BLOCK_BITS)).into_iter().flatten() {
            if light == Fraction::ONE {
                break;
            }
            if !lamp.centre().within(lamp_reach, at) {
                continue;
            }
            let glow = Fraction::of((lamp_reach - lamp.centre().distance(at)).0.into(), RIM.0.into());
            if glow > light && map.state(*lamp) == TileState::Intact && map.clear(Barrier::Sight, lamp.centre(), at) {
                light = glow;
            }
        }
        light
    }
}

impl Tuning {
    /// How far an NPC with this `view` sees a thief who stands in this `light`.
    pub fn sight_range(&self, view: Metres, light: Fraction) -> Metres {
        (self.dark_range + self.dark_range.rest() * light) * view
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_follows_doors_and_switches() {
        let mut plan = FloorPlan::sketch(&["..=.*.+....."]);
        plan.tuning.ambient_light = Fraction::ZERO;
        let mut map = Map::new(plan.into());
        let lit = |map: &Map| -> String {
            (0..12).map(|x| if map.light(Tile::new(x, 0).centre()) == Fraction::ONE { 'o' } else { '_' }).collect()
        };
        assert_eq!(lit(&map), "oooooo______");
        map.set(Tile::new(6, 0), TileState::Open);
        assert_eq!(lit(&map), "ooooooooo___");
        map.set(Tile::new(4, 0), TileState::Off);
        assert_eq!(lit(&map), "____________");
    }
}
