//! The results screen's pages tell each cause of a rank and of a loss, in whole matches.

use std::collections::BTreeSet;

use skulk_levels::Scenario;
use skulk_replay::{Reader, Summary};
use skulk_room::game::Game;
use skulk_shared::{Event, Order, Outcome, Rank, Seed, ThiefId, Why};
use skulk_tools::simulation::{Options, Simulation};

/// As many as the results screen shows at once.
const LINES: usize = 6;

fn summary(replay: &[u8]) -> Summary {
    Summary::of(Reader::new(replay).unwrap())
}

fn last_page(summary: &Summary) -> Vec<String> {
    let excerpt = summary.story.pages(LINES).last().unwrap().excerpt();
    excerpt.lines(&summary.names).into_iter().map(|(_, line)| line).collect()
}

#[test]
fn all_that_cost_a_match_or_its_rank_is_on_a_page() {
    let play = |path: std::path::PathBuf| {
        let simulation = Simulation::new(Scenario::read(&path).unwrap(), Options::default()).unwrap();
        (simulation.play(simulation.seed(), true, |_| ()).unwrap().replay, path)
    };
    let recorded = skulk_tests::replay_files().into_iter().map(|path| (std::fs::read(&path).unwrap(), path));
    let mut kinds = BTreeSet::new();
    let mut long_captures = 0;
    for (replay, path) in skulk_tests::scenario_files().into_iter().map(play).chain(recorded) {
        let summary = summary(&replay);
        let pages: Vec<_> = summary.story.pages(LINES).iter().map(|page| page.excerpt().events).collect();
        assert!(pages.iter().all(|page| (1..=LINES).contains(&page.len())), "{path:?}");

        let told = pages.concat();
        let mut noticed = BTreeSet::new();
        let mut spotted = BTreeSet::new();
        for moment in Reader::new(&replay[..]).unwrap().without_views() {
            for event in moment.events {
                let is_costly = match event {
                    Event::StateChanged { why, .. } => why == Why::MeterFull,
                    Event::EvidenceNoticed { evidence, .. } => noticed.insert(evidence),
                    Event::EvidenceSpotted { evidence, .. } => spotted.insert(evidence),
                    Event::NpcDowned { .. } | Event::Caught { .. } | Event::Busted { .. } => true,
                    _ => false,
                };
                if is_costly {
                    kinds.insert(event.name());
                    assert!(told.contains(&(moment.tick, event.clone())), "{path:?} does not tell of {event:?}");
                }
            }
        }
        let Some((outcome, _, results)) = summary.result else { continue };
        let is_flawed = results.spotted > 0 || results.rank.is_some_and(|rank| rank < Rank::Ghost);
        assert!(!is_flawed || !pages.is_empty(), "{path:?}");
        if outcome == Outcome::Lost {
            assert_eq!(last_page(&summary).last().unwrap(), "The match is lost.", "{path:?}");
            long_captures += summary.story.incidents().last().iter().filter(|it| it.events.len() >= 10).count();
        }
    }
    assert!(kinds.len() == 6 && long_captures > 0, "{kinds:?}, and {long_captures} long captures");
}

#[test]
fn a_loss_by_the_last_one_standing_leaving_says_so() {
    let level = skulk_levels::parse("level.toml", "map = 'Ps#P'").unwrap();
    let mut game = Game::recorded(level.into(), Seed(1), None);
    let join = |thief, name: &str| Order::Join { thief: ThiefId(thief), name: name.into() };
    game.step(&[join(0, "Ada"), join(1, "Bo")]);
    (0..300).for_each(|_| _ = game.step(&[]));
    game.step(&[Order::Leave { thief: ThiefId(1) }]);
    let lines = last_page(&summary(&game.take_replay()));
    assert!(lines.ends_with(&["Bo leaves the match.", "The match is lost."].map(String::from)), "{lines:?}");
}
