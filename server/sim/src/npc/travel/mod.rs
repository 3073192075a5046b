//! Getting about: [`locomotion`] carries out an errand, along a path from [`navigation`].

mod clearance;
pub mod locomotion;
pub mod navigation;
