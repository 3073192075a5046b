//! Reads layers and groups, and the data of tile layers.

use base64::prelude::{BASE64_STANDARD, Engine};
use skulk_shared::{Area, Tile};

use super::node::Node;
use super::{Reader, check_size, clipped};
use crate::Error;
use crate::tiled::cells::{Block, Cells, Compression, MOST_CELLS, cells_in};
use crate::tiled::model::{Layer, LayerId, Map};

const DEEPEST_GROUP: usize = 48;
/// How far from the origin a chunk may be, in tiles.
const FARTHEST_CHUNK: u32 = 1 << 20;

impl Reader {
    pub(super) fn add_layers(&mut self, parent: Node, group: Option<LayerId>, map: &mut Map) -> Result<(), Error> {
        if group.is_some_and(|group| map.lineage(group).count() > DEEPEST_GROUP) {
            return Err(parent.error(format_args!("groups nest deeper than the limit of {DEEPEST_GROUP}")));
        }
        let [group_x, group_y] = group.map_or([0.0; 2], |group| map.layers[group.0].offset);
        for node in parent.children(&["layer", "objectgroup", "group"], "layers") {
            if node.kind() == "imagelayer" {
                continue;
            }
            self.count_part(node)?;
            let [x, y] = node.pair("offsetx", "offsety")?;
            let objects = node.children(&["object"], "objects");
            let layer = Layer {
                name: clipped(node.text("name")).into(),
                class: clipped(node.text("class")).into(),
                group,
                offset: [group_x + x, group_y + y],
                properties: self.properties(node.child("properties"))?,
                blocks: self.blocks(node, map.size)?,
                objects: objects.map(|object| self.object(object, &map.tilesets)).collect::<Result<_, _>>()?,
            };
            map.layers.push(layer);
            if node.kind() == "group" {
                self.add_layers(node, Some(LayerId(map.layers.len() - 1)), map)?;
            }
        }
        Ok(())
    }

    fn blocks(&mut self, layer: Node, map_size: [i32; 2]) -> Result<Vec<Block>, Error> {
        let mut blocks = Vec::new();
        let Some(data) = layer.tile_data() else { return Ok(blocks) };
        let packing = packing(data)?;
        if let Some(cells) = cells(data, packing)? {
            let area = area(layer, ["startx", "starty"], map_size)?;
            blocks.push(self.block(data, area, cells)?);
        }
        for chunk in data.children(&["chunk"], "chunks") {
            if let Some(cells) = cells(chunk, packing)? {
                let area = area(chunk, ["x", "y"], [0; 2])?;
                blocks.push(self.block(chunk, area, cells)?);
            }
        }
        Ok(blocks)
    }

    fn block(&mut self, node: Node, area: Area, cells: Cells) -> Result<Block, Error> {
        self.count_part(node)?;
        self.cells += cells_in(area);
        if self.cells > MOST_CELLS {
            return Err(node.error(format_args!("the layers have more cells than the limit of {MOST_CELLS}")));
        }
        Ok(Block { place: node.place(), area, cells })
    }
}

/// How the data is compressed, if it is in Base64.
fn packing(data: Node) -> Result<Option<Compression>, Error> {
    match (data.text("encoding"), data.text("compression")) {
        ("" | "csv", _) => Ok(None),
        ("base64", "") => Ok(Some(Compression::None)),
        ("base64", "zlib") => Ok(Some(Compression::Zlib)),
        ("base64", "gzip") => Ok(Some(Compression::Gzip)),
        ("base64", "zstd") => Ok(Some(Compression::Zstd)),
        ("base64", unknown) | (unknown, _) => {
            let error =
                data.error(format_args!("this layer's tiles are stored as `{unknown}`, which Skulk cannot read"));
            Err(error.help("in Tiled, set Map > Map Properties > Tile Layer Format to CSV"))
        }
    }
}

/// An empty layer may have none.
fn cells(holder: Node, packing: Option<Compression>) -> Result<Option<Cells>, Error> {
    let Some(compression) = packing else {
        return Ok(Some(holder.gids()?).filter(|gids| !gids.is_empty()).map(Cells::Plain));
    };
    let text: String = holder.body("data").split_whitespace().collect();
    let damaged = |why| holder.error(format_args!("this layer's data is damaged: {why}"));
    let bytes = BASE64_STANDARD.decode(text).map_err(damaged)?;
    Ok(if bytes.is_empty() { None } else { Some(Cells::Packed { bytes, compression }) })
}

fn area(node: Node, [x, y]: [&str; 2], [usual_width, usual_height]: [i32; 2]) -> Result<Area, Error> {
    let min = Tile::new(node.whole(x)?.unwrap_or(0), node.whole(y)?.unwrap_or(0));
    if min.x.unsigned_abs().max(min.y.unsigned_abs()) > FARTHEST_CHUNK {
        return Err(node.error("this chunk is too far out"));
    }
    let width = node.whole("width")?.unwrap_or(usual_width);
    let height = node.whole("height")?.unwrap_or(usual_height);
    check_size([width, height]).map_err(|error| node.place().blame(error))?;
    Ok(Area { min, max: min + Tile::new(width - 1, height - 1) })
}
