//! The summary of many matches on one level: the win rate, their length, and where thieves were caught.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use skulk_replay::Clock;
use skulk_room::game::Game;
use skulk_shared::{Event, Level, NpcId, Outcome, Rooms, Tick, Tile, printable};
use skulk_tools::simulation::Played;

const PLACES_SHOWN: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Capture {
    at: Tile,
    by: NpcId,
}

impl Capture {
    /// The captures of the last tick.
    pub fn each(game: &Game) -> impl Iterator<Item = Self> {
        game.sim().events().iter().filter_map(|event| match *event {
            Event::Caught { thief, npc } => {
                Some(Self { at: game.team().view().thief(thief)?.motion.at.tile(), by: npc })
            }
            _ => None,
        })
    }
}

#[derive(Default)]
pub struct Tally {
    matches: Vec<(Tick, Outcome)>,
    captures: Vec<Capture>,
}

impl Tally {
    pub fn add(&mut self, played: &Played, captures: Vec<Capture>) {
        self.matches.push((played.ticks, played.outcome));
        self.captures.extend(captures);
    }

    /// There must have been at least one match.
    pub fn summary(mut self, name: &str, level: &Level) -> String {
        self.matches.sort_by_key(|(length, _)| *length);
        let total = self.matches.len();
        let count = |wanted| self.matches.iter().filter(|(_, outcome)| *outcome == wanted).count();
        let [won, lost, time_up] = [Outcome::Won, Outcome::Lost, Outcome::TimeUp].map(count);
        let [shortest, median, longest] = [0, total / 2, total - 1].map(|index| Clock(self.matches[index].0));
        let rate = 100.0 * won as f64 / total as f64;
        let mut lines = vec![
            format!("{name}: won {won} of {total} (win rate {rate:.0}%), lost {lost}, time up {time_up}"),
            format!("  length: median {median}, from {shortest} to {longest}"),
            format!("  thieves caught: {}", self.captures.len()),
        ];

        let rooms = Rooms::of(&level.plan);
        for (room, captures) in by_frequency(&self.captures, |capture| rooms.at(capture.at)).iter().take(PLACES_SHOWN) {
            let room = room.map_or_else(|| "a doorway".to_owned(), |room| format!("room {room}"));
            let tile = by_frequency(captures, |capture| capture.at)[0].0;
            let npc = by_frequency(captures, |capture| capture.by)[0].0;
            let kind = level.npcs.get(npc.index()).map_or("NPC", |npc| &level.kinds[npc.kind.index()].name);
            let count = captures.len();
            let kind = printable(kind);
            lines.push(format!("  {count:>5} in {room}, most often at {tile}, and by the {kind} (NPC {npc})"));
        }
        lines.join("\n")
    }
}

/// The captures in groups, the largest first.
fn by_frequency<K: Ord>(captures: &[Capture], key: impl Fn(&Capture) -> K) -> Vec<(K, Vec<Capture>)> {
    let mut groups = BTreeMap::<K, Vec<_>>::new();
    captures.iter().for_each(|capture| groups.entry(key(capture)).or_default().push(*capture));
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, group)| Reverse(group.len()));
    groups
}
