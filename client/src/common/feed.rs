//! Lines that stay on screen for a while: chat, captions and notices.

use std::collections::VecDeque;

use bevy::prelude::*;

/// Seconds that a line takes to fade.
const FADE: f32 = 0.4;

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
