//! A construct: riveted cells that crack and fall away, and an eye that turns.

use glam::{Vec2, vec2};
use skulk_shared::{Hp, Hull, Known, NpcView, Part, Tile};

use crate::ground::cracks;
use crate::palette::{self, AMBER, INK, PAPER};
use crate::pen::Pen;
use crate::plane::{centre, place, roll};
use crate::{Colour, Placed};

const IRON: Colour = Colour::hex(0x687590);
const RUST: Colour = Colour::hex(0x8c3f3a);
const EMBER: Colour = Colour::hex(0xe8853a);
const BRASS: Colour = Colour::hex(0xc9903c);
/// The most cells that are drawn with a bevel each.
const BEVELLED: usize = 1024;

/// From a construct's centre to the middle of one of its cells.
pub(crate) fn cell_offset(hull: &Hull, cell: Tile) -> Vec2 {
    place(hull.to_offset(cell.centre()))
}

pub(super) fn draw(pen: &mut Pen, npc: &Placed<NpcView>, known: &Known, now: f32) {
    if let Some(hull) = known.hulls.get(&npc.view.id) {
        let shudder = if npc.view.winding_up { Vec2::from_angle(now * 70.0) * 0.015 } else { Vec2::ZERO };
        let mut pen = pen.at(shudder - place(hull.half_size())).scaled(Hull::CELL.to_f32());
        frame(&mut pen, hull, now);
        cells(&mut pen, hull, known.map.tuning().cell_hp);
    }
    let colour = if npc.view.state.is_calm() { AMBER } else { palette::state(npc.view.state) };
    let size =
        known.hulls.get(&npc.view.id).map_or(1.0, |hull| (place(hull.half_size()).min_element() * 0.7).clamp(0.9, 1.8));
    let mut eye = pen.here().turned(npc.facing).scaled(size);
    eye.glow(Vec2::ZERO, 0.9, colour.fade(0.5));
    eye.slab((0.3, 0.0), (0.24, 0.085), 0.03, IRON.shade(0.5).inked());
    eye.slab((0.52, 0.0), (0.04, 0.115), 0.02, BRASS.inked());
    eye.star(Vec2::ZERO, 10, [0.33, 0.27], BRASS.inked());
    eye.disc(Vec2::ZERO, 0.2, colour.inked());
    eye.oval((0.06, 0.0), (0.11, 0.05), INK);

    if npc.view.winding_up {
        eye.glow((0.6, 0.0), 0.7, colour);
        eye.at((0.6, 0.0)).turned(now * 9.0).star(Vec2::ZERO, 4, [0.3, 0.07], PAPER);
    }
}

/// Each row's unbroken stretches of cells, as middle and half size.
fn runs(hull: &Hull, wanted: impl Fn(Tile) -> bool + Copy) -> impl Iterator<Item = (Vec2, Vec2)> {
    let starts = hull.parts.area().tiles().filter(move |cell| wanted(*cell) && !wanted(*cell - Tile::new(1, 0)));
    starts.map(move |start| {
        let length = (0..).take_while(|x| wanted(start + Tile::new(*x, 0))).count() as f32;
        (centre(start) + vec2(length - 1.0, 0.0) / 2.0, vec2(length, 1.0) / 2.0)
    })
}

/// What bolts pass through: trim, and the burnt-out struts where cells were.
fn frame(pen: &mut Pen, hull: &Hull, now: f32) {
    let is = |part| move |cell| hull.parts.get(cell) == Some(&part);
    for (at, half) in runs(hull, |cell| is(Part::Solid)(cell) && !hull.is_solid(cell)) {
        pen.slab(at, half, 0.0, INK.fade(0.3));
        pen.slab(at, vec2(half.x, 0.08), 0.0, BRASS.shade(0.45));
    }
    for cell in hull.parts.area().tiles().filter(|cell| is(Part::Trim)(*cell)) {
        let spin = if (cell.x + cell.y) % 2 == 0 { now } else { 0.4 - now };
        let mut cog = pen.at(centre(cell)).turned(spin * 2.0);
        cog.slab(Vec2::ZERO, (0.42, 0.42), 0.1, BRASS.shade(0.75 + 0.3 * roll(cell, 0)).inked());
        cog.disc(Vec2::ZERO, 0.17, INK);
    }
}

fn cells(pen: &mut Pen, hull: &Hull, whole: Hp) {
    let solid = |cell| hull.is_solid(cell);
    runs(hull, solid).for_each(|(at, half)| pen.slab(at + vec2(0.4, 0.8), half, 0.0, INK.fade(0.6)));
    runs(hull, solid).for_each(|(at, half)| pen.slab(at, half + 0.14, 0.14, INK.inked()));
    let middle = centre(hull.parts.area().max) / 2.0 + 0.25;
    for cell in hull.solid_cells() {
        let wounded =
            cell.neighbours().into_iter().any(|next| hull.parts.get(next) == Some(&Part::Solid) && !solid(next));
        // Rings of armour, which catch the light at the top left like a dome.
        let outward = (centre(cell) - middle) / middle;
        let banded = (centre(cell).distance(middle) / 1.5) as i32 % 3 == 2;
        let metal = if wounded {
            EMBER
        } else if banded {
            RUST
        } else {
            IRON
        };
        let plate =
            metal.shade(1.1 - 0.22 * outward.element_sum() - 0.15 * outward.length_squared() + 0.1 * roll(cell, 0));
        pen.slab(centre(cell), (0.48, 0.48), 0.06, plate.shade(0.78));
        if hull.parts.cells().len() <= BEVELLED {
            pen.slab(centre(cell) - 0.05, (0.42, 0.42), 0.06, plate);
            if (cell.x + cell.y) % 2 == 0 && banded {
                pen.disc(centre(cell), 0.15, BRASS.mix(PAPER, 0.3));
            }
        }
        if hull.hp[cell] < whole {
            cracks(&mut pen.at(centre(cell)), cell, 1.0 - f32::from(hull.hp[cell].0) / f32::from(whole.0), INK);
        } else if wounded {
            cracks(&mut pen.at(centre(cell)), cell, 0.0, INK);
        }
    }
}
