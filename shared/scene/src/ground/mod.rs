//! The ground: all that stands still, painted in colour and as a blueprint.

mod blueprint;
mod decor;
mod floors;
mod furniture;
mod islands;
mod walls;

use glam::{UVec2, Vec2};
use skulk_shared::{Area, FloorPlan, Map, RoomId, Rooms, Terrain, Tile, TileState};

use crate::palette::{BRICK, ICE, INK, SAFE};
use crate::pen::Pen;
use crate::plane::{corner, grown, ramp};
use crate::raster::Canvas;
use crate::{Colour, Shape};
use decor::Decor;
pub(crate) use furniture::back_to_wall;
pub(crate) use islands::islands_in;
pub(crate) use walls::cracks;

/// Below this many pixels to a metre, each tile is one flat colour.
const DETAIL: u32 = 6;
/// From this many, every line is at least half a pixel wide.
const FINE: u32 = 22;

/// The rooms of a floor plan, and how each is decorated.
pub struct Ground {
    rooms: Rooms,
    decors: Vec<Decor>,
}

/// Pixels in reading order: red, green and blue in full light, then the strength of the blueprint's chalk.
pub struct Sheet {
    pub size: UVec2,
    pub pixels: Vec<u8>,
}

impl Sheet {
    fn of(size: UVec2, mut pixels: Vec<u8>, chalk: &Canvas, scale: u32) -> Self {
        // From afar the lines are thinner than a pixel, so they are drawn brighter.
        let pressure = if scale < FINE { 1.6 } else { 1.0 };
        for (pixel, chalk) in pixels.as_chunks_mut::<4>().0.iter_mut().zip(chalk.pixels.pixels()) {
            pixel[3] = (f32::from(chalk.red()) * pressure) as u8;
        }
        Self { size, pixels }
    }
}

impl Ground {
    pub fn new(plan: &FloorPlan) -> Self {
        let rooms = Rooms::of(plan);
        Self { decors: Decor::choose(plan, &rooms), rooms }
    }

    pub(crate) fn rooms(&self) -> &Rooms {
        &self.rooms
    }

    /// The tiles whose paint changes with the state of this one.
    pub fn touched_by(map: &Map, tile: Tile) -> Option<Area> {
        matches!(map.terrain(tile), Terrain::Brick | Terrain::Glass).then(|| Area::around(tile, 1))
    }

    /// Paints some tiles at `scale` pixels to a metre. Sheets of neighbouring areas join without a seam.
    pub fn paint(&self, map: &Map, area: Area, scale: u32) -> Sheet {
        let size = UVec2::new(area.width() as u32, area.height() as u32) * scale;
        if scale < DETAIL {
            return Sheet { size, pixels: self.flat(map, area, scale) };
        }
        let mut colour = Canvas::new(corner(area.min), size, scale, INK);
        each_tile(&mut colour, area, |pen, tile| floors::floor(pen, tile, self.decor_at(map, tile)));
        each_tile(&mut colour, area, |pen, tile| {
            self.rooms.at(tile).into_iter().for_each(|room| floors::trim(pen, map, tile, &self.decors[room.index()]));
        });
        self.lay_rugs(&mut colour, area);
        each_tile(&mut colour, area, |pen, tile| floors::overlay(pen, map, tile));
        shade_by_walls(colour.pixels.data_mut(), map, area, scale);
        each_tile(&mut colour, area, |pen, tile| {
            walls::draw(pen, map, tile, self.decor_at(map, tile + Tile::new(0, 1)))
        });
        self.dress_islands(&mut colour, map, area);
        each_tile(&mut colour, grown(area, 1), |pen, tile| furniture::draw(pen, map, tile));

        let mut chalk = Canvas::new(corner(area.min), size, scale, blueprint::chalk(0.0));
        each_tile(&mut chalk, area, |pen, tile| blueprint::draw(pen, map, tile));
        each_tile(&mut chalk, grown(area, 1), |pen, tile| {
            furniture::draw(&mut pen.here().chalk(blueprint::chalk(0.42), blueprint::chalk(0.03)), map, tile);
        });

        Sheet::of(size, colour.pixels.take(), &chalk, scale)
    }

    /// The same in flat colours and plain lines, which is many times quicker, for when much is seen from afar.
    pub fn sketch(&self, map: &Map, area: Area, scale: u32) -> Sheet {
        let size = UVec2::new(area.width() as u32, area.height() as u32) * scale;
        let mut chalk = Canvas::new(corner(area.min), size, scale, blueprint::chalk(0.0));
        each_tile(&mut chalk, area, |pen, tile| blueprint::sketch(pen, map, tile));
        Sheet::of(size, self.flat(map, area, scale), &chalk, scale)
    }

    /// A doorway or a breach has the floor of a room beside it. Solid wall has none.
    fn decor_at(&self, map: &Map, tile: Tile) -> Option<&Decor> {
        let room = || std::iter::once(tile).chain(tile.neighbours()).find_map(|tile| self.rooms.at(tile));
        (map.terrain(tile) != Terrain::Wall).then(|| room().map_or(&Decor::BARE, |room| &self.decors[room.index()]))
    }

