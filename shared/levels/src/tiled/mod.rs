//! Maps from the Tiled editor. One is rewritten as a level file and loaded as that, so that both obey the same checks;
//! each line that is written remembers the part of the map that it came from, for errors.

mod draft;
mod layers;
mod transcript;
mod vet;
mod vocabulary;

use std::cell::{Cell, RefCell};
use std::io::{self, Cursor};
use std::path::Path;

use skulk_shared::Level;

use self::draft::Draft;
use crate::Error;
use crate::source::Source;

/// Tilesets and templates. It also ends a template that is made from itself.
const MOST_FILES: u32 = 64;

/// A level to start from, and what was made up or left out on the way.
#[derive(Debug)]
pub struct Conversion {
    pub level: Level,
    pub notes: Vec<String>,
}

/// Makes a level of any LEVEL, or of a Tiled map that was not drawn for Skulk. Each tile on the `solid` layers is a wall.
pub fn convert(argument: &str, solid: &[String]) -> Result<Conversion, Error> {
    match Path::new(argument) {
        path if is_map(path) => import(path, Some(solid)),
        _ if solid.is_empty() => crate::load(argument).map(|level| Conversion { level, notes: Vec::new() }),
        _ => Err(Error::new(format_args!("only a Tiled map has layers to make solid, and `{argument}` is not one"))),
    }
}

pub(crate) fn read(path: &Path) -> Result<Conversion, Error> {
    import(path, None)
}

pub(crate) fn is_map(path: &Path) -> bool {
    path.extension()
        .is_some_and(|found| ["tmx", "tmj", "json"].iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

fn json() -> Error {
    let help = "in Tiled, use File > Save As, and choose .tmx for a map, .tsx for a tileset or .tx for a template";
    Error::new("Skulk reads Tiled's XML files, and not its JSON ones").help(help)
}

/// With `solid`, even if empty, it is a conversion, which mends what it can.
fn import(path: &Path, solid: Option<&[String]>) -> Result<Conversion, Error> {
    let source = xml(path)?;
    let places = vet::vet(&source)?;

    let (files, refusal) = (Cell::new(0), RefCell::new(None));
    let open = |wanted: &Path| {
        let text = match files.replace(files.get() + 1) {
            0 => Ok(source.text.clone()),
            MOST_FILES.. => {
                Err(Error::new(format!("the map uses more files than the limit of {MOST_FILES}")).in_file(path))
            }
            _ => xml(wanted).and_then(|part| vet::vet(&part).map(|_| part.text)),
        };
        text.map(Cursor::new).map_err(|error| {
            refusal.replace(Some(error));
            io::Error::from(io::ErrorKind::InvalidData)
        })
    };
    let map = tiled::Loader::with_reader(open).load_tmx_map(path).map_err(|why| {
        refusal.take().unwrap_or_else(|| Error::new(format_args!("this is not a Tiled map: {why}")).in_file(path))
    })?;
    let layers = layers::flatten(&map);
    let mut draft = Draft::blank(&source, &places, &map, &layers, solid)?;
    draft.paint(&layers)?;
    transcript::load(draft, &map, &layers)
}

fn xml(path: &Path) -> Result<Source, Error> {
    let source = Source::read(path)?;
    if source.text.trim_start().starts_with('{') { Err(json().in_file(path)) } else { Ok(source) }
}
