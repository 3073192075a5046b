//! Cones of sight. A cone covers a place exactly when the NPC would see a thief there, in the light that is there.

use glam::Vec2;
use skulk_shared::{Fraction, Map, Metres, NpcView, Rooms, State};

use crate::plane::{FARTHEST, ramp, tile_at};
use crate::sight::{Gaze, Rays, Smoke};
use crate::{Colour, FogMask, Placed, palette};

/// A calm NPC's cone is cool, to stand out from lamplight.
const BEAM: Colour = Colour::hex(0xb9ecff);

#[derive(Clone, Debug)]
pub struct Cone {
    pub eye: Vec2,
    /// The direction of its middle.
    pub along: Vec2,
    /// The turn from there to either side.
    pub spread: f32,
    /// Where its rays end in full light, from one side to the other.
    pub rim: Vec<Vec2>,
    /// How far it reaches in full darkness, and in full light.
    pub range: [f32; 2],
    /// The share of its range that suspicion has filled.
    pub meter: f32,
    pub colour: Colour,
}

impl Cone {
    /// None while the NPC is not looking.
    pub(crate) fn of(npc: &Placed<NpcView>, map: &Map, rooms: &Rooms, smoke: Smoke, rays: Rays) -> Option<Self> {
        let view = npc.view;
        let inspects = view.abilities().inspects;
        let range = |light| map.tuning().sight_range(Self::reach(&view), light).to_f32();
        let ranges = [Fraction::ZERO, Fraction::ONE].map(range);
        let (range, colour) = match view.state {
            State::Inspect if inspects => ([ranges[1]; 2], palette::EVIDENCE),
            _ if inspects => return None,
            state if state.is_calm() => (ranges, BEAM),
            state => (ranges, palette::state(state)),
        };
        let meter = if view.state == State::Suspicious { view.meter.to_f32() } else { 0.0 };
        let spread = f32::from(view.fov.min(360)).to_radians() / 2.0;
        let gaze = Gaze { eye: npc.at, facing: npc.facing, spread, range: range[1], rays };
        let confined_to = rooms.at(tile_at(npc.at)).filter(|_| view.confined && !inspects);
        let rim = match confined_to {
            Some(room) => gaze.rim_in_room(map, rooms, room, smoke),
            None => gaze.rim(map, smoke),
        };
        Some(Self { eye: npc.at, along: Vec2::from_angle(npc.facing), spread, rim, range, meter, colour })
    }

    /// How far an NPC's cone goes in full light. Distance does not matter to an inspector, whatever its `view`.
    pub(crate) fn reach(npc: &NpcView) -> Metres {
        if npc.abilities().inspects { FARTHEST } else { npc.view.clamp(Metres(1), FARTHEST) }
    }

    /// The polygon of all that it covers in full light.
    pub(crate) fn outline(&self) -> Vec<Vec2> {
        [&[self.eye], &self.rim[..]].concat()
    }

    /// How far it reaches in this share of full light.
    pub(crate) fn range_in(&self, light: f32) -> f32 {
        let [dark, lit] = self.range;
        dark + (lit - dark) * light
    }

    /// A place as the eye has it: how far ahead, and how far to the right.
    pub fn offset(&self, place: Vec2) -> Vec2 {
        Vec2::new(self.along.dot(place - self.eye), self.along.perp_dot(place - self.eye))
    }

    /// The line of its right side, `[a, b, c]`: an offset is `a * x + b * |y| + c` inside it. A full circle has none.
    pub fn side(&self) -> [f32; 3] {
        if self.spread > 3.1 { [0.0, 0.0, 1.0] } else { [self.spread.sin(), -self.spread.cos(), 0.0] }
    }

    /// Its colour at a place within its rim. It is thinner over what is dim, where a little goes a long way, and has a
    /// dark edge to stand out from what is bright. The window's shader does the same sums, and a test of the
    /// client compares the two pictures.
    pub fn colour_at(&self, place: Vec2, fog_mask: &FogMask) -> Colour {
        let [light, backdrop, slope] = fog_mask.light(place);
        let (offset, [a, b, c], [dark, lit]) = (self.offset(place), self.side(), self.range);
        let distance = offset.length();
        let range = self.range_in(light);
        // At the edge of a shadow the range falls steeply, which would make the cone's own edge too thin to draw.
        let steepness = if distance >= dark { slope * (lit - dark) } else { 0.0 };
        let depth = ((range - distance) / steepness.max(1.0)).min(a * offset.x + b * offset.y.abs() + c);
        let edge = 0.9 * (1.0 - ramp(depth, 0.08, 0.11)) + 0.22 * (1.0 - ramp(depth, 0.0, 0.7));
        let stripe = ramp(((distance * 2.5).fract() - 0.5).abs(), 0.2, 0.3);
        let filled = ramp(self.meter * range - distance, 0.0, 0.05) * (0.35 + 0.3 * stripe);
        let body = 0.2 + 0.25 * (1.0 - distance / lit) + edge + filled;
        let opacity = (body * (0.22 + 0.85 * backdrop)).min(0.9) * ramp(depth, 0.0, 0.02);
        self.colour.shade(0.3 + 0.7 * ramp(depth, 0.025, 0.05)).fade(opacity)
    }
}
