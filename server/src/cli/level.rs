//! `level`: the tools of a level's author.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use clap::{Subcommand, ValueHint};
use serde_json::json;
use skulk_levels::{BUILT_INS, Basis, Conversion, Scenario};
use skulk_scene::picture;
use skulk_shared::{ItemKind, Level, Rooms, printable};
use skulk_tools::simulation::Options;

use super::files::{self, shown};
use super::{Done, Failure, output, simulate, values};

#[derive(Subcommand)]
pub enum Command {
    /// List the built-in levels
    List {
        /// Print one JSON object for each
        #[arg(long)]
        json: bool,
    },
    /// Write a small level file, with comments, to start from
    New {
        /// A .toml file that is not there yet
        file: PathBuf,
    },
    /// Load levels or scenarios, and say what is wrong with each
    Check {
        #[arg(required = true, value_name = "LEVEL", help = values::LEVEL, value_hint = ValueHint::FilePath)]
        levels: Vec<String>,
    },
    /// Draw a level, with its NPCs, their routes and their cones
    Render {
        #[arg(help = values::LEVEL, value_hint = ValueHint::FilePath)]
        level: String,
        /// The picture to write
        #[arg(value_name = "OUT.png")]
        out: PathBuf,
        /// The longest side, in pixels
        #[arg(long, value_name = "PIXELS", default_value_t = 2048, value_parser = clap::value_parser!(u32).range(16..=8192))]
        size: u32,
    },
    /// Write a Tiled map, or any other level, as a level file
    Convert {
        #[arg(help = values::LEVEL, value_hint = ValueHint::FilePath)]
        level: String,
        /// The level file to write
        #[arg(value_name = "OUT.toml")]
        out: PathBuf,
        /// Make a wall of every tile and shape on this layer of a Tiled map; may be given again
        #[arg(long, value_name = "LAYER")]
        solid: Vec<String>,
        /// Replace OUT.toml if it exists
        #[arg(long)]
        force: bool,
    },
}

pub fn run(command: Command) -> Done {
    match command {
        Command::List { json } => list(json),
        Command::New { file } => {
            write_level(&file, skulk_levels::TEMPLATE, false, "choose another name")?;
            output::line(format_args!("wrote {0}; play it with: skulk play {0}", shown(&file)))
        }
        Command::Check { levels } => Failure::gather(levels.iter().map(|level| check(level))),
        Command::Render { level, out, size } => render(&level, &out, size),
        Command::Convert { level, out, solid, force } => {
            let Conversion { level, notes } = skulk_levels::convert(&level, &solid)?;
            write_level(&out, &skulk_levels::to_toml(&level), force, "choose another name, or give --force")?;
            notes.iter().for_each(|note| output::remark(format_args!("note: {note}")));
            output::line(format_args!("wrote {}: {}", shown(&out), summary(&level)))
        }
    }
}

fn list(json: bool) -> Done {
    for level in BUILT_INS {
        match json {
            true => output::json(&json!({ "name": level.name, "goal": level.goal, "about": level.about }))?,
            false => output::line(format_args!("{:<13}{:<9}{}", level.name, level.goal, level.about))?,
        }
    }
    if json {
        return Ok(());
    }
    output::line("random:SEED  heist    Buildings generated from a seed; random:SEED:WxH sets the size")
}

/// Loads a LEVEL, and warns of what was left out of it.
pub(super) fn load(argument: &str) -> Done<Scenario> {
    let scenario = Scenario::load(argument)?;
    scenario.notes.iter().for_each(|note| output::remark(format_args!("warning: {}: {note}", printable(argument))));
    Ok(scenario)
}

/// The same for a command that shows one level, and so must say which `random` it was.
fn load_one(argument: &str) -> Done<Scenario> {
    let scenario = load(argument)?;
    if let Some(note) = scenario.seed_note() {
        output::remark(format_args!("note: {note}"));
    }
    Ok(scenario)
}

fn check(argument: &str) -> Done {
    let scenario = load_one(argument)?;
    let argument = printable(argument);
    let mut found = match &scenario.basis {
        Basis::Level(level) => summary(level),
        Basis::Inputs(replay) => {
            File::open(replay).with_context(|| format!("{argument}: cannot open its inputs, {}", shown(replay)))?;
            format!("the inputs of {}", shown(replay))
        }
    };
    if !scenario.steps.is_empty() || !scenario.expectations.is_empty() {
        let steps = count(scenario.steps.len(), "step");
        let expected = count(scenario.expectations.len(), "expectation");
        found += &format!("; {steps}, {expected}");
        simulate::prepare(&argument, scenario, Options::default())?;
    } else if let Basis::Level(level) = &scenario.basis {
        skulk_levels::doubts(level)
            .iter()
            .for_each(|doubt| output::remark(format_args!("warning: {argument}: {doubt}")));
    }
    output::line(format_args!("{argument}: ok: {found}"))
}

fn render(level: &str, out: &Path, size: u32) -> Done {
    if !skulk_levels::ends_in(out, &["png"]) {
        return Err(anyhow!("a level is drawn as a PNG, so {} must end in .png", shown(out)).into());
    }
    let picture = picture::level(&load_one(level)?.into_level()?, [size, size]);
    files::write(out, &picture.png())?;
    output::line(format_args!("wrote {}: {} x {} pixels", shown(out), picture.width(), picture.height()))
}

/// A file that is there may be hours of someone's work.
fn write_level(path: &Path, text: &str, replace: bool, remedy: &str) -> Done {
    if !skulk_levels::ends_in(path, &["toml"]) {
        return Err(anyhow!("a level file is TOML, so {} must end in .toml", shown(path)).into());
    }
    let write = if replace { skulk_disk::replace } else { skulk_disk::create };
    match write(path, text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            Err(anyhow!("{} exists: {remedy}", shown(path)).into())
        }
        written => Ok(written.with_context(|| format!("cannot write {}", shown(path)))?),
    }
}

fn summary(level: &Level) -> String {
    let plan = &level.plan;
    let loot = level.items.iter().filter(|(kind, _)| *kind == ItemKind::Loot).count();
    let rooms = count(Rooms::of(plan).all().len(), "room");
    let npcs = count(level.npcs.len(), "NPC");
    format!("{}, {} x {}, {rooms}, {npcs}, {loot} loot", plan.goal, plan.terrain.width(), plan.terrain.height())
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
