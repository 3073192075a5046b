//! Who guards the place: a watch on each prize, a beat along each corridor and lane, and the rest in the rooms.

use skulk_shared::{Area, Dice, NpcSpawn, Species, Tile};

use super::layout::{Role, Site, Space, any_tile, apart, corners, inset, long_axis, longer_side, middle, percent};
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
    // Of the lanes, only some are walked before every room has someone in it.
    duties.sort_by_cached_key(|duty| match duty.space.role {
        Role::Vault => 0,
        Role::Corridor => 1,
        Role::Lane if percent(dice, 60) => 1,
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
            Role::Corridor => (&[Guard, Guard, Aggressive], self.up_and_down()),
            Role::Vault => (&[Guard, Aggressive], self.rounds(dice)),
            Role::Room if percent(dice, 35) => return self.post(site, dice),
            Role::Room => (&[Guard, Guard, Guard, Aggressive, Coward], self.rounds(dice)),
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

    /// Round the room, and for some, out of a door for a look.
    fn rounds(&self, dice: &mut Dice) -> Vec<Tile> {
        let mut route = corners(inset(self.area, 1)).to_vec();
        if percent(dice, 50) {
            route.reverse();
        }
        let small = self.area.width().min(self.area.height()) < 7;
        if let Some(&door) = dice.pick(&self.space.doors).filter(|_| small || percent(dice, 25))
            && let Some(inside) = door.neighbours().into_iter().find(|tile| self.area.contains(*tile))
        {
            route.push(door + (door - inside) * 2);
        }
        route
    }

    /// With its back to a wall, and an eye on a door.
    fn post(&self, site: &Site, dice: &mut Dice) -> NpcSpawn {
        let watched = dice.pick(&self.space.doors).copied().unwrap_or(any_tile(self.area, dice));
        let out_of_the_way = |corner: &Tile| self.space.doors.iter().map(|door| apart(*door, *corner)).min();
        let free = corners(self.area).into_iter().filter(|corner| !site.glyphs[*corner].terrain().is_solid());
        let at = free.max_by_key(out_of_the_way).unwrap_or(self.area.min);
        let species = if percent(dice, 40) { Species::Coward } else { Species::Guard };
        let facing = Some(at.centre().angle_to(watched.centre()).rounded(3));
        NpcSpawn { kind: kind_of(species), at, facing, route: vec![at], ..NpcSpawn::default() }
    }
}
