//! The objects that mean something, and the tiles that each stands on.

use std::collections::BTreeSet;

use skulk_shared::{Area, Tile, limits};

use super::cells::cells_in;
use super::footprint::{self, Footprint, Outline};
use super::import::Import;
use super::model::{LayerId, Map, Object};
use super::notes::{Topic, listed};
use super::raster;
use super::read::{check_size, clipped};
use super::vocabulary::Meaning;
use crate::glyphs::Glyph;
use crate::{Error, FILE_BYTES};

/// The corners of all shapes of terrain, and the lengths of their outlines in tiles.
const MOST_OUTLINE: u64 = 2_000_000;
/// Of all routes together: as many as a level file holds.
const MOST_ROUTE_POINTS: u64 = (FILE_BYTES / "[0, 0], ".len()) as u64;

pub(super) struct Thing<'m> {
    pub layer: LayerId,
    pub object: &'m Object,
    pub meaning: Meaning<'m>,
    /// What terrain covers, the points of a route, or else the one tile that it is on.
    pub areas: Vec<Area>,
}

/// The things from the bottom up, and the part of the map's grid that the level is.
pub(super) fn find<'m>(import: &mut Import<'m>) -> Result<(Vec<Thing<'m>>, Area), Error> {
    let map = import.map;
    let tiled = tiled_area(map)?;
    if !map.is_infinite {
        return Ok((things(import, tiled)?, tiled));
    }
    let reach = Tile::new(limits::MAP_SIDE, limits::MAP_SIDE);
    let things = things(import, Area { min: tiled.min - reach, max: tiled.max + reach })?;
    let mut whole = tiled;
    for thing in &things {
        let grown = thing.areas.iter().fold(whole, |grown, area| grown.including(area.min).including(area.max));
        if grown != whole && check_size([grown.width(), grown.height()]).is_ok() {
            whole = grown;
            import.notes.add(Topic::Map, "made the level larger than the map's tiles, to hold the objects beyond them");
        }
    }
    Ok((things, whole))
}

/// An infinite map is as large as what is drawn on it.
fn tiled_area(map: &Map) -> Result<Area, Error> {
    let mut drawn = None::<Area>;
    for layer in map.layers.iter().filter(|_| map.is_infinite) {
        let shift = footprint::shift(map, layer);
        for block in &layer.blocks {
            for tile in block.tiles()?.map(|(tile, _)| tile + shift) {
                drawn = Some(drawn.map_or(Area::around(tile, 0), |area| area.including(tile)));
            }
        }
    }
    let size = drawn.map_or(map.size, |area| [area.width(), area.height()]);
    check_size(size).map_err(|error| map.place.blame(error))?;
    Ok(drawn.unwrap_or(Area { min: Tile::default(), max: Tile::from(size) - Tile::new(1, 1) }))
}

/// Terrain is cut to `window`.
fn things<'m>(import: &mut Import<'m>, window: Area) -> Result<Vec<Thing<'m>>, Error> {
    let map = import.map;
    let mut things = Vec::new();
    let mut spent = Spent::default();
    let mut unnamed = Vec::new();
    for (id, layer) in map.each_layer() {
        for object in &layer.objects {
            if let Some(file) = &object.lacks {
                import.do_without(file)?;
            }
            let Some(meaning) = import.words.object(object, import.role(id).meaning) else {
                let names = [&*object.class, clipped(&object.name), &layer.name];
                unnamed.push(names.into_iter().find(|name| !name.is_empty()).unwrap_or_default());
                continue;
            };
            let areas = spent.place(&Footprint::of(map, layer, object), meaning, window);
            let areas = areas.map_err(|error| object.place.blame(error))?;
            import.watch(import.of_object(object));
            things.push(Thing { layer: id, object, meaning, areas });
        }
    }
    if !unnamed.is_empty() {
        let count = unnamed.len();
        let names = listed(BTreeSet::from_iter(unnamed));
        let note =
            format_args!("left out the objects that are not named for a tile or a kind, {count} in all: {names}");
        import.notes.add(Topic::Objects, note);
    }
    Ok(things)
}

/// How much of each limit the shapes have used.
#[derive(Default)]
struct Spent {
    outline: u64,
    route_points: u64,
}

impl Spent {
    fn place(&mut self, footprint: &Footprint, meaning: Meaning, window: Area) -> Result<Vec<Area>, Error> {
        let points = footprint.points().map(|point| Area::around(point, 0));
        match meaning {
            Meaning::Glyph(Glyph::Terrain(_)) => self.cover(footprint.outline(), window),
            Meaning::Glyph(_) | Meaning::Hint => Ok(points.take(1).collect()),
            Meaning::Kind(_) => {
                let route: Vec<_> = points.take(MOST_ROUTE_POINTS as usize + 1).collect();
                self.route_points += route.len() as u64;
                if self.route_points > MOST_ROUTE_POINTS {
                    let cause = format_args!("the routes have more points than the limit of {MOST_ROUTE_POINTS}");
                    return Err(Error::new(cause));
                }
                Ok(route)
            }
        }
    }

    fn cover(&mut self, outline: Outline, window: Area) -> Result<Vec<Area>, Error> {
        if let Outline::Polygon(points) | Outline::Line(points) = &outline {
            self.outline += raster::work(points, window);
        }
        if self.outline > MOST_OUTLINE {
            let cause = format_args!("the shapes' outlines are longer than the limit of {MOST_OUTLINE} tiles");
            return Err(Error::new(cause));
        }
        let areas = match outline {
            Outline::Block(area) => vec![area],
            Outline::Polygon(corners) => raster::fill(&corners, window),
            Outline::Line(points) => raster::trace(&points, window),
        };
        Ok(areas.into_iter().map(|area| area.overlap(window)).filter(|area| cells_in(*area) > 0).collect())
    }
}
