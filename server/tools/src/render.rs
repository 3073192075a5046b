//! Draws a replay with no GPU, from where its player stands to a later tick.

use std::io;
use std::time::Duration;

use rayon::prelude::*;
use skulk_replay::{PICTURE_PERIOD, Player};
use skulk_scene::picture::{Film, Gif, GifFrame, Routes, Still};
use skulk_shared::{TICKS_PER_SECOND, Tick, Ticks};

const FRAME_TIME: Duration = Duration::from_millis((PICTURE_PERIOD.0 * 1000 / TICKS_PER_SECOND) as u64);

/// The ticks from one to another in steps, with both ends.
pub fn steps(from: Tick, to: Tick, step: Ticks) -> impl Iterator<Item = Tick> {
    (from.0..to.0).step_by(step.0 as usize).map(Tick).chain([to])
}

/// A PNG of everyone's routes and the incidents. `size` is its longest side.
pub fn routes(mut player: Player, to: Tick, size: u32) -> Vec<u8> {
    let mut routes = Routes::default();
    for tick in steps(player.tick(), to, PICTURE_PERIOD) {
        let events = player.seek(tick);
        routes.sample(player.views().0);
        events.iter().for_each(|(_, event)| routes.happen(event));
    }
    routes.picture(player.known(), [size; 2]).png()
}

/// A GIF with a frame for each `step`. `progress` is told how many more frames are done.
pub fn gif(mut player: Player, to: Tick, step: Ticks, size: u32, progress: &dyn Fn(usize)) -> io::Result<Vec<u8>> {
    let mut film = Film::new(player.known(), [size; 2]);
    let mut bytes = Vec::new();
    let mut gif = Gif::new(&mut bytes);
    let mut stills = steps(player.tick(), to, step).map(|tick| {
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
        progress(batch.len());
        last = pictures.pop();
    }
    gif.finish()?;
    Ok(bytes)
}
