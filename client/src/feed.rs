//! Lines that stay on screen for a while: chat, captions and notices.

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::Frame;
use crate::ui::*;
use crate::world::palette::{AMBER, PAPER};

/// Seconds that a line takes to fade.
const FADE: f32 = 0.4;

pub fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_systems(Update, draw.in_set(Frame::Notices));
}

/// The latest `LINES` lines, and how many seconds old each is.
pub struct Feed<T, const LINES: usize>(VecDeque<(T, f32)>);

impl<T, const LINES: usize> Default for Feed<T, LINES> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T, const LINES: usize> Feed<T, LINES> {
    pub fn push(&mut self, line: T) {
        if self.0.len() == LINES {
            self.0.pop_front();
        }
        self.0.push_back((line, 0.0));
    }

    /// Drops the lines that fail the test.
    pub fn retain(&mut self, keep: impl Fn(&T) -> bool) {
        self.0.retain(|(line, _)| keep(line));
    }

    pub fn age(&mut self, time: &Time<Real>) {
        self.0.iter_mut().for_each(|(_, age)| *age += time.delta_secs());
    }

    /// The lines younger than `seconds`, the oldest first, each with how opaque it is.
    pub fn fresh(&self, seconds: f32) -> impl Iterator<Item = (&T, f32)> {
        let opacity = self.0.iter().map(move |(line, age)| (line, ((seconds - age) / FADE).min(1.0)));
        opacity.filter(|(_, opacity)| *opacity > 0.0)
    }
}

/// Remarks that belong to no screen: a refusal, a file that could not be saved.
#[derive(Resource, Default)]
pub struct Notices(Feed<String, 3>);

impl Notices {
    const SECONDS: f32 = 7.0;

    pub fn post(&mut self, notice: impl std::fmt::Display) {
        let notice = sentence(notice);
        self.0.retain(|shown| *shown != notice);
        self.0.push(notice);
    }
}

/// An error or a phrase, with a capital and a full stop.
pub fn sentence(words: impl std::fmt::Display) -> String {
    capitalised(format!("{words:#}").trim_start_matches("error: ").trim_end_matches('.')) + "."
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn draw(mut ui: ResMut<Ui>, mut notices: ResMut<Notices>, time: Res<Time<Real>>) {
    notices.0.age(&time);
    ui.nest(column().inset(24.0).align(AlignItems::Center).gap(6.0), |ui| {
        for (notice, opacity) in notices.0.fresh(Notices::SECONDS) {
            let slip = panel().pad(16.0, 9.0).no_wider_than(620.0).outline(AMBER).faded(opacity);
            ui.nest(slip, |ui| ui.put(body(notice).colour(PAPER).faded(opacity)));
        }
    });
}
