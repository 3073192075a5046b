//! Reads a map and the files that it names into the model. It looks only at what Skulk uses, so nothing else in a
//! file can be an error.

mod document;
mod json;
mod layers;
mod links;
mod node;
mod objects;
mod project;

use std::path::Path;
use std::rc::Rc;

use skulk_shared::limits;

use self::links::Links;
use self::node::{MemberValue, Node};
pub(super) use self::project::project_of;
use super::model::{Map, ObjectId, Tilesets};
use super::properties::{Properties, Property, Value};
use crate::Error;
use crate::source::Source;

/// Layers, chunks, objects, properties, tilesets and the tiles that they describe, together.
const MOST_PARTS: usize = 500_000;
/// No name that Skulk knows is as long as this, in bytes, so the rest of a longer one makes no difference.
pub(super) const LONGEST_WORD: usize = 400;
/// A name has at most three parts, as `kinds.guard.view` has.
const DEEPEST_CLASS: usize = 2;

pub(super) fn map(path: &Path) -> Result<Map, Error> {
    document::parse(&Rc::new(Source::read(path)?), "map", |root| Reader::default().map(root))
}

/// What one map has used of each limit, and the files that it has opened.
#[derive(Default)]
struct Reader {
    parts: usize,
    cells: u64,
    links: Links,
}

impl Reader {
    fn map(mut self, root: Node) -> Result<Map, Error> {
        expect_kind(root, "map")?;
        let orientation = root.text("orientation");
        if !orientation.is_empty() && !orientation.eq_ignore_ascii_case("orthogonal") {
            let error = root.error(format_args!("this map is {orientation}, and Skulk plays on square tiles"));
            return Err(error.help("in Tiled, set Map > Map Properties > Orientation to Orthogonal"));
        }
        let is_infinite = matches!(root.scalar("infinite").as_deref(), Some("1" | "true"));
        let size = [root.whole("width")?.unwrap_or(0), root.whole("height")?.unwrap_or(0)];
        if !is_infinite {
            check_size(size).map_err(|error| root.place().blame(error))?;
        }
        let tile_size = root.pair("tilewidth", "tileheight")?;
        if !tile_size.iter().all(|side| side.is_finite() && *side > 0.0) {
            return Err(root.error("the map needs a `tilewidth` and a `tileheight` above 0"));
        }
        let mut map = Map {
            place: root.place(),
            size,
            tile_size,
            is_infinite,
            class: clipped(root.text("class")).into(),
            properties: self.properties(root.child("properties"))?,
            tilesets: Tilesets::default(),
            layers: Vec::new(),
            unread_files: Vec::new(),
        };
        for tileset in root.children(&["tileset"], "tilesets") {
            self.add_tileset(tileset, &mut map.tilesets)?;
        }
        self.add_layers(root, None, &mut map)?;
        map.unread_files = self.links.unread;
        Ok(map)
    }

    fn count_part(&mut self, node: Node) -> Result<(), Error> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            let cause = format_args!("the map has more layers, objects and properties than the limit of {MOST_PARTS}");
            return Err(node.error(cause));
        }
        Ok(())
    }

    fn properties(&mut self, list: Option<Node>) -> Result<Properties, Error> {
        let mut all = Vec::new();
        self.add_members(list, "", 0, &mut all)?;
        Ok(Properties::new(all))
    }

    /// The members of a class are named after it, as in `rules.coins`.
    fn add_members(
        &mut self,
        list: Option<Node>,
        prefix: &str,
        depth: usize,
        all: &mut Vec<Property>,
    ) -> Result<(), Error> {
        for member in list.into_iter().flat_map(Node::members) {
            self.count_part(member.node)?;
            let name = format!("{prefix}{}", clipped(member.name));
            let value = match member.value {
                MemberValue::Text(text) => Value::Text(text.into()),
                MemberValue::Object(id) => Value::Object(ObjectId(id)),
                MemberValue::Class(members) => {
                    if depth < DEEPEST_CLASS {
                        self.add_members(members, &format!("{name}."), depth + 1, all)?;
                    }
                    Value::Class
                }
            };
            all.push(Property::new(&name, value, clipped(member.custom_type).into(), member.node.place()));
        }
        Ok(())
    }
}

/// JSON from before Tiled 1.0 does not say what it is, so there a map or a tileset is known by its tile size.
fn expect_kind(root: Node, wanted: &str) -> Result<(), Error> {
    let cause = format!("this is not a Tiled {wanted}");
    match root.kind() {
        kind if kind == wanted => Ok(()),
        "" if root.child("tilewidth").is_some() => Ok(()),
        "" if root.child("jsonVersion").or(root.child("__header__")).is_some() => {
            Err(super::ldtk_refusal().in_file(&root.source.path))
        }
        kind @ ("map" | "tileset" | "template" | "world") => Err(root.error(format_args!("{cause}, but a {kind}"))),
        _ => Err(Error::new(cause).in_file(&root.source.path).help("in Tiled, write one with File > Save As")),
    }
}

pub(super) fn check_size([width, height]: [i32; 2]) -> Result<(), Error> {
    let side = limits::MAP_SIDE;
    if width > side || height > side {
        Err(Error::new(format_args!("the map is {width} x {height}: the limit is {side} x {side}")))
    } else if width < 1 || height < 1 {
        Err(Error::new(format_args!("the map is {width} x {height}, and so has no tiles")))
    } else {
        Ok(())
    }
}

pub(super) fn clipped(name: &str) -> &str {
    &name[..name.floor_char_boundary(LONGEST_WORD)]
}
