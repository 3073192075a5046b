//! Getting about: [`legs`] carry out an errand, along [`ways`] found on the map or, for a [`hound`], by feel.

mod clearance;
pub mod hound;
pub mod legs;
pub mod ways;
