//! When to shoot, and when and where to throw a coin or smoke.

use skulk_shared::{Area, Barrier, Buttons, Input, Metres, NpcView, Point, Species, State, Tile};

use crate::forecast::is_after_me;
use crate::lookout::{Lookout, Track};
use crate::sight::Sight;

/// Aim is rounded to this many bits: under a tenth of a metre at the edge of sight.
const AIM_BITS: u32 = 10;
/// A pursuer this close calls for smoke or the gun.
const CORNERED: Metres = Metres::new(2.6);

/// A button to press, at a place.
#[derive(Clone, Copy)]
pub(crate) struct Act {
    pub button: Buttons,
    pub at: Point,
}

impl Act {
    pub fn add_to(self, input: Input, from: Point) -> Input {
        let range = if self.button == Buttons::SHOOT { Metres::ZERO } else { from.distance(self.at) };
        Input { aim: from.angle_to(self.at).rounded(AIM_BITS), buttons: self.button, range, ..input }
    }
}

/// A shot at the nearest NPC in the line of fire that is `fair_game`. Constructs come last, being slow.
pub(crate) fn shot(sight: Sight, lookout: &Lookout, fair_game: impl Fn(&Track) -> bool) -> Option<Act> {
    let in_view = lookout.tracks.values().filter(|track| track.seen == sight.now && sight.me.bolts > 0);
    let targets = in_view.filter(|track| track.npc.species != Species::Inspector && fair_game(track));
    let aims = targets.filter_map(|track| {
        let is_construct = track.npc.species == Species::Construct;
        let place = if is_construct { nearest_cell(sight, &track.npc)? } else { track.npc.at };
        let flight = sight.at.distance(place).0 / sight.tuning.bolt_speed.0.0.max(1);
        let place = if is_construct { place } else { place + track.heading().offset(track.speed * flight) };
        sight.map.clear(Barrier::Body, sight.at, place).then_some((
            is_construct,
            sight.at.distance_squared(place),
            place,
        ))
    });
    aims.min().map(|(.., at)| Act { button: Buttons::SHOOT, at })
}

pub(crate) fn nearest_cell(sight: Sight, construct: &NpcView) -> Option<Point> {
    let hull = sight.known.hulls.get(&construct.id)?;
    let cells = hull.solid_cells().map(|cell| construct.at + hull.to_offset(cell.centre()));
    cells.min_by_key(|cell| cell.distance_squared(sight.at))
}

/// With a pursuer at its heels: smoke if it has any, and else the gun, if that will be enough.
pub(crate) fn last_resort(sight: Sight, lookout: &Lookout) -> Option<Act> {
    let traits = |track: &Track| sight.known.npcs.get(&track.npc.id).map(|profile| profile.traits);
    let is_upon_me = |track: &Track| {
        matches!(track.npc.state, State::Chase | State::Attack)
            && track.npc.senses.is_some()
            && track.npc.at.within(if track.wounds > 0 { CORNERED * 3 } else { CORNERED }, sight.at)
            && traits(track).is_some_and(|traits| !traits.touch && is_after_me(sight, track, &traits))
    };
    let pursuer = lookout.tracks.values().find(|track| is_upon_me(track))?;
    if sight.me.smoke_bombs > 0 {
        return Some(Act { button: Buttons::SMOKE, at: sight.at.towards(pursuer.npc.at, Metres::HALF) });
    }
    let can_fell =
        |track: &Track| traits(track).is_some_and(|it| it.strength <= track.wounds.saturating_add(sight.me.bolts));
    shot(sight, lookout, |track| is_upon_me(track) && can_fell(track))
}

/// A coin that draws a guard off the `way` that it watches, and not towards the team.
pub(crate) fn distraction(sight: Sight, lookout: &Lookout, way: &[Tile]) -> Option<Act> {
    let way = &way[..way.len().min(16)];
    let watches = |track: &&Track| {
        let npc = &track.npc;
        let covers = |tile: &Tile| {
            npc.at.within(npc.view, tile.centre()) && sight.map.clear(Barrier::Sight, npc.at, tile.centre())
        };
        let listens = sight.known.npcs.get(&npc.id).is_some_and(|profile| !profile.traits.deaf);
        track.is_settled()
            && npc.state.is_calm()
            && npc.species != Species::Inspector
            && listens
            && way.iter().any(covers)
    };
    let guard = lookout.tracks.values().filter(watches).min_by_key(|track| track.npc.at.distance_squared(sight.at))?;

    let landings = Area::near(guard.npc.at, sight.tuning.coin_noise).tiles().map(Tile::centre).filter(|place| {
        guard.npc.at.within(sight.tuning.coin_noise - Metres::HALF, *place)
            && sight.at.within(sight.tuning.throw_range, *place)
            && sight.map.clear(Barrier::Body, guard.npc.at, *place)
            && sight.map.clear(Barrier::Body, sight.at, *place)
    });
    let avoided = way.iter().map(|tile| tile.centre()).chain(sight.view.thieves.iter().map(|thief| thief.motion.at));
    let clearance = |place: &Point| avoided.clone().map(|other| other.distance_squared(*place)).min().unwrap_or(0);
    let at = landings.max_by_key(clearance).filter(|place| clearance(place) >= Metres::whole(3).squared())?;
    (sight.me.coins > 0).then_some(Act { button: Buttons::COIN, at })
}
