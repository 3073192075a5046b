//! The one factory. It makes every NPC from its kind and the match's seed, each a little different.

use skulk_shared::{Fraction, Hull, Kind, NpcId, NpcSpawn, Profile, Rng, Seed, Species, Tile, Traits};

use super::behaviour::Habits;
use super::inspector::Inspector;
use super::mind::Mind;
use super::senses::Senses;
use super::travel::locomotion::Locomotion;
use super::{Construct, Npc, NpcProfile, Pose, Spawner, Wounds, names};
use crate::map_state::MapState;
use crate::sim::Setup;

/// What an NPC's chance follows from, besides the seed.
///
/// It is not the NPC's id. If it were, its name, figures and habits would tell how many come before it in the level.
#[derive(Clone, Copy)]
pub enum Origin {
    /// The level put it on this tile, after so many `earlier` ones on the same tile.
    Placed { tile: Tile, earlier: u16 },
    /// It is the inspector who comes in from outside.
    Visitor,
}

impl Origin {
    fn rng(self, seed: Seed, purpose: &str) -> Rng {
        let owner = match self {
            Self::Placed { tile, earlier } => u64::from(earlier) << 32 | (tile.y as u64) << 16 | tile.x as u64,
            Self::Visitor => u64::MAX,
        };
        Rng::new(seed, purpose, owner)
    }
}

impl Spawner<'_, '_> {
    pub fn hire(
        &mut self,
        id: NpcId,
        origin: Origin,
        spawn: &NpcSpawn,
        kind: &Kind,
        setup: &Setup,
        map_state: &MapState,
    ) {
        let rng = |purpose| origin.rng(setup.seed, purpose);
        let species = kind.species;
        let traits = vary(kind.traits, &mut rng("traits"));
        let name = spawn.name.clone().unwrap_or_else(|| names::pick(species, &mut rng("name")));
        let (at, room) = (spawn.at.centre(), map_state.rooms.at(spawn.at));
        let pose = Pose { at, facing: spawn.initial_facing(map_state.map()) };
        let phase = rng("phase").below(1 << u16::BITS) as u16;
        let npc = Npc { id, species, traits, cell: room.filter(|_| traits.confined), partner: spawn.partner, phase };
        let hull = spawn.body.clone().map(|parts| Hull::new(parts, map_state.tuning().cell_hp));

        let locomotion = Locomotion::new(&npc, hull.as_ref());
        let npc_profile = NpcProfile(Profile { name, kind: kind.name.clone(), species, traits });
        let mut entity = self.commands.spawn((npc, npc_profile, pose, locomotion, Mind::default()));
        if species == Species::Inspector {
            entity.insert(Inspector::new(spawn, pose, rng("rounds")));
        } else {
            entity.insert((Senses::default(), Wounds::default(), Habits::new(spawn, pose, room, rng)));
        }
        if let Some(hull) = hull {
            entity.insert(Construct { hull });
        }
        self.roster.insert(id, entity.id());
    }
}

/// Reach and strength are left alone: a player must be able to learn them.
fn vary(mut traits: Traits, rng: &mut Rng) -> Traits {
    let whole = i64::from(Fraction::ONE.0);
    let most = i32::from(traits.vary.0);
    let mut roll = |figure: i64| figure * (whole + i64::from(rng.range(-most..=most))) / whole;

    let Traits { view, howl, smell, escape, walk, run, confirm, search, .. } = &mut traits;
    for length in [view, howl, smell, escape, &mut walk.0, &mut run.0] {
        length.0 = roll(length.0.into()) as i32;
    }
    for time in [confirm, search] {
        time.0 = roll(time.0.into()) as u32;
    }
    traits
}
