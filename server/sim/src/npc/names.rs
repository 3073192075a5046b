//! Names for the NPCs that a level leaves unnamed.
//!
//! No name depends on another NPC's, since that would tell of NPCs not yet met. So each has two parts, to make it rare
//! for two to be the same.

use skulk_shared::{Rng, Species};

#[rustfmt::skip]
const FIRST_NAMES: &[&str] = &[
    "Abe", "Alf", "Bea", "Bess", "Cal", "Cleo", "Dot", "Eben", "Edie", "Fay", "Finn", "Gil", "Gwen", "Hal", "Hob", "Ida",
    "Ike", "Jem", "Joan", "Kit", "Lem", "Lil", "Mab", "Meg", "Nan", "Ned", "Nell", "Olly", "Peg", "Pip", "Ray", "Ros",
    "Sal", "Sid", "Tam", "Tess", "Una", "Val", "Wat", "Win",
];
#[rustfmt::skip]
const SURNAMES: &[&str] = &[
    "Abbot", "Bramble", "Crake", "Dunnock", "Eames", "Fitch", "Gorse", "Hobb", "Ingle", "Jessop", "Kettle", "Lark",
    "Mudge", "Nettle", "Orrin", "Pike", "Quill", "Rook", "Sprat", "Tansy", "Umber", "Vetch", "Wicks", "Yarrow",
    "Ash", "Birtle", "Cobb", "Dray", "Elver", "Flint", "Grice", "Hask", "Ivo", "Judd", "Knapp", "Loam", "Moss",
    "Noakes", "Ossory", "Pell", "Rudd", "Sloe", "Thrupp", "Usher", "Voss", "Wren", "Yeo",
];
#[rustfmt::skip]
const EPITHETS: &[&str] = &[
    "Big", "Black", "Bold", "Brown", "Grey", "Grim", "Lean", "Little", "Long", "Loud", "Mad", "Old", "Red", "Rough",
    "Sly", "Stout", "Wild", "Young",
];
const HOUNDS: &[&str] =
    &["Biscuit", "Bracken", "Cinder", "Fang", "Gristle", "Mutton", "Pepper", "Snap", "Soot", "Tracker", "Whisk"];
const MACHINES: &[&str] = &["Anvil", "Bellows", "Clinker", "Crucible", "Ingot", "Ladle", "Rivet"];

pub fn pick(species: Species, rng: &mut Rng) -> String {
    let parts = match species {
        Species::Hound => [EPITHETS, HOUNDS],
        Species::Construct => [EPITHETS, MACHINES],
        _ => [FIRST_NAMES, SURNAMES],
    };
    parts.map(|choices| choices[rng.below(choices.len() as u32) as usize]).join(" ")
}
