//! Where an object lies on the grid, once it is aligned, rotated and moved with its layer.

use std::f64::consts::TAU;

use skulk_shared::{Area, Tile};

use super::model::{Layer, Map, Object, Pixels, Shape};
use super::raster::{self, Spot};

/// Keeps sums of coordinates far from overflow, whatever a file says. In tiles.
const FAR: f64 = 1e7;

/// An object's own frame, in which its shape starts at 0 and is not rotated.
pub(super) struct Footprint<'m> {
    object: &'m Object,
    /// A tile object is measured up from its bottom, so its height is negative.
    size: Pixels,
    /// Where the shape starts, from the point that it is rotated about.
    start: Pixels,
    layer_offset: Pixels,
    tile_size: Pixels,
}

/// What a shape is made of, in tiles.
pub(super) enum Outline {
    /// A rectangle that lies along the grid.
    Block(Area),
    Polygon(Vec<Spot>),
    Line(Vec<Spot>),
}

impl<'m> Footprint<'m> {
    pub fn of(map: &Map, layer: &Layer, object: &'m Object) -> Self {
        let plain =
            Self { object, size: object.size, start: [0.0; 2], layer_offset: layer.offset, tile_size: map.tile_size };
        if matches!(object.shape, Shape::Point | Shape::Polygon(_) | Shape::Polyline(_)) {
            return Self { size: [0.0; 2], ..plain };
        }
        let Some((tileset, _)) = &object.tile else { return plain };
        let pictures = object.tile_info().map(|tile| tile.size).into_iter().chain([tileset.tile_size]);
        let picture = pictures.into_iter().find(|size| size[0] > 0.0 && size[1] > 0.0).unwrap_or(map.tile_size);
        let [width, height] =
            [0, 1].map(|axis| if object.size[axis] == 0.0 { picture[axis] } else { object.size[axis] });
        let left = tileset.offset[0] * width / picture[0] - tileset.anchor[0] * width;
        let bottom = tileset.offset[1] * height / picture[1] + tileset.anchor[1] * height;
        Self { size: [width, -height], start: [left, bottom], ..plain }
    }

    /// A line's corners, or the middle of any other shape. There is at least one.
    pub fn points(&self) -> impl Iterator<Item = Tile> {
        let corners = self.corners();
        let middle = corners.is_empty().then(|| self.size.map(|side| side / 2.0));
        corners.iter().copied().chain(middle).map(|point| self.tile(point))
    }

    pub fn outline(&self) -> Outline {
        let spots = |points: &[Pixels]| points.iter().map(|point| self.spot(*point)).collect();
        let [width, height] = self.size;
        let is_flat = width == 0.0 || height == 0.0;
        match &self.object.shape {
            Shape::Polygon(corners) if !corners.is_empty() => Outline::Polygon(spots(corners)),
            Shape::Polyline(points) if !points.is_empty() => Outline::Line(spots(points)),
            Shape::Ellipse if !is_flat => Outline::Polygon(self.rounded([width.abs() / 2.0, height.abs() / 2.0])),
            Shape::Capsule if !is_flat => Outline::Polygon(self.rounded([width.abs().min(height.abs()) / 2.0; 2])),
            _ if self.object.rotation % 90.0 == 0.0 => Outline::Block(self.block()),
            _ => Outline::Polygon(spots(&[[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]])),
        }
    }

    fn corners(&self) -> &[Pixels] {
        match &self.object.shape {
            Shape::Polygon(corners) | Shape::Polyline(corners) => corners,
            _ => &[],
        }
    }

    /// The tiles whose centres a rectangle covers. One that is thinner than a tile takes those under its middle.
    fn block(&self) -> Area {
        let is_upright = self.object.rotation % 180.0 == 0.0;
        let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
            let side = self.size[axis];
            let tile = self.tile_size[if is_upright { axis } else { 1 - axis }];
            let margin = (tile.min(side.abs()) / 2.0).copysign(side);
            (margin, side - margin * 1.001)
        });
        let middle = self.tile(self.size.map(|side| side / 2.0));
        Area::around(middle, 0).including(self.tile([left, top])).including(self.tile([right, bottom]))
    }

    /// Its rectangle with the corners rounded to these radii, as a polygon that is true to a hundredth of a tile.
    fn rounded(&self, radii: Pixels) -> Vec<Spot> {
        let radius = (radii[0] / self.tile_size[0]).max(radii[1] / self.tile_size[1]);
        let count = 4 * (16 + (radius as usize).min(240));
        let corner = |index: usize| {
            let (sine, cosine) = ((index as f64 + 0.5) * TAU / count as f64).sin_cos();
            self.spot([(0, cosine), (1, sine)].map(|(axis, share)| {
                let straight = self.size[axis].abs() / 2.0 - radii[axis];
                self.size[axis] / 2.0 + straight.copysign(share) + radii[axis] * share
            }))
        };
        (0..count).map(corner).collect()
    }

    fn tile(&self, point: Pixels) -> Tile {
        raster::tile_at(self.spot(point))
    }

    fn spot(&self, point: Pixels) -> Spot {
        let [x, y] = [0, 1].map(|axis| self.start[axis] + point[axis]);
        let (sine, cosine) = self.object.rotation.to_radians().sin_cos();
        let turned = [x * cosine - y * sine, x * sine + y * cosine];
        let pixel = [0, 1].map(|axis| self.layer_offset[axis] + self.object.position[axis] + turned[axis]);
        in_tiles(pixel, self.tile_size)
    }
}

/// How far a layer's offset moves its tiles, to the nearest tile.
pub(super) fn shift(map: &Map, layer: &Layer) -> Tile {
    raster::tile_at(in_tiles(layer.offset, map.tile_size).map(|tiles| tiles + 0.5))
}

fn in_tiles(pixel: Pixels, tile_size: Pixels) -> Spot {
    [0, 1].map(|axis| match pixel[axis] / tile_size[axis] {
        tiles if tiles.is_nan() => FAR,
        tiles => raster::snapped(tiles.clamp(-FAR, FAR)),
    })
}
