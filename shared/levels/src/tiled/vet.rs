//! A first pass over Tiled's XML. The `tiled` crate trusts the sizes in a file and names no lines, so this holds the
//! file to the limits, and notes where its objects and properties are.

use std::collections::BTreeMap;
use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::events::{BytesStart, Event};
use skulk_shared::limits;

use crate::Error;
use crate::source::Source;

const DEEPEST: usize = 48;
/// Cells in all layers together: a map of the largest size may have 16.
pub(super) const MOST_CELLS: u64 = 16 * (limits::MAP_SIDE as u64).pow(2);
const MOST_TILESET_TILES: u64 = 1 << 16;

/// Where in the text things start.
#[derive(Default)]
pub(super) struct Places {
    pub map: usize,
    /// By id.
    objects: BTreeMap<u32, usize>,
    /// The map's own, by name.
    pub properties: BTreeMap<String, usize>,
}

impl Places {
    pub fn of(&self, object: &tiled::Object) -> usize {
        self.objects.get(&object.id()).copied().unwrap_or(self.map)
    }
}

#[derive(Default)]
struct Pass {
    places: Places,
    depth: usize,
    infinite: bool,
    /// How many cells the next data should hold, and how they are packed.
    awaited: Option<u64>,
    encoding: String,
    compression: String,
    cells: u64,
    tileset_tiles: u64,
}

pub(super) fn vet(source: &Source) -> Result<Places, Error> {
    let (mut xml, mut pass) = (quick_xml::Reader::from_str(&source.text), Pass::default());
    xml.expand_empty_elements(true);
    let mut tag_at = 0;
    loop {
        let at = xml.buffer_position();
        let step = match xml.read_event() {
            Ok(Event::Start(tag)) => {
                tag_at = source.text[..xml.buffer_position()].rfind('<').unwrap_or(at);
                pass.open(&tag, tag_at)
            }
            Ok(Event::Text(text)) => pass.data(text.trim_ascii()),
            Ok(Event::CData(text)) => pass.data(text.trim_ascii()),
            Ok(Event::End(tag)) => pass.close(tag.name().as_ref()),
            Ok(Event::Eof) if pass.depth == 0 => return Ok(pass.places),
            Ok(Event::Eof) => Err(Error::new("the file is cut short")),
            Ok(_) => Ok(()),
            Err(error) => return Err(source.error(at..at, format_args!("this is not valid XML: {error}"))),
        };
        step.map_err(|error| error.in_file(&source.path).pointing(&source.text, tag_at..tag_at + 1))?;
    }
}

impl Pass {
    fn open(&mut self, tag: &BytesStart, at: usize) -> Result<(), Error> {
        let text = |key: &str| {
            let attribute =
                tag.attributes().with_checks(false).flatten().find(|found| found.key.as_ref() == key.as_bytes());
            attribute.and_then(|found| Some(found.unescape_value().ok()?.into_owned())).unwrap_or_default()
        };
        let number = |key: &str| text(key).parse::<i64>().unwrap_or(0).unsigned_abs();
        let area = || match (number("width"), number("height"), limits::MAP_SIDE as u64) {
            (width, height, side) if width <= side && height <= side => Ok(width * height),
            (width, height, side) => {
                Err(Error::new(format!("the map is {width} x {height}: the limit is {side} x {side}")))
            }
        };
        self.depth += 1;
        match tag.name().as_ref() {
            _ if self.depth > DEEPEST => {
                return Err(Error::new(format!("groups nest deeper than the limit of {DEEPEST}")));
            }
            b"map" if text("orientation") != "orthogonal" => {
                let error = Error::new(format!("this map is {}, and Skulk plays on square tiles", text("orientation")));
                return Err(error.help("in Tiled, set Map > Map Properties > Orientation to Orthogonal"));
            }
            b"map" => {
                (self.infinite, self.places.map) = (number("infinite") == 1, at);
                if !self.infinite {
                    area()?;
                }
            }
            b"layer" if !self.infinite => self.awaited = Some(area()?),
            b"chunk" if number("x").max(number("y")) > 1 << 20 => return Err(Error::new("this chunk is too far out")),
            b"chunk" => self.awaited = Some(area()?),
            b"data" => (self.encoding, self.compression) = (text("encoding"), text("compression")),
            b"tileset" if text("source").ends_with(".tsj") || text("source").ends_with(".json") => {
                return Err(super::json());
            }
            b"tileset" => self.tileset_tiles = self.tileset_tiles.saturating_add(number("tilecount")),
            b"object" => _ = self.places.objects.insert(number("id") as u32, at),
            b"property" if self.depth == 3 => _ = self.places.properties.insert(text("name"), at),
            _ => {}
        }
        if self.tileset_tiles > MOST_TILESET_TILES {
            return Err(Error::new(format!("the tilesets have more tiles than the limit of {MOST_TILESET_TILES}")));
        }
        Ok(())
    }

    fn data(&mut self, text: &[u8]) -> Result<(), Error> {
        if text.is_empty() || self.encoding.is_empty() {
            return Ok(());
        }
        let awaited = self.awaited.take().unwrap_or(0);
        self.cells += awaited;
        if self.cells > MOST_CELLS {
            return Err(Error::new(format!("the layers have more cells than the limit of {MOST_CELLS}")));
        }
        match self.count(text, awaited + 1) {
            Ok(cells) if cells == awaited => Ok(()),
            Ok(_) => Err(Error::new(format!("this layer's data is not of {awaited} tiles, as its size says"))),
            Err(why) => Err(Error::new(format!("this layer's data is damaged: {why}"))),
        }
    }

    /// The cells in some data, unpacking no more than `most`.
    fn count(&self, text: &[u8], most: u64) -> io::Result<u64> {
        if self.encoding == "csv" {
            return Ok(text.split(|byte| *byte == b',').count() as u64);
        }
        let packed = BASE64_STANDARD.decode(text).map_err(io::Error::other)?;
        let bytes: Box<dyn Read> = match self.compression.as_str() {
            "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
            "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
            "zstd" => Box::new(zstd::Decoder::new(&packed[..])?),
            _ => Box::new(&packed[..]),
        };
        Ok(io::copy(&mut bytes.take(most * 4), &mut io::sink())? / 4)
    }

    fn close(&mut self, name: &[u8]) -> Result<(), Error> {
        self.depth = self.depth.saturating_sub(1);
        if name == b"data" {
            let (encoding, awaited) = (std::mem::take(&mut self.encoding), self.awaited.take());
            if encoding.is_empty() {
                let error = Error::new("this layer is in Tiled's old XML format");
                return Err(error.help("set Map > Map Properties > Tile Layer Format to CSV, and save it again"));
            } else if awaited.is_some() {
                return Err(Error::new("this layer has no data"));
            }
        }
        Ok(())
    }
}
