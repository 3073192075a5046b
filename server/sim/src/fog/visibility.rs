//! The team's shared sight and hearing.

use bevy_ecs::prelude::*;
use skulk_shared::ray::{self, Hit};
use skulk_shared::{Barrier, Cloud, Map, Metres, Point, Tile};

use crate::map_state::MapState;
use crate::missile::Projectiles;
use crate::thief::team::Team;

/// Things are sensed this much before they come round a corner, so that nothing pops in.
const MARGIN: Metres = Metres::new(0.75);
/// Tiles this near are known even unseen, so that a client's prediction meets no surprise.
const TOUCH: Metres = Metres::new(1.5);

pub struct Visibility<'w> {
    sees_all: bool,
    team: &'w Team,
    map: &'w Map,
    smoke: &'w [Cloud],
}

impl<'w> Visibility<'w> {
    pub fn new(world: &'w World, sees_all: bool) -> Self {
        Self {
            sees_all,
            team: world.resource(),
            map: world.resource::<MapState>().map(),
            smoke: &world.resource::<Projectiles>().smoke,
        }
    }

    /// Where each thief is. That includes those who are down or in a locker, since they still see.
    pub fn places(&self) -> impl Iterator<Item = Point> + use<'w> {
        self.team.iter().map(|thief| thief.at)
    }

    /// The farthest that anything can be from a thief, and be seen.
    pub fn range(&self) -> Metres {
        self.map.tuning().team_sight + MARGIN
    }

    pub fn sees(&self, place: Point) -> bool {
        self.sees_all || self.places().any(|eye| self.sees_from(eye, place))
    }

    fn sees_from(&self, eye: Point, place: Point) -> bool {
        self.is_in_range(eye, place) && self.with_margin(eye, place, |tile| self.map.blocks(Barrier::Sight, tile))
    }

    /// A tile may itself block the view, and is seen if any of its corners is.
    pub fn sees_tile(&self, tile: Tile) -> bool {
        let blocks = |other| other != tile && self.map.blocks(Barrier::Sight, other);
        let corners = Tile::DIAGONALS.map(|corner| tile.nearest((tile + corner).centre()));
        let sees_from = |eye: Point| {
            let nearest = tile.nearest(eye);
            eye.within(TOUCH, nearest)
                || self.is_in_range(eye, nearest)
                    && (self.with_margin(eye, tile.centre(), blocks)
                        || corners.iter().any(|corner| ray::clear(eye, *corner, blocks)))
        };
        self.sees_all || self.places().any(sees_from)
    }

    /// Whether a sound of this range reaches the team. Thieves listen through walls.
    pub fn hears(&self, place: Point, range: Metres) -> bool {
        self.places().any(|ear| ear.within(range.max(self.map.tuning().team_hearing), place))
    }

    /// In smoke, a thief makes out only what is within touch.
    fn is_in_range(&self, eye: Point, place: Point) -> bool {
        eye.within(self.range(), place) && (eye.within(TOUCH, place) || !self.map.smoked(self.smoke, eye, place))
    }

    /// The line is clear, or would be if either end stepped aside by the margin.
    fn with_margin(&self, eye: Point, place: Point, blocks: impl Fn(Tile) -> bool) -> bool {
        ray::cast(eye, place, &blocks)
            .is_none_or(|hit| !is_walled_off(eye, place, hit, &blocks) && is_clear_with_a_step(eye, place, &blocks))
    }
}

fn is_clear_with_a_step(eye: Point, place: Point, blocks: impl Fn(Tile) -> bool) -> bool {
    let aside = (place - eye).perpendicular().with_length(MARGIN);
    let bends = [place + aside, place - aside, eye + aside, eye - aside];
    bends.into_iter().any(|bend| ray::clear(eye, bend, &blocks) && ray::clear(bend, place, &blocks))
}

/// Whether the wall that a ray hit runs on too far for any step aside to help. It mostly does, which spares four rays.
fn is_walled_off(eye: Point, place: Point, hit: Hit, blocks: impl Fn(Tile) -> bool) -> bool {
    let (way, normal) = (place - eye, hit.normal);
    let (across, along) = if normal.x == 0 { (way.y.0.abs(), way.x.0.abs()) } else { (way.x.0.abs(), way.y.0.abs()) };
    // Bent lines stay within the margin of the straight one. So in the wall's middle, they are less than this many
    // tiles from where that struck its face: half the slope, and the margin stretched by the slope.
    let reach = if 3 * along <= across {
        1
    } else if 4 * along <= 5 * across {
        2
    } else if along <= 3 * across {
        4
    } else {
        return false;
    };
    let beyond = place.tile() - hit.tile;
    beyond.x * normal.x + beyond.y * normal.y < 0
        && (-reach..=reach).all(|offset| blocks(hit.tile + normal.perpendicular() * offset))
}

#[cfg(test)]
mod tests {
    use skulk_shared::{Fraction, Grid, Rng, Seed};

    use super::*;

    #[test]
    fn no_step_aside_sees_past_a_wall_that_is_taken_to_run_on() {
        let mut spared = 0;
        for seed in (0..300).map(Seed) {
            let mut rng = Rng::new(seed, "walls", 0);
            let walls = Grid::from_fn(16, 16, |tile| (tile.x == 8 || tile.y == 8) && rng.chance(Fraction::new(0.8)));
            let blocks = |tile| walls.get(tile) == Some(&true);
            for _ in 0..1000 {
                let [eye, place] = [(); 2].map(|()| Point::from([(); 2].map(|()| Metres(rng.range(0..=16 << 12)))));
                if ray::cast(eye, place, blocks).is_some_and(|hit| is_walled_off(eye, place, hit, blocks)) {
                    spared += 1;
                    assert!(!is_clear_with_a_step(eye, place, blocks), "seed {seed}: {eye:?} to {place:?}");
                }
            }
        }
        assert!(spared > 30_000, "{spared}");
    }
}
