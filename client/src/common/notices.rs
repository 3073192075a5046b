//! Remarks that belong to no screen: a refusal, a file that could not be saved.

use bevy::prelude::*;

use super::Feed;
use super::words::sentence;

#[derive(Resource, Default)]
pub struct Notices(Feed<String, 3>);

impl Notices {
    const SECONDS: f32 = 7.0;

    pub fn post(&mut self, notice: impl std::fmt::Display) {
        let notice = sentence(notice);
        self.0.retain(|shown| *shown != notice);
        self.0.push(notice);
    }

    pub fn age(&mut self, time: &Time<Real>) {
        self.0.age(time);
    }

    /// Each with how opaque it is.
    pub fn fresh(&self) -> impl Iterator<Item = (&String, f32)> {
        self.0.fresh(Self::SECONDS)
    }
}
