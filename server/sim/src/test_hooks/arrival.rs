//! An arrival of any kind, at any tick. No order can bring one about, so a match that has had one cannot be replayed.

use skulk_shared::{NpcId, Species, Tile};

use crate::Sim;
use crate::npc::spawner::{self, Arrival, SpawnTable};

impl Sim {
    /// Puts a new NPC of a built-in kind on the map, and gives its id. It gets none if the spawn table refuses it.
    pub fn send_in(&mut self, species: Species, at: Tile) -> Option<NpcId> {
        let stream = u64::from(self.tick().0) << 32 | u64::from(species as u8);
        let mut spawn_table = self.world.resource_mut::<SpawnTable>();
        let kind = spawn_table.built_in(species);
        let id = spawn_table.add(Arrival { kind, at, stream })?;
        spawner::spawn_now(&mut self.world, id);
        Some(id)
    }
}
