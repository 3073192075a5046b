//! The fog mask over the ground: what the team sees, and how it is lit.

mod field;
mod light;

use glam::{UVec2, Vec2, Vec3, Vec4};
use skulk_shared::{Area, Barrier, Map, Tile};

use crate::Viewport;
use crate::ground::islands_in;
use crate::plane::{corner, ramp};
use crate::sight::{Gaze, Smoke};
use field::Field;
pub(crate) use field::{bounds, cover};

/// What the ground's colours are multiplied by in full darkness and in full light, and what a lamp adds close by.
const NIGHT: Vec3 = Vec3::new(0.33, 0.33, 0.44);
const DAY: Vec3 = Vec3::new(0.98, 0.91, 0.84);
const LAMP: Vec3 = Vec3::new(0.5, 0.29, 0.1);
/// The width over which the team's sight fades at its full range.
const HORIZON: f32 = 1.2;
/// How far a thief sees in smoke.
const GROPE: f32 = 1.5;

/// Two small textures over the viewport's tiles, to be stretched smoothly.
#[derive(Clone)]
pub struct FogMask {
    tints: Vec<[u8; 4]>,
    lights: Vec<[u8; 4]>,
    light: Field,
    samples: light::Samples,
}

/// Who is looking.
#[derive(Clone, Copy)]
pub(crate) enum Observers<'a> {
    Everywhere,
    At(&'a [Vec2], Smoke<'a>),
}

impl FogMask {
    /// The factor that a tint of 255 stands for.
    pub const BRIGHTEST: f32 = 1.5;
    /// The share of its own colour that a [`crate::Shown::Seen`] shape keeps in any light.
    pub const SHEEN: f32 = 0.55;
    /// The change of light in a metre that a slope of 255 stands for.
    pub const STEEPEST: f32 = 4.0;
    /// What is added to the ground as its tint falls, so that the dark is moonlit and not muddy.
    pub const HAZE: Vec3 = Vec3::new(0.085, 0.06, 0.17);

    pub(crate) fn new() -> Self {
        let light = Field::new(Area::around(Tile::default(), 0), 1);
        Self { tints: vec![[0; 4]], lights: vec![[0; 4]], light, samples: light::Samples::new() }
    }

    /// In texels.
    pub fn size(&self) -> UVec2 {
        self.light.size()
    }

    /// For each texel: what the ground's red, green and blue are multiplied by, and how far it is seen.
    pub fn tints(&self) -> &[[u8; 4]] {
        &self.tints
    }

    /// For each texel: [`Map::light`], how bright the picture is, and how steeply the light changes. The fourth is
    /// spare.
    pub fn lights(&self) -> &[[u8; 4]] {
        &self.lights
    }

    /// The factors for red, green and blue at a place, and the share of it that is seen.
    pub fn tint(&self, at: Vec2) -> (Vec3, f32) {
        let texel = self.filter(&self.tints, at);
        (texel.truncate() * Self::BRIGHTEST, texel.w)
    }

    /// The light at a place, how bright the picture is there, and by how much the light changes in a metre.
    pub fn light(&self, at: Vec2) -> [f32; 3] {
        let texel = self.filter(&self.lights, at);
        [texel.x, texel.y, texel.z * Self::STEEPEST]
    }

    pub(crate) fn disturb(&mut self, map: &Map, tile: Tile) {
        self.samples.disturb(map, tile);
    }

    pub(crate) fn update(&mut self, map: &Map, viewport: &Viewport, eyes: Observers) {
        let area = viewport.tiles();
        let grain = (viewport.scale as i32 / 4).clamp(1, 10);
        if let Some(light) = self.samples.refresh(map, area, grain) {
            self.light.clone_from(light);
            self.relight(map);
        }
        let seen = seen(map, viewport, Field::new(area, grain), eyes);
        self.tints.iter_mut().zip(seen.values).for_each(|(tint, seen)| tint[3] = seen);
        let brightness = |[red, _, _, seen]: [u8; 4]| ((u32::from(red).pow(2) * u32::from(seen)) >> 16) as u8;
        self.lights.iter_mut().zip(&self.tints).for_each(|(light, tint)| light[1] = brightness(*tint));
    }

    fn relight(&mut self, map: &Map) {
        let mut glow = light::glow(map, self.light.area, self.light.grain);
        glow.spill(map, 0.9);
        self.light.spill(map, 0.6);
        // Light from its sides would lie on an island in streaks.
        for island in islands_in(map.plan(), glow.area) {
            glow.level(island, |sum, tiles| sum / tiles);
            self.light.level(island, |sum, tiles| sum * 5 / 4 / tiles);
        }
        let table = |tint: fn(f32) -> Vec3| -> [[u8; 4]; 256] {
            std::array::from_fn(|level| {
                (tint(level as f32 / 255.0) * 255.0 / Self::BRIGHTEST).extend(0.0).to_array().map(|part| part as u8)
            })
        };
        let lit = table(|light| NIGHT.lerp(DAY, light * (0.4 + 0.6 * light)));
        let warmed = table(|glow| LAMP * glow);
        let tint = |(&light, glow): (&u8, u8)| {
            std::array::from_fn(|part| lit[usize::from(light)][part].saturating_add(warmed[usize::from(glow)][part]))
        };
        self.tints.clear();
        self.tints.extend(self.light.values.iter().zip(glow.values).map(tint));

        // A cone is outlined where the light gives out, and along a sharp shadow that line would show every texel.
        let soft = self.light.blurred();
        self.lights.clear();
        self.lights
            .extend(soft.values.iter().zip(soft.slopes(Self::STEEPEST)).map(|(light, slope)| [*light, 0, slope, 0]));
    }

    /// Blends the four texels round a place.
    fn filter(&self, texels: &[[u8; 4]], at: Vec2) -> Vec4 {
        let texel = |index: usize| Vec4::from_array(texels[index].map(f32::from));
        let last = self.size() - 1;
        let at = ((at - corner(self.light.area.min)) * self.light.grain as f32 - 0.5).clamp(Vec2::ZERO, last.as_vec2());
        let (low, high) = (at.as_uvec2(), (at.as_uvec2() + 1).min(last));
        let share = at - low.as_vec2();
        let row = |y: u32| {
            let [left, right] = [low.x, high.x].map(|x| texel((y * (last.x + 1) + x) as usize));
            left.lerp(right, share.x)
        };
        row(low.y).lerp(row(high.y), share.y) / 255.0
    }
}

fn seen(map: &Map, viewport: &Viewport, mut field: Field, eyes: Observers) -> Field {
    let range = map.tuning().team_sight.to_f32();
    match eyes {
        Observers::Everywhere => {
            let open = field.area.tiles().filter(|tile| !map.blocks(Barrier::Sight, *tile));
            open.for_each(|tile| field.fill(tile, u8::MAX));
        }
        Observers::At(eyes, smoke) => {
            for &eye in eyes.iter().filter(|eye| viewport.shows(**eye, range + 1.0)) {
                for (range, smoke) in [(range, smoke), (GROPE, Smoke::default())] {
                    let rim = Gaze::all_round(eye, range).rim(map, smoke);
                    field.stamp(eye, &rim, |distance| ramp(distance, range, range - HORIZON));
                }
            }
        }
    }
    field.spill(map, 0.0);
    // An island is seen whole, once half a tile of it is.
    islands_in(map.plan(), field.area).for_each(|island| field.level(island, |sum, _| 2 * sum));
    field
}
