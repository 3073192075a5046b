//! Getting about: [`locomotion`] carries out an errand, along a path from [`navigation`] or, for a [`hound`], by feel.

mod clearance;
pub mod hound;
pub mod locomotion;
pub mod navigation;
