//! When to shoot, and when and where to throw a coin or smoke.

use skulk_shared::quantize::{AIM_BITS, RANGE_STEP};
use skulk_shared::{Area, Barrier, Buttons, Fraction, Input, Metres, NpcView, Point, State, Tile};

use crate::sight::Sight;
use crate::tracker::{Track, Tracker};

/// A pursuer this close calls for smoke or the gun.
const CORNERED: Metres = Metres::new(2.6);
/// A coin lands at least this far from the thieves and their way.
const OUT_OF_THE_WAY: Metres = Metres::whole(3);

/// A button to press, at a place.
#[derive(Clone, Copy)]
pub(crate) struct Press {
    pub button: Buttons,
    pub at: Point,
}

impl Press {
    pub fn add_to(self, input: Input, from: Point) -> Input {
        let range = if self.button == Buttons::SHOOT { Metres::ZERO } else { from.distance(self.at) };
        // The network would round it down, and every throw would fall short.
        let range = RANGE_STEP * ((range + RANGE_STEP / 2).0 / RANGE_STEP.0);
        Input { aim: from.angle_to(self.at).rounded(AIM_BITS), buttons: self.button, range, ..input }
    }
}

/// A shot at the nearest NPC in the line of fire that is `fair_game`. Constructs come last, being slow.
pub(crate) fn shot(sight: Sight, tracker: &Tracker, fair_game: impl Fn(&Track) -> bool) -> Option<Press> {
    let in_view = tracker.tracks.values().filter(|track| track.seen == sight.now && sight.me.bolts > 0);
    let targets = in_view.filter(|track| track.npc.abilities().is_hurt_by_bolts() && fair_game(track));
    let aims = targets.filter_map(|track| {
        let is_construct = track.npc.abilities().has_hull;
        let place = if is_construct { nearest_cell(sight, &track.npc)? } else { track.npc.at };
        let flight = sight.at.distance(place).0 / sight.tuning.bolt_speed.0.0.max(1);
        let place = if is_construct { place } else { place + track.heading().offset(track.speed * flight) };
        let is_open =
            sight.at.within(sight.tuning.bolt_range, place) && sight.map.clear(Barrier::Body, sight.at, place);
        is_open.then_some((is_construct, sight.at.distance_squared(place), place))
    });
    aims.min().map(|(.., at)| Press { button: Buttons::SHOOT, at })
}

pub(crate) fn nearest_cell(sight: Sight, construct: &NpcView) -> Option<Point> {
    let hull = sight.known.hulls.get(&construct.id)?;
    let cells = hull.solid_cells().map(|cell| construct.at + hull.to_offset(cell.centre()));
    cells.min_by_key(|cell| cell.distance_squared(sight.at))
}

/// Smoke at its own feet, for an NPC who is nearly sure of it or at its heels.
pub(crate) fn smoke(sight: Sight, tracker: &Tracker) -> Option<Press> {
    let is_nearly_sure = |npc: &NpcView| {
        npc.state == State::Suspicious && npc.senses == Some(sight.me.id) && npc.meter > Fraction::new(0.75)
    };
    let threat = tracker.tracks.values().find(|track| {
        sight.me.smoke_bombs > 0 && track.seen == sight.now && (is_nearly_sure(&track.npc) || is_upon_me(sight, track))
    })?;
    Some(Press { button: Buttons::SMOKE, at: sight.at.towards(threat.npc.at, Metres::HALF) })
}

/// The gun, on a pursuer that the bolts will be enough for.
pub(crate) fn last_resort(sight: Sight, tracker: &Tracker) -> Option<Press> {
    let can_fell = |track: &Track| track.traits.strength <= track.wounds.saturating_add(sight.me.bolts);
    shot(sight, tracker, |track| is_upon_me(sight, track) && can_fell(track))
}

fn is_upon_me(sight: Sight, track: &Track) -> bool {
    matches!(track.npc.state, State::Chase | State::Attack)
        && track.npc.senses.is_some()
        && track.npc.at.within(if track.wounds > 0 { CORNERED * 3 } else { CORNERED }, sight.at)
        && track.is_after_me(sight)
}

/// Smoke over a guard who watches the `way`.
pub(crate) fn screen(sight: Sight, tracker: &Tracker, way: &[Tile]) -> Option<Press> {
    let guard = tracker.blocker(sight, way).filter(|_| sight.me.smoke_bombs > 0)?.npc.at;
    let at = sight.at.towards(guard, sight.tuning.throw_range);
    let is_good = at.within(sight.tuning.smoke_radius, guard) && sight.map.clear(Barrier::Body, sight.at, at);
    is_good.then_some(Press { button: Buttons::SMOKE, at })
}

/// A coin that draws a guard off the `way` that it watches, and not towards the team.
pub(crate) fn distraction(sight: Sight, tracker: &Tracker, way: &[Tile]) -> Option<Press> {
    let guard = tracker.blocker(sight, way).filter(|track| !track.traits.deaf && sight.me.coins > 0)?.npc.at;
    let landings = Area::near(guard, sight.tuning.coin_noise).tiles().map(Tile::centre).filter(|place| {
        guard.within(sight.tuning.coin_noise - Metres::HALF, *place)
            && sight.at.within(sight.tuning.throw_range, *place)
            && sight.map.clear(Barrier::Body, guard, *place)
            && sight.map.clear(Barrier::Body, sight.at, *place)
    });
    let avoided = way.iter().map(|tile| tile.centre()).chain(sight.view.thieves.iter().map(|thief| thief.motion.at));
    let clearance = |place: &Point| avoided.clone().map(|other| other.distance_squared(*place)).min().unwrap_or(0);
    let at = landings.max_by_key(clearance).filter(|place| clearance(place) >= OUT_OF_THE_WAY.squared())?;
    Some(Press { button: Buttons::COIN, at })
}
