//! `replay render`: a match drawn with no GPU, by the same scene that the window shows.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use skulk_replay::{Clock, PICTURE_PERIOD, Player};
use skulk_shared::{Tick, Ticks};
use skulk_tools::render;

use super::warn_unless_whole;
use crate::cli::files::{self, shown};
use crate::cli::{Done, output, progress, values};

const GIF_LENGTH: Ticks = Ticks::seconds(20);
/// A GIF with no start given starts this long before the first incident.
const LEAD_IN: Ticks = Ticks::seconds(5);

#[derive(clap::Args)]
pub struct Render {
    /// A .skulk file
    file: PathBuf,
    /// A .png of everyone's routes and the incidents, or an animated .gif
    out: PathBuf,
    /// Start here, in seconds or as 1:23.4 [default: 0; for a GIF, shortly before the first incident]
    #[arg(long, value_name = "T", value_parser = values::time)]
    from: Option<Ticks>,
    /// Stop here [default: the end; for a GIF, 20 seconds on]
    #[arg(long, value_name = "T", value_parser = values::time)]
    to: Option<Ticks>,
    /// The longest side, in pixels [default: 1600; for a GIF, 800]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(64..=8192))]
    size: Option<u32>,
    /// Play a GIF this many times faster
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100))]
    speed: u32,
}

pub fn run(args: &Render) -> Done {
    let is_gif = skulk_levels::ends_in(&args.out, &["gif"]);
    if !is_gif && !skulk_levels::ends_in(&args.out, &["png"]) {
        return Err(anyhow!("{} must end in .png or .gif", shown(&args.out)).into());
    }
    let file = File::open(&args.file).with_context(|| shown(&args.file))?;
    let mut player = Player::new(BufReader::new(file)).with_context(|| shown(&args.file))?;
    let (summary, end) = (player.summary(), player.summary().length);
    warn_unless_whole(&args.file, summary.ending, end);

    let [from, to] = [args.from, args.to].map(|time| time.map(|time| Tick::START + time));
    let first_incident = summary.story.incidents().first().map_or(Tick::START, |incident| incident.tick - LEAD_IN);
    let from = from.unwrap_or(if is_gif { to.map_or(first_incident, |to| to - GIF_LENGTH) } else { Tick::START });
    let to = to.unwrap_or(if is_gif { from + GIF_LENGTH * args.speed } else { end }).min(end);
    if from > to {
        return Err(anyhow!("there is nothing to draw from {}: the stretch ends at {}", Clock(from), Clock(to)).into());
    }

    player.seek(from);
    let image = if is_gif {
        let step = PICTURE_PERIOD * args.speed;
        let bar = progress::bar(render::steps(from, to, step).count() as u64, "frames");
        render::gif(player, to, step, args.size.unwrap_or(800), &|frames| bar.inc(frames as u64))?
    } else {
        render::routes(player, to, args.size.unwrap_or(1600))
    };
    files::write(&args.out, &image)?;
    output::line(format_args!("wrote {}: from {} to {}", shown(&args.out), Clock(from), Clock(to)))
}
