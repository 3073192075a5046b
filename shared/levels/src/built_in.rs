//! The levels inside the binaries.

use skulk_shared::{Goal, Level};

#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// What to give as LEVEL.
    pub name: &'static str,
    pub goal: Goal,
    /// One line, for a list.
    pub about: &'static str,
    /// Its level file.
    pub text: &'static str,
}

macro_rules! built_ins {
    ($($name:literal, $goal:ident, $about:literal;)*) => {
        /// In the order in which to play them.
        pub const BUILT_INS: &[BuiltIn] = &[$(BuiltIn {
            name: $name,
            goal: Goal::$goal,
            about: $about,
            text: include_str!(concat!("../built-in/", $name, ".toml")),
        },)*];
    };
}

built_ins! {
    "tutorial", Heist, "One trick of the trade in each room";
    "rooms", Evade, "Four rooms in a ring, a sentry in each: be chased, and get away";
    "manor", Heist, "Lit state rooms, and dark servants' passages behind them";
    "museum", Heist, "Walls of glass, floors that creak, and a sentry by the crown";
    "docks", Heist, "A ship, a maze of containers, and hounds";
    "apartment", Coverup, "Six things to hide, four lockers, and an inspector on the stairs";
    "foundry", Siege, "Three constructs to wear away, from behind cover that crumbles";
}

impl BuiltIn {
    pub fn find(name: &str) -> Option<&'static Self> {
        BUILT_INS.iter().find(|built_in| built_in.name.eq_ignore_ascii_case(name.trim()))
    }

    pub fn level(&self) -> Level {
        crate::parse(self.name, self.text).expect("a test loads every built-in level")
    }
}

/// A small level file with comments, for an author to start from.
pub const TEMPLATE: &str = include_str!("../built-in/new.toml");
