//! `replay render`: a match drawn with no GPU, by the same scene that the window shows.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow};
use rayon::prelude::*;
use skulk_replay::{Clock, PICTURE_PERIOD, Player};
use skulk_scene::picture::{Film, Gif, GifFrame, Routes, Still};
use skulk_shared::{TICKS_PER_SECOND, Tick, Ticks};

use super::warn_unless_whole;
use crate::cli::files::{self, shown};
use crate::cli::{Done, output, progress, values};

const GIF_LENGTH: Ticks = Ticks::seconds(20);
/// A GIF with no start given starts this long before the first incident.
const LEAD_IN: Ticks = Ticks::seconds(5);
const FRAME_TIME: Duration = Duration::from_millis((PICTURE_PERIOD.0 * 1000 / TICKS_PER_SECOND) as u64);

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
        film(player, to, PICTURE_PERIOD * args.speed, args.size.unwrap_or(800))?
    } else {
        routes(player, to, args.size.unwrap_or(1600))
    };
    files::write(&args.out, &image)?;
    output::line(format_args!("wrote {}: from {} to {}", shown(&args.out), Clock(from), Clock(to)))
}

/// From one tick to another in steps, with both ends.
fn steps(from: Tick, to: Tick, step: Ticks) -> impl Iterator<Item = Tick> + Clone {
    (from.0..to.0).step_by(step.0 as usize).map(Tick).chain([to])
}

fn routes(mut player: Player, to: Tick, size: u32) -> Vec<u8> {
    let mut routes = Routes::default();
    for tick in steps(player.tick(), to, PICTURE_PERIOD) {
        let events = player.seek(tick);
        routes.sample(player.views().0);
        events.iter().for_each(|(_, event)| routes.happen(event));
    }
    routes.picture(player.known(), [size; 2]).png()
}

fn film(mut player: Player, to: Tick, step: Ticks, size: u32) -> Done<Vec<u8>> {
    let mut film = Film::new(player.known(), [size; 2]);
    let mut bytes = Vec::new();
    let mut gif = Gif::new(&mut bytes);
    let ticks = steps(player.tick(), to, step);
    let bar = progress::bar(ticks.clone().count() as u64, "frames");
    let mut stills = ticks.map(|tick| {
        player.seek(tick).iter().for_each(|(tick, event)| film.happen(*tick, event));
        let view = player.views().0;
        let names = &player.summary().names;
        film.names = view.thieves.iter().map(|thief| (thief.id, names.thief(thief.id, tick))).collect();
        film.still(player.known(), view)
    });

    // A few frames for each core at a time. Each is coded against the one before, so the last is carried over.
    let mut last = None;
    while let batch = Vec::from_iter(stills.by_ref().take(8 * rayon::current_num_threads()))
        && !batch.is_empty()
    {
        let mut pictures: Vec<_> = batch.par_iter().map(Still::composite).collect();
        let before = |index: usize| index.checked_sub(1).map(|index| &pictures[index]).or(last.as_ref());
        let gif_frames =
            pictures.par_iter().enumerate().map(|(index, picture)| GifFrame::new(before(index), picture, FRAME_TIME));
        gif_frames.collect::<Vec<_>>().into_iter().try_for_each(|gif_frame| gif.add(gif_frame?))?;
        bar.inc(batch.len() as u64);
        last = pictures.pop();
    }
    gif.finish()?;
    Ok(bytes)
}
