//! A Tiled map's layers, with the groups taken apart, and where their tiles and objects lie on the level's grid.

use skulk_shared::{Area, Tile};
use tiled::{ChunkData, Layer, LayerTile, LayerType, Map, Object, ObjectAlignment, ObjectShape, TileLayer};

/// Keeps sums of coordinates far from overflow, whatever a file says.
const FAR: f32 = 1e7;

pub(super) struct Flat<'a> {
    pub layer: Layer<'a>,
    /// Its own name, then those of the groups that it is in.
    pub names: Vec<String>,
    /// In pixels.
    offset: [f32; 2],
    tile_size: [f32; 2],
}

/// From the bottom up.
pub(super) fn flatten<'a>(map: &'a Map) -> Vec<Flat<'a>> {
    let tile_size = [map.tile_width, map.tile_height].map(|pixels| pixels.max(1) as f32);
    let flat = |layer: Layer<'a>, outer: &[String], [x, y]: [f32; 2]| {
        let names = [std::slice::from_ref(&layer.name), outer].concat();
        Flat { names, offset: [x + layer.offset_x, y + layer.offset_y], layer, tile_size }
    };
    let mut pending: Vec<_> = map.layers().map(|layer| flat(layer, &[], [0.0; 2])).collect();
    let mut flats = Vec::new();
    while let Some(next) = pending.pop() {
        match next.layer.layer_type() {
            LayerType::Group(group) => {
                pending.extend(group.layers().map(|layer| flat(layer, &next.names, next.offset)))
            }
            _ => flats.push(next),
        }
    }
    flats.reverse();
    flats
}

/// Each with the layer that it is on.
pub(super) fn objects<'a, 'm>(layers: &'a [Flat<'m>]) -> impl Iterator<Item = (&'a Flat<'m>, Object<'m>)> {
    layers.iter().flat_map(|flat| {
        let objects = flat.layer.as_object_layer().into_iter().flat_map(|layer| layer.objects());
        objects.map(move |object| (flat, object))
    })
}

impl<'a> Flat<'a> {
    pub fn each_tile(&self, mut visit: impl FnMut(Tile, LayerTile<'a>)) {
        let shift = self.tile_at([self.tile_size[0] / 2.0, self.tile_size[1] / 2.0]);
        let Some(layer) = self.layer.as_tile_layer() else { return };
        let block = |min: Tile, width: u32, height: u32| Area {
            min,
            max: min + Tile::new(width as i32 - 1, height as i32 - 1),
        };
        let blocks = match &layer {
            TileLayer::Finite(finite) => vec![block(Tile::default(), finite.width(), finite.height())],
            TileLayer::Infinite(infinite) => {
                let side = ChunkData::WIDTH;
                infinite.chunks().map(|((x, y), _)| block(Tile::new(x, y) * side as i32, side, side)).collect()
            }
        };
        for cell in blocks.into_iter().flat_map(Area::tiles) {
            if let Some(tile) = layer.get_tile(cell.x, cell.y) {
                visit(cell + shift, tile);
            }
        }
    }

    /// A line's corners, or the middle of any other shape.
    pub fn points(&self, object: &Object) -> Vec<Tile> {
        match &object.shape {
            ObjectShape::Polyline { points } | ObjectShape::Polygon { points } => {
                points.iter().map(|(x, y)| self.tile_in(object, [*x, *y])).collect()
            }
            _ => vec![self.tile_in(object, size(object).map(|side| side / 2.0))],
        }
    }

    /// The tiles whose middles a rectangle covers, and at least one.
    pub fn cover(&self, object: &Object) -> Area {
        let middle = Area::around(self.points(object).first().copied().unwrap_or_default(), 0);
        let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
            let side = size(object)[axis];
            let margin = (self.tile_size[axis].min(side.abs()) / 2.0).copysign(side);
            (margin, side - margin * 1.001)
        });
        middle.including(self.tile_in(object, [left, top])).including(self.tile_in(object, [right, bottom]))
    }

    fn tile_in(&self, object: &Object, [x, y]: [f32; 2]) -> Tile {
        let ([right, up], [width, height]) = (anchor(object), size(object));
        let (x, y) = (x - right * width, y - up * height);
        let (sine, cosine) = object.rotation.to_radians().sin_cos();
        self.tile_at([object.x + x * cosine - y * sine, object.y + x * sine + y * cosine])
    }

    fn tile_at(&self, pixel: [f32; 2]) -> Tile {
        Tile::from(
            [0, 1]
                .map(|axis| ((pixel[axis] + self.offset[axis]) / self.tile_size[axis]).floor().clamp(-FAR, FAR) as i32),
        )
    }
}

/// The point of an object that its place refers to, as a share of its [`size`].
fn anchor(object: &Object) -> [f32; 2] {
    use ObjectAlignment::*;
    match object.get_tile().map_or(Unspecified, |tile| tile.get_tileset().object_alignment) {
        Unspecified | BottomLeft => [0.0, 0.0],
        Bottom => [0.5, 0.0],
        BottomRight => [1.0, 0.0],
        Left => [0.0, 0.5],
        Center => [0.5, 0.5],
        Right => [1.0, 0.5],
        TopLeft => [0.0, 1.0],
        Top => [0.5, 1.0],
        TopRight => [1.0, 1.0],
    }
}

/// A tile object is measured from its bottom left, and any other from its top left.
fn size(object: &Object) -> [f32; 2] {
    match object.shape {
        ObjectShape::Rect { width, height } if object.tile_data().is_some() => [width, -height],
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height }
        | ObjectShape::Text { width, height, .. } => [width, height],
        _ => [0.0; 2],
    }
}
