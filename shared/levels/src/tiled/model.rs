//! What Skulk uses of a Tiled map. What a template or a tileset gives to many objects is shared, and never copied.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::rc::Rc;

use super::cells::Block;
use super::properties::Properties;
use crate::Error;
use crate::source::Source;

/// A place or a size, as x and y.
pub(super) type Pixels = [f64; 2];

/// Where something is written.
#[derive(Clone)]
pub(super) struct Place {
    pub source: Rc<Source>,
    pub at: usize,
}

impl Place {
    pub fn error(&self, cause: impl Display) -> Error {
        self.blame(Error::new(cause))
    }

    pub fn blame(&self, error: Error) -> Error {
        error.pointing(&self.source, self.at..self.at + 1)
    }
}

pub(super) struct Map {
    pub place: Place,
    /// In tiles.
    pub size: [i32; 2],
    pub tile_size: Pixels,
    pub is_infinite: bool,
    pub class: Rc<str>,
    pub properties: Properties,
    pub tilesets: Tilesets,
    /// From the bottom up. A group comes before the layers in it.
    pub layers: Vec<Layer>,
    pub unread_files: Vec<Rc<UnreadFile>>,
}

impl Map {
    /// A layer, and then the groups that it is in.
    pub fn lineage(&self, layer: LayerId) -> impl Iterator<Item = &Layer> {
        std::iter::successors(Some(&self.layers[layer.0]), |layer| layer.group.map(|group| &self.layers[group.0]))
    }

    pub fn each_layer(&self) -> impl Iterator<Item = (LayerId, &Layer)> {
        (0..).map(LayerId).zip(&self.layers)
    }
}

/// An index into [`Map::layers`].
#[derive(Clone, Copy)]
pub(super) struct LayerId(pub usize);

/// A layer of tiles or of objects, or a group, which has neither.
pub(super) struct Layer {
    pub name: Rc<str>,
    pub class: Rc<str>,
    pub group: Option<LayerId>,
    /// With those of its groups.
    pub offset: Pixels,
    pub properties: Properties,
    pub blocks: Vec<Block>,
    pub objects: Vec<Object>,
}

/// It has what it takes from its template, but for the properties.
pub(super) struct Object {
    pub place: Place,
    pub id: ObjectId,
    pub name: Rc<str>,
    pub class: Rc<str>,
    pub position: Pixels,
    pub size: Pixels,
    /// Degrees clockwise about its position.
    pub rotation: f64,
    pub shape: Shape,
    pub tile: Option<(Rc<Tileset>, TileId)>,
    pub properties: Properties,
    pub template: Option<Rc<Object>>,
    /// The template or tileset that would say what it is.
    pub lacks: Option<Rc<UnreadFile>>,
}

impl Object {
    pub fn tile_info(&self) -> Option<&TileInfo> {
        self.tile.as_ref().and_then(|(tileset, id)| tileset.tiles.get(id))
    }

    /// Itself, and then its templates.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |object| object.template.as_deref())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ObjectId(pub u32);

#[derive(Clone)]
pub(super) enum Shape {
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon(Rc<[Pixels]>),
    Polyline(Rc<[Pixels]>),
    Text(Rc<str>),
}

/// A tile's number in its map, from 1. It is called a global id in Tiled.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Gid(pub u32);

impl Gid {
    /// The top four bits say how a tile is flipped, which never changes what it covers. An empty cell has none.
    pub fn from_bits(bits: u32) -> Option<Self> {
        Some(bits & (u32::MAX >> 4)).filter(|gid| *gid != 0).map(Self)
    }
}

/// A tile's number in its tileset, from 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TileId(pub u32);

/// By the first of their tiles.
#[derive(Default)]
pub(super) struct Tilesets(pub BTreeMap<Gid, Linked<Tileset>>);

impl Tilesets {
    pub fn find(&self, gid: Gid) -> Option<(&Linked<Tileset>, TileId)> {
        self.0.range(..=gid).next_back().map(|(first, tileset)| (tileset, TileId(gid.0 - first.0)))
    }
}

#[derive(Default)]
pub(super) struct Tileset {
    pub tile_size: Pixels,
    /// How far from their places its tiles are drawn.
    pub offset: Pixels,
    /// The point of a tile object that its position refers to, as shares of its size from the bottom left.
    pub anchor: [f64; 2],
    /// Those that the file says something about.
    pub tiles: BTreeMap<TileId, TileInfo>,
}

pub(super) struct TileInfo {
    pub place: Place,
    pub class: Rc<str>,
    /// That of its own picture, or else 0.
    pub size: Pixels,
    pub properties: Properties,
}

/// A tileset or a template. One that cannot be read is an error only where it is needed.
pub(super) type Linked<T> = Result<Rc<T>, Rc<UnreadFile>>;

pub(super) struct UnreadFile {
    /// As in "the tileset `cave.tsx`".
    pub what: String,
    pub error: Error,
}
