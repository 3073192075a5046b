//! Maps from the Tiled editor, in XML or JSON.
//!
//! [`read`] makes a [`model`] of the files, [`draft`] paints that on a grid, and [`transcript`] loads the result as a
//! level file.

mod actors;
mod cells;
mod draft;
mod footprint;
mod import;
mod model;
mod notes;
mod properties;
mod raster;
mod read;
mod settings;
mod things;
mod transcript;
mod vocabulary;

use std::path::Path;

use skulk_shared::Level;

use self::actors::Cast;
use self::import::Import;
use self::notes::Topic;
use self::properties::CustomTypes;
use self::settings::Setting;
use self::transcript::Transcript;
use self::vocabulary::Vocabulary;
use crate::{Error, Scenario};

pub(crate) const EXTENSIONS: [&str; 3] = ["tmx", "tmj", "json"];

/// A level to start from, and what was made up or left out on the way.
#[derive(Debug)]
pub struct Conversion {
    pub level: Level,
    pub notes: Vec<String>,
}

/// Makes a level of any LEVEL, or of a Tiled map that was not drawn for Skulk. All on the `solid` layers is wall.
pub fn convert(argument: &str, solid: &[String]) -> Result<Conversion, Error> {
    let path = Path::new(argument);
    if is_map(path) {
        return import(path, Some(solid));
    }
    let scenario = Scenario::load(argument)?;
    if !solid.is_empty() {
        return Err(Error::new(format_args!("only a Tiled map has layers to make solid, and `{argument}` is not one")));
    }
    let parts = [
        ("`seed`", scenario.seed.is_some() && scenario.unseeded.is_none()),
        ("`seconds`", scenario.length.is_some()),
        ("each `[[do]]`", !scenario.steps.is_empty()),
        ("each `[[expect]]`", !scenario.expectations.is_empty()),
    ];
    let left_out = parts.iter().filter(|(_, is_there)| *is_there).map(|(part, _)| format!("left out {part}"));
    let notes = left_out.chain(scenario.seed_note()).collect();
    Ok(Conversion { level: scenario.into_level()?, notes })
}

pub(crate) fn load(path: &Path) -> Result<Conversion, Error> {
    import(path, None)
}

pub(crate) fn is_map(path: &Path) -> bool {
    crate::ends_in(path, &EXTENSIONS)
}

pub(crate) fn ldtk_refusal() -> Error {
    let help = "in LDtk's project settings, turn on the export of Tiled TMX files, save, and use one of those";
    Error::new("this file is from LDtk, and Skulk reads Tiled's maps").help(help)
}

/// With `solid`, even if empty, it is a conversion, which mends what it can.
fn import(path: &Path, solid: Option<&[String]>) -> Result<Conversion, Error> {
    let map = read::map(path)?;
    let project = read::project_of(path);
    let no_types = CustomTypes::default();
    let types = project.as_ref().unwrap_or(&no_types);
    let properties = settings::with_defaults(&map, types)?;
    let settings = settings::find(&properties);

    let mut import = Import::new(&map, types, Vocabulary::new(settings.iter().filter_map(Setting::kind)), solid)?;
    if let Err(error) = &project {
        let note = format_args!("left out the classes of the map's .tiled-project file: {}", error.cause());
        import.notes.add(Topic::Files, note);
    }
    let draft = draft::paint(&mut import)?;

    let mut transcript = Transcript::new(&draft.glyphs, &map.place);
    settings.iter().try_for_each(|setting| setting.write(types, &mut transcript))?;
    let mut cast = Cast::default();
    draft.actors.iter().try_for_each(|actor| cast.write(actor, &draft.glyphs, &mut import, &mut transcript))?;
    let mut level = transcript.load(&mut import)?;
    cast.link_partners(&mut level, &transcript, &mut import);
    Ok(Conversion { level, notes: import.into_notes(&properties) })
}
