//! Who guards the place: a watch on each prize, a beat along each corridor and lane, and the rest in the rooms.

use skulk_shared::{Angle, Area, NpcSpawn, Rng, Species, Terrain, Tile};

use super::layout::{Purpose, Site, Space};
use super::measure::{apart, corners, inset, long_axis, longer_side, middle, percent};
use crate::glyphs::kind_of;

/// No beat comes this near the gate, unless the grounds are tiny.
const QUIET_GATE: i32 = 16;
/// The length of a beat.
const BEAT: i32 = 32;
/// How far from its door a vault's keeper goes.
const ERRAND: i32 = 12;

pub(super) fn hire(site: &Site, count: usize, rng: &mut Rng) -> Vec<NpcSpawn> {
    let mut duties: Vec<_> = site.spaces.iter().flat_map(beats).collect();
    duties
        .retain(|duty| !duty.is_outside() || corners(duty.area).iter().all(|end| apart(*end, site.gate) > QUIET_GATE));
    rng.shuffle(&mut duties);
    // Some corridors and lanes are left unwalked, so that there is a quiet way for a thief to find.
    duties.sort_by_cached_key(|duty| match duty.space.purpose {
        Purpose::Vault => 0,
        Purpose::Corridor | Purpose::Lane if percent(rng, 65) => 1,
        Purpose::Room => 2,
        Purpose::Corridor | Purpose::Lane => 3,
    });
    duties.iter().cycle().take(count).map(|duty| duty.fill(site, rng)).collect()
}

/// A space, or a stretch of a long one, for one NPC to look after.
struct Duty<'a> {
    space: &'a Space,
    area: Area,
}

fn beats(space: &Space) -> impl Iterator<Item = Duty<'_>> {
    let along = long_axis(space.area);
    let length = longer_side(space.area);
    let count = (length / BEAT).max(1);
    (0..count).map(move |beat| {
        let (from, to) = (length * beat / count, length * (beat + 1) / count);
        Duty { space, area: Area { min: space.area.min + along * from, max: space.area.max - along * (length - to) } }
    })
}

impl Duty<'_> {
    fn is_outside(&self) -> bool {
        self.space.purpose == Purpose::Lane
    }

    fn fill(&self, site: &Site, rng: &mut Rng) -> NpcSpawn {
        use Species::{Aggressive, Coward, Guard, Hound};
        let (choices, mut route): (&[_], _) = match self.space.purpose {
            Purpose::Lane => (&[Hound, Guard, Guard], self.up_and_down()),
            Purpose::Corridor => (&[Guard, Guard, Guard, Guard, Aggressive], self.up_and_down()),
            Purpose::Vault if self.is_cramped() => (&[Guard], self.in_and_out(site, rng)),
            Purpose::Room if self.is_cramped() || percent(rng, 35) => return self.post(site, rng),
            Purpose::Vault => (&[Guard, Aggressive], self.rounds(rng)),
            Purpose::Room => (&[Guard, Guard, Coward], self.rounds(rng)),
        };
        let first = rng.below(route.len() as u32) as usize;
        route.rotate_left(first);
        let species = rng.pick(choices).copied().unwrap_or_default();
        NpcSpawn { kind: kind_of(species), at: route[0], route, ..NpcSpawn::default() }
    }

    fn up_and_down(&self) -> Vec<Tile> {
        let reach = long_axis(self.area) * (longer_side(self.area) / 2 - 2);
        vec![middle(self.area) - reach, middle(self.area) + reach]
    }

    /// Whether it is so narrow that a thief could not keep out of a patrol's sight.
    fn is_cramped(&self) -> bool {
        self.area.width().min(self.area.height()) < 7
    }

    fn rounds(&self, rng: &mut Rng) -> Vec<Tile> {
        let mut route = corners(inset(self.area, 1)).to_vec();
        if percent(rng, 50) {
            route.reverse();
        }
        route
    }

    /// Out of the room and some way off, so that a thief has a moment alone in it.
    fn in_and_out(&self, site: &Site, rng: &mut Rng) -> Vec<Tile> {
        let door = rng.pick(&self.space.doors).copied().unwrap_or(self.area.min);
        let outside =
            door.neighbours().into_iter().filter(|tile| !self.area.contains(*tile)).find_map(|tile| site.owner(tile));
        let beyond = outside.into_iter().flat_map(|space| site.spaces[space].area.tiles());
        let places = beyond.filter(|tile| site.is_bare(*tile) && apart(*tile, door) <= ERRAND);
        [middle(self.area)].into_iter().chain(places.max_by_key(|tile| apart(*tile, door))).collect()
    }

    /// A clerk works at the room's equipment. A guard stands near a door and watches the room, with a gap at its back.
    fn post(&self, site: &Site, rng: &mut Rng) -> NpcSpawn {
        let is_clerk = self.space.purpose == Purpose::Room && percent(rng, 70);
        let desk = self.area.tiles().find(|tile| is_clerk && site.glyphs[*tile].terrain() == Terrain::Equipment);
        let inward =
            |wall: Tile| Tile::SIDES.into_iter().find(|step| self.area.contains(wall + *step)).unwrap_or_default();
        let (species, at, ahead) = match desk {
            Some(desk) => {
                let out = Tile::SIDES.into_iter().find(|step| !self.area.contains(desk + *step)).unwrap_or_default();
                (Species::Coward, desk - out, out)
            }
            None => {
                let door = rng.pick(&self.space.doors).copied().unwrap_or(self.area.min);
                let ahead = inward(door);
                let aside = Tile::new(inward(door).y, inward(door).x) * 2;
                let places = [door + ahead * 2 + aside, door + ahead * 2 - aside];
                (
                    Species::Guard,
                    places
                        .into_iter()
                        .find(|at| self.area.contains(*at) && site.glyphs[*at].terrain().is_room())
                        .unwrap_or(self.area.min),
                    ahead,
                )
            }
        };
        let facing = Some(Angle::of(ahead.corner()));
        NpcSpawn { kind: kind_of(species), at, facing, route: vec![at], ..NpcSpawn::default() }
    }
}
