//! Who guards the place: a watch on each prize, a beat along each corridor and lane, and the rest in the rooms.

use skulk_shared::{Area, Dice, NpcSpawn, Species, Terrain, Tile};

use super::layout::{Role, Site, Space, apart, corners, inset, long_axis, longer_side, middle, percent};
use crate::glyphs::kind_of;

/// No beat comes this near the gate, unless the grounds are tiny.
const QUIET_GATE: i32 = 16;
/// The length of a beat.
const BEAT: i32 = 26;

pub(super) fn hire(site: &Site, count: usize, dice: &mut Dice) -> Vec<NpcSpawn> {
    let mut duties: Vec<_> = site.spaces.iter().flat_map(beats).collect();
    duties
        .retain(|duty| !duty.is_outside() || corners(duty.area).iter().all(|end| apart(*end, site.gate) > QUIET_GATE));
    dice.shuffle(&mut duties);
    duties.sort_by_key(|duty| match duty.space.role {
        Role::Vault => 0,
        Role::Corridor | Role::Lane => 1,
        _ => 2,
    });
    duties.iter().cycle().take(count).map(|duty| duty.fill(site, dice)).collect()
}

/// A space, or a stretch of a long one, for one NPC to look after.
struct Duty<'a> {
    space: &'a Space,
    area: Area,
}

fn beats(space: &Space) -> impl Iterator<Item = Duty<'_>> {
    let (along, length) = (long_axis(space.area), longer_side(space.area));
    let count = (length / BEAT).max(1);
    (0..count).map(move |beat| {
        let (from, to) = (length * beat / count, length * (beat + 1) / count);
        Duty { space, area: Area { min: space.area.min + along * from, max: space.area.max - along * (length - to) } }
    })
}

impl Duty<'_> {
    fn is_outside(&self) -> bool {
        self.space.role == Role::Lane
    }

    fn fill(&self, site: &Site, dice: &mut Dice) -> NpcSpawn {
        use Species::{Aggressive, Coward, Guard, Hound};
        let (choices, mut route): (&[_], _) = match self.space.role {
            Role::Lane => (&[Hound, Guard], self.up_and_down()),
            Role::Corridor => (&[Guard, Guard, Guard, Aggressive], self.up_and_down()),
            Role::Room | Role::Vault if self.is_cramped() || percent(dice, 25) => return self.post(site, dice),
            Role::Vault => (&[Guard, Aggressive], self.rounds(dice)),
            Role::Room => (&[Guard, Guard, Coward], self.rounds(dice)),
        };
        let first = dice.below(route.len() as u32) as usize;
        route.rotate_left(first);
        let species = dice.pick(choices).copied().unwrap_or_default();
        NpcSpawn { kind: kind_of(species), at: route[0], route, ..NpcSpawn::default() }
    }

    fn up_and_down(&self) -> Vec<Tile> {
        let reach = long_axis(self.area) * (longer_side(self.area) / 2 - 2);
        vec![middle(self.area) - reach, middle(self.area) + reach]
    }

    /// With no room to keep out of a patrol's sight.
    fn is_cramped(&self) -> bool {
        self.area.width().min(self.area.height()) < 7
    }

    fn rounds(&self, dice: &mut Dice) -> Vec<Tile> {
        let mut route = corners(inset(self.area, 1)).to_vec();
        if percent(dice, 50) {
            route.reverse();
        }
        route
    }

    /// A guard stands by a door and looks at it, and a clerk works at the equipment. Both have their backs to the room.
    fn post(&self, site: &Site, dice: &mut Dice) -> NpcSpawn {
        let desk = self.area.tiles().find(|tile| site.glyphs[*tile].terrain() == Terrain::Equipment);
        let desk = desk.filter(|_| self.space.role == Role::Room || self.space.doors.len() < 2);
        let watched = desk.or(dice.pick(&self.space.doors).copied()).unwrap_or(self.area.min);
        let (inner, ahead) = (inset(self.area, 1), |tile: &Tile| apart(*tile, watched));
        let at =
            inner.tiles().filter(|tile| site.glyphs[*tile].terrain().is_room()).min_by_key(ahead).unwrap_or(inner.min);
        let species = if desk.is_some() { Species::Coward } else { Species::Guard };
        let facing = Some(at.centre().angle_to(watched.centre()).rounded(3));
        NpcSpawn { kind: kind_of(species), at, facing, route: vec![at], ..NpcSpawn::default() }
    }
}