    fn lay_rugs(&self, canvas: &mut Canvas, area: Area) {
        let mut rooms: Vec<RoomId> = area.tiles().filter_map(|tile| self.rooms.at(tile)).collect();
        rooms.sort_unstable();
        rooms.dedup();
        let mut shapes = Vec::new();
        rooms.into_iter().for_each(|room| floors::rug(&mut Pen::new(&mut shapes), &self.decors[room.index()]));
        flush(canvas, &mut shapes);
    }

    fn dress_islands(&self, canvas: &mut Canvas, map: &Map, area: Area) {
        let mut shapes = Vec::new();
        for island in islands_in(map.plan(), area) {
            let decor = self.decor_at(map, island.min - Tile::new(1, 0)).unwrap_or(&Decor::BARE);
            islands::draw(&mut Pen::new(&mut shapes), island, decor);
            flush(canvas, &mut shapes);
        }
    }

    fn flat(&self, map: &Map, area: Area, scale: u32) -> Vec<u8> {
        let texel = |tile: Tile| {
            let colour = match (standing(map, tile), self.decor_at(map, tile)) {
                (Terrain::Brick, _) => BRICK,
                (Terrain::Glass, _) => ICE,
                (Terrain::Exit, _) => SAFE,
                (Terrain::Foliage, _) => furniture::LEAF,
                (_, Some(decor)) => decor.colour,
                (_, None) => walls::CAP,
            };
            Colour { alpha: blueprint::tone(map, tile), ..colour }.to_array().map(|part| (part * 255.0) as u8)
        };
        let row = |y: i32| {
            let texels =
                (area.min.x..=area.max.x).flat_map(|x| std::iter::repeat_n(texel(Tile::new(x, y)), scale as usize));
            texels.flatten().collect::<Vec<u8>>().repeat(scale as usize)
        };
        (area.min.y..=area.max.y).flat_map(row).collect()
    }
}

/// What is at a tile now: a breach is floor.
fn standing(map: &Map, tile: Tile) -> Terrain {
    match map.terrain(tile) {
        Terrain::Brick | Terrain::Glass if map.state(tile) == TileState::Broken => Terrain::Floor,
        terrain => terrain,
    }
}

/// Draws tile by tile, with a pen whose origin is the tile's top left corner.
fn each_tile(canvas: &mut Canvas, area: Area, draw: impl Fn(&mut Pen, Tile)) {
    let mut shapes = Vec::new();
    for tile in area.tiles() {
        draw(&mut Pen::new(&mut shapes).at(corner(tile)), tile);
        flush(canvas, &mut shapes);
    }
}

fn flush(canvas: &mut Canvas, shapes: &mut Vec<Shape>) {
    shapes.drain(..).for_each(|shape| _ = canvas.draw(&shape.form, shape.colour));
}

/// Darkens the floor at the foot of walls, to give them weight. It is too narrow to be taken for cover.
fn shade_by_walls(pixels: &mut [u8], map: &Map, area: Area, scale: u32) {
    const FALL: Vec2 = Vec2::new(0.04, 0.08);
    let is_wall = |tile| matches!(standing(map, tile), Terrain::Wall | Terrain::Brick);
    for tile in area.tiles().filter(|tile| !is_wall(*tile)) {
        let walls = Area::around(tile, 1).tiles().filter(|wall| is_wall(*wall));
        let walls: Vec<Vec2> = walls.map(|wall| corner(wall - tile) + 0.5 + FALL).collect();
        if walls.is_empty() {
            continue;
        }
        let first = corner(tile - area.min).as_uvec2() * scale;
        for (x, y) in (0..scale).flat_map(|y| (0..scale).map(move |x| (x, y))) {
            let at = (UVec2::new(x, y).as_vec2() + 0.5) / scale as f32;
            let gaps = walls.iter().map(|wall| ((at - *wall).abs() - 0.5).max(Vec2::ZERO).length_squared());
            let kept = 1.0 - 0.42 * ramp(gaps.fold(1.0, f32::min).sqrt(), 0.42, 0.0).powi(2);
            let index = ((first.y + y) * area.width() as u32 * scale + first.x + x) as usize * 4;
            pixels[index..index + 3].iter_mut().for_each(|part| *part = (f32::from(*part) * kept) as u8);
        }
    }
}

/// A strip along the inside of one side of a tile.
fn edge(pen: &mut Pen, side: Tile, width: f32, colour: Colour) {
    let out = corner(side);
    pen.slab(0.5 + out * (0.5 - width / 2.0), 0.5 - out.abs() * (0.5 - width / 2.0), 0.0, colour);
}

/// Strips along those sides of a tile that have something other than `alike` beyond them.
fn border(pen: &mut Pen, tile: Tile, width: f32, colour: Colour, alike: impl Fn(Tile) -> bool) {
    Tile::SIDES.into_iter().filter(|side| !alike(tile + *side)).for_each(|side| edge(pen, side, width, colour));
    for step in Tile::DIAGONALS.into_iter().filter(|step| !alike(tile + *step)) {
        pen.slab(0.5 + corner(step) * (0.5 - width / 2.0), Vec2::splat(width / 2.0), 0.0, colour);
    }
}

/// Slanting lines that run on from tile to tile.
fn hatch(pen: &mut Pen, width: f32, colour: Colour) {
    for step in [0.25, 0.75] {
        pen.line([(0.0, step), (step, 0.0)], width, colour);
        pen.line([(step, 1.0), (1.0, step)], width, colour);
    }
}
