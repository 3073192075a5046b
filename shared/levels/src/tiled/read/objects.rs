//! Reads objects, templates and tilesets.

use std::rc::Rc;

use super::node::Node;
use super::{Reader, clipped, expect_kind};
use crate::Error;
use crate::tiled::model::{Gid, Object, ObjectId, Pixels, Shape, TileId, TileInfo, Tileset, Tilesets};

impl Reader {
    pub(super) fn object(&mut self, node: Node, tilesets: &Tilesets) -> Result<Object, Error> {
        self.count_part(node)?;
        let linked = match node.text("template") {
            "" => None,
            name => Some(self.follow(node, name, "template", |links| &mut links.templates, Self::template)?),
        };
        let template = linked.clone().and_then(Result::ok);
        let base = template.as_deref();
        let mut lacks = linked.and_then(Result::err).or_else(|| base?.lacks.clone());

        let mut tile = base.and_then(|base| base.tile.clone());
        match node.whole("gid")?.and_then(Gid::from_bits).and_then(|gid| tilesets.find(gid)) {
            Some((Ok(tileset), id)) => tile = Some((tileset.clone(), id)),
            Some((Err(unread), id)) => {
                tile = Some((Rc::default(), id));
                lacks = Some(unread.clone());
            }
            None => {}
        }
        let text = |own: &str, inherited: Option<&Rc<str>>| match inherited {
            Some(inherited) if own.is_empty() => inherited.clone(),
            _ => own.into(),
        };
        let [width, height] = base.map_or([0.0; 2], |base| base.size);
        Ok(Object {
            place: node.place(),
            id: ObjectId(node.whole("id")?.unwrap_or(0)),
            name: text(node.text("name"), base.map(|base| &base.name)),
            class: text(class(node), base.map(|base| &base.class)),
            position: node.pair("x", "y")?,
            size: [node.number("width")?.unwrap_or(width), node.number("height")?.unwrap_or(height)],
            rotation: node.number("rotation")?.or(base.map(|base| base.rotation)).unwrap_or(0.0),
            shape: shape(node)?.or(base.map(|base| base.shape.clone())).unwrap_or(Shape::Rectangle),
            tile,
            properties: self.properties(node.child("properties"))?,
            template,
            lacks,
        })
    }

    fn template(&mut self, root: Node) -> Result<Object, Error> {
        expect_kind(root, "template")?;
        let mut tilesets = Tilesets::default();
        if let Some(tileset) = root.child("tileset") {
            self.add_tileset(tileset, &mut tilesets)?;
        }
        let object = root.child("object").ok_or_else(|| root.error("this template has no object"))?;
        self.object(object, &tilesets)
    }

    pub(super) fn add_tileset(&mut self, node: Node, tilesets: &mut Tilesets) -> Result<(), Error> {
        self.count_part(node)?;
        let from_file = |reader: &mut Self, root: Node| {
            expect_kind(root, "tileset")?;
            reader.tileset(root)
        };
        let tileset = match node.text("source") {
            "" => Ok(Rc::new(self.tileset(node)?)),
            // Tiled's own tiles for automapping, which are in no file.
            name if name.starts_with(":/") || name.starts_with("qrc:") => Ok(Rc::default()),
            name => self.follow(node, name, "tileset", |links| &mut links.tilesets, from_file)?,
        };
        tilesets.0.insert(Gid(node.whole("firstgid")?.unwrap_or(1)), tileset);
        Ok(())
    }

    fn tileset(&mut self, node: Node) -> Result<Tileset, Error> {
        let mut tileset = Tileset {
            tile_size: node.pair("tilewidth", "tileheight")?,
            offset: node.child("tileoffset").map_or(Ok([0.0; 2]), |offset| offset.pair("x", "y"))?,
            anchor: anchor(node.text("objectalignment")),
            ..Tileset::default()
        };
        // Before Tiled 1.2, JSON had an object of tiles by their ids.
        let keyed = node.child("tiles").into_iter().flat_map(Node::entries).map(|(id, tile)| (id.parse().ok(), tile));
        let listed = node.children(&["tile"], "tiles").map(|tile| (tile.whole("id").ok().flatten(), tile));
        for (id, tile) in keyed.chain(listed) {
            let Some(id) = id else { continue };
            self.count_part(tile)?;
            let info = TileInfo {
                place: tile.place(),
                class: class(tile).into(),
                size: picture_size(tile),
                properties: self.properties(tile.child("properties"))?,
            };
            tileset.tiles.insert(TileId(id), info);
        }
        Ok(tileset)
    }
}

/// Tiled 1.9 wrote `class`, and the versions before and after it write `type`.
fn class(node: Node<'_>) -> &str {
    clipped(node.first_text(["type", "class"]))
}

fn shape(node: Node) -> Result<Option<Shape>, Error> {
    if let Some(polygon) = node.child("polygon") {
        return Ok(Some(Shape::Polygon(polygon.points()?)));
    }
    if let Some(polyline) = node.child("polyline") {
        return Ok(Some(Shape::Polyline(polyline.points()?)));
    }
    if let Some(text) = node.child("text") {
        return Ok(Some(Shape::Text(text.body("text").into())));
    }
    let marks = [("ellipse", Shape::Ellipse), ("capsule", Shape::Capsule), ("point", Shape::Point)];
    Ok(marks.into_iter().find(|(mark, _)| node.is_marked(mark)).map(|(_, shape)| shape))
}

/// A tile may be a part of its picture. XML has the picture as an element, and JSON has its size beside its name.
fn picture_size(tile: Node) -> Pixels {
    let image = tile.child("image").unwrap_or(tile);
    let sizes = [tile.pair("width", "height"), tile.pair("imagewidth", "imageheight"), image.pair("width", "height")];
    sizes.into_iter().flatten().find(|size| *size != [0.0; 2]).unwrap_or_default()
}

fn anchor(alignment: &str) -> [f64; 2] {
    match alignment {
        "topleft" => [0.0, 1.0],
        "top" => [0.5, 1.0],
        "topright" => [1.0, 1.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottom" => [0.5, 0.0],
        "bottomright" => [1.0, 0.0],
        _ => [0.0, 0.0],
    }
}
