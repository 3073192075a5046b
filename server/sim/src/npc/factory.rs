//! The one factory. It makes every NPC from its kind and the match's seed, each a little different.

use skulk_shared::{Dice, Fraction, Hull, Kind, NpcId, NpcSpawn, Profile, Species, Traits};

use super::conduct::Habits;
use super::inspector::Inspector;
use super::mind::Mind;
use super::senses::Senses;
use super::travel::legs::Legs;
use super::{Construct, Npc, Papers, Pose, Staff, Wounds};
use crate::sim::Setup;
use crate::site::Site;

impl Staff<'_, '_> {
    pub fn hire(&mut self, id: NpcId, spawn: &NpcSpawn, kind: &Kind, setup: &Setup, site: &Site) {
        let dice = |purpose| Dice::new(setup.seed, purpose, id.0.into());
        let (species, traits) = (kind.species, vary(kind.traits, &mut dice("traits")));
        let name = spawn.name.clone().unwrap_or_else(|| name(species, id, &mut Dice::new(setup.seed, "names", 0)));
        let (at, room) = (spawn.at.centre(), site.rooms.at(spawn.at));
        let pose = Pose { at, facing: spawn.initial_facing(site.map()) };
        let npc = Npc { id, species, traits, cell: room.filter(|_| traits.confined), partner: spawn.partner };
        let hull = spawn.body.clone().map(|parts| Hull::new(parts, site.tuning().cell_hp));

        let legs = Legs::new(&npc, hull.as_ref());
        let papers = Papers(Profile { name, kind: kind.name.clone(), species, traits });
        let mut entity = self.commands.spawn((npc, papers, pose, legs, Mind::default()));
        if species == Species::Inspector {
            entity.insert(Inspector::new(spawn, pose, dice("rounds")));
        } else {
            entity.insert((Senses::default(), Wounds::default(), Habits::new(spawn, pose, room, dice)));
        }
        if let Some(hull) = hull {
            entity.insert(Construct { hull });
        }
        self.roster.insert(id, entity.id());
    }
}

/// Reach and strength are left alone: a player must be able to learn them.
fn vary(mut traits: Traits, dice: &mut Dice) -> Traits {
    let (whole, most) = (i64::from(Fraction::ONE.0), i32::from(traits.vary.0));
    let mut roll = |figure: i64| figure * (whole + i64::from(dice.range(-most..=most))) / whole;

    let Traits { view, howl, smell, escape, walk, run, confirm, search, .. } = &mut traits;
    for length in [view, howl, smell, escape, &mut walk.0, &mut run.0] {
        length.0 = roll(length.0.into()) as i32;
    }
    for time in [confirm, search] {
        time.0 = roll(time.0.into()) as u32;
    }
    traits
}

/// All NPCs count on from one roll, so neighbours in the list never share a name.
fn name(species: Species, id: NpcId, dice: &mut Dice) -> String {
    #[rustfmt::skip]
    const PEOPLE: &[&str] = &[
        "Abbot", "Bramble", "Crake", "Dunnock", "Eames", "Fitch", "Gorse", "Hobb", "Ingle", "Jessop", "Kettle", "Lark",
        "Mudge", "Nettle", "Orrin", "Pike", "Quill", "Rook", "Sprat", "Tansy", "Umber", "Vetch", "Wicks", "Yarrow",
        "Ash", "Birtle", "Cobb", "Dray", "Elver", "Flint", "Grice", "Hask", "Ivo", "Judd", "Knapp", "Loam", "Moss",
        "Noakes", "Ossory", "Pell", "Rudd", "Sloe", "Thrupp", "Usher", "Voss", "Wren", "Yeo",
    ];
    const HOUNDS: &[&str] =
        &["Biscuit", "Bracken", "Cinder", "Fang", "Gristle", "Mutton", "Pepper", "Snap", "Soot", "Tracker", "Whisk"];
    const MACHINES: &[&str] = &["Anvil", "Bellows", "Clinker", "Crucible", "Ingot", "Ladle", "Rivet"];

    let names = match species {
        Species::Hound => HOUNDS,
        Species::Construct => MACHINES,
        _ => PEOPLE,
    };
    names[(dice.below(names.len() as u32) as usize + id.index()) % names.len()].to_owned()
}
