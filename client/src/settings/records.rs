//! The player's best on each built-in level, kept apart by the crew that played.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skulk_levels::BuiltIn;
use skulk_protocol::Crew;
use skulk_shared::{Goal, Outcome, Rank, Results, Ticks};

/// Each figure is the best of its kind, and may be from a different match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Best {
    pub rank: Option<Rank>,
    pub score: u32,
    /// The quickest win.
    pub ticks: Option<Ticks>,
}

/// By level, and then by crew.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Records(BTreeMap<String, BTreeMap<CrewKey, Best>>);

/// A crew as the file spells it: `people-1-bots-3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
struct CrewKey(Crew);

impl From<CrewKey> for String {
    fn from(CrewKey(Crew { people, bots }): CrewKey) -> Self {
        format!("people-{people}-bots-{bots}")
    }
}

impl TryFrom<String> for CrewKey {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let counts = text.strip_prefix("people-").and_then(|rest| rest.split_once("-bots-"));
        let crew = |(people, bots): (&str, &str)| Some(Crew { people: people.parse().ok()?, bots: bots.parse().ok()? });
        counts.and_then(crew).map(Self).ok_or("a crew is written like people-1-bots-3")
    }
}

impl Records {
    pub fn of(&self, level: &str, crew: Crew) -> Option<Best> {
        self.0.get(level)?.get(&CrewKey(crew)).copied()
    }

    /// The smallest crew first.
    pub fn on(&self, level: &str) -> impl Iterator<Item = (Crew, Best)> {
        self.0.get(level).into_iter().flatten().map(|(key, best)| (key.0, *best))
    }

    /// Gives whether the match bettered anything. Only an evasion, which is played until it is lost, counts unwon.
    pub fn add(&mut self, level: &BuiltIn, crew: Crew, outcome: Outcome, score: u32, results: &Results) -> bool {
        if outcome != Outcome::Won && level.goal != Goal::Evade {
            return false;
        }
        let ticks = (outcome == Outcome::Won).then_some(results.time);
        self.improve(level.name, crew, Best { rank: results.rank, score, ticks })
    }

    /// Takes whatever is better in `other`.
    pub(super) fn absorb(&mut self, other: &Self) {
        for level in other.0.keys() {
            for (crew, best) in other.on(level) {
                self.improve(level, crew, best);
            }
        }
    }

    /// Keeps the better of each figure, and gives whether any changed.
    fn improve(&mut self, level: &str, crew: Crew, Best { rank, score, ticks }: Best) -> bool {
        let old = self.of(level, crew).unwrap_or_default();
        let new = Best {
            rank: old.rank.max(rank),
            score: old.score.max(score),
            ticks: old.ticks.into_iter().chain(ticks).min(),
        };
        if new != old {
            self.0.entry(level.to_owned()).or_default().insert(CrewKey(crew), new);
        }
        new != old
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALONE: Crew = Crew { people: 1, bots: 0 };

    #[test]
    fn a_lost_match_is_a_best_only_in_evasion() {
        for level in skulk_levels::BUILT_INS.iter() {
            let is_best = |outcome| Records::default().add(level, ALONE, outcome, 2, &Results::default());
            assert_eq!([Outcome::Won, Outcome::Lost].map(is_best), [true, level.goal == Goal::Evade], "{}", level.name);
        }
    }

    #[test]
    fn what_bots_or_friends_did_is_not_the_players_own_record() {
        let mut records = Records::default();
        let mut win = |crew, rank| {
            let results = Results { rank: Some(rank), ..Results::default() };
            records.add(BuiltIn::find("museum").unwrap(), crew, Outcome::Won, 3, &results)
        };
        assert!(win(Crew { people: 1, bots: 3 }, Rank::Ghost));
        assert!(win(Crew { people: 4, bots: 0 }, Rank::Shadow));
        assert!(win(ALONE, Rank::Thug));
        assert!(!win(Crew { people: 1, bots: 3 }, Rank::Shadow));
        assert_eq!(records.of("museum", ALONE).unwrap().rank, Some(Rank::Thug));
    }
}
