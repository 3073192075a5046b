//! The worst case, for benchmarks. No order can bring it about, so a match in which it was used cannot be replayed.

use skulk_shared::NpcId;

use crate::Sim;
use crate::npc::Pose;
use crate::npc::senses::Senses;
use crate::roster::Roster;
use crate::thief::team::Team;

impl Sim {
    /// Tells every NPC where the nearest thief is, as a howl would.
    pub fn sound_the_alarm(&mut self) {
        let thieves: Vec<_> = self.world.resource::<Team>().iter().map(|thief| thief.at).collect();
        for npc in self.world.resource::<Roster<NpcId>>().entities().collect::<Vec<_>>() {
            if let Ok((pose, mut senses)) = self.world.entity_mut(npc).get_components_mut::<(&Pose, &mut Senses)>() {
                senses.howl = thieves.iter().copied().min_by_key(|thief| thief.distance_squared(pose.at));
            }
        }
    }
}
