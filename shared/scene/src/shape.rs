//! The few things that a renderer must be able to draw.

use glam::Vec2;

use crate::Colour;

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub form: Form,
    pub colour: Colour,
    pub shown: Shown,
}

/// `along` is the direction of a form's own x axis, and `half` its reach from `at` on its own axes.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// A box with corners of radius `round`.
    Slab {
        at: Vec2,
        along: Vec2,
        half: Vec2,
        round: f32,
    },
    Oval {
        at: Vec2,
        along: Vec2,
        half: Vec2,
    },
    /// A disc that fades smoothly from its middle to nothing.
    Glow {
        at: Vec2,
        radius: f32,
    },
    /// Every corner can be seen from the mean of them all.
    Polygon {
        corners: Vec<Vec2>,
    },
    Line {
        points: Vec<Vec2>,
        width: f32,
    },
}

impl Form {
    /// A place on it.
    pub fn anchor(&self) -> Vec2 {
        match self {
            Self::Slab { at, .. } | Self::Oval { at, .. } | Self::Glow { at, .. } => *at,
            Self::Polygon { corners: points } | Self::Line { points, .. } => {
                points.first().copied().unwrap_or_default()
            }
        }
    }
}

/// What the [`crate::FogMask`] does to a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shown {
    #[default]
    Always,
    /// Only where the team sees, and in the light that is there.
    Seen,
    /// Only on the blueprint.
    Unseen,
}

/// A line of bold text, centred on `at` and drawn over every shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub text: String,
    pub at: Vec2,
    /// The height of an em.
    pub size: f32,
    pub colour: Colour,
}
