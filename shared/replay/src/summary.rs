//! What a whole replay holds, from one pass over it.

use std::collections::BTreeMap;
use std::io::Read;

use skulk_shared::{Change, EndReason, NpcId, Order, Outcome, Profile, Results, Tick};

use crate::{Bookmark, Ending, Header, Names, Reader, Story};

#[derive(Clone, Debug)]
pub struct Summary {
    pub header: Header,
    /// The last tick of the good part.
    pub length: Tick,
    /// The outcome, score and results, if the match was played to its end.
    pub result: Option<(Outcome, u32, Results)>,
    /// Why it ended, if its release recorded that.
    pub reason: Option<EndReason>,
    pub ending: Ending,
    /// Everyone who played, in the order that they first joined.
    pub players: Vec<String>,
    pub npcs: BTreeMap<NpcId, Profile>,
    pub names: Names,
    pub story: Story,
    pub(crate) keys: Vec<Bookmark>,
}

impl Summary {
    pub fn of(reader: Reader<impl Read>) -> Self {
        Self::read(&mut reader.without_plays().without_views())
    }

    pub(crate) fn read(reader: &mut Reader<impl Read>) -> Self {
        let mut players = Vec::new();
        let mut npcs = BTreeMap::new();
        let mut keys = Vec::new();
        let mut names = Names::default();
        let mut story = Story::default();
        while let Some(moment) = reader.next() {
            if keys.last() != Some(&reader.last_key()) {
                keys.push(reader.last_key());
            }
            for order in &moment.orders {
                if let Order::Join { thief, name } = order {
                    names.seat(moment.tick, *thief, name);
                    if !players.contains(name) {
                        players.push(name.clone());
                    }
                }
            }
            moment.events.iter().for_each(|event| story.add(moment.tick, event));
            for change in moment.changes {
                names.learn(&change);
                if let Change::Npc { id, profile } = change {
                    npcs.insert(id, *profile);
                }
            }
        }
        let header = reader.header().clone();
        let length = reader.bookmark().tick;
        let ending = reader.finish();
        let result = reader.verdict().map(|verdict| (verdict.outcome, verdict.score, verdict.results));
        let reason = reader.verdict().and_then(|verdict| verdict.reason);
        Self { header, length, result, reason, ending, players, npcs, names, story, keys }
    }
}
