//! How the match went, the story of what went wrong, and what to do next.

use bevy::prelude::*;
use skulk_levels::{BUILT_INS, Unseeded};
use skulk_protocol::{Phase, Request};
use skulk_replay::Summary;
use skulk_shared::{EndReason, Goal, Outcome, Rank, Results, Seed};

use super::sheet::Pages;
use super::viewer::tell;
use super::{chat, crew, farewell, replays};
use crate::common::words::{clock, company};
use crate::common::{Route, Screen};
use crate::session::Session;
use crate::ui::*;
use crate::world::Stage;
use crate::world::palette::{AMBER, CHALK, DANGER, GOLD, PAPER};

const STORY_LINES: usize = 6;

pub fn draw(
    mut pages: Pages,
    session: If<Res<Session>>,
    stage: Option<Res<Stage>>,
    mut commands: Commands,
    mut turned_back: Local<i32>,
) {
    let Some((lobby, finish)) = session.lobby().zip(session.finish.as_ref()) else { return };
    let Phase::Results { outcome, reason, score, results } = lobby.phase else { return };
    let summary = finish.replay.as_ref().map(|(_, summary)| summary);
    let plan = stage.as_ref().map(|stage| stage.known().map.plan()).or(summary.map(|summary| &summary.header.plan));
    let goal = plan.map_or(Goal::Heist, |plan| plan.goal);
    let warnings = stage.as_ref().map_or(0, |stage| stage.after.status.warnings);
    let (verdict, colour) = verdict(outcome, reason, goal, warnings);
    if summary.is_none() {
        *turned_back = 0;
    }

    pages.shade(Screen::Results, |ui, route| {
        ui.nest(panel().width(900.0).pad(32.0, 22.0).gap(14.0).edged(UiRect::top(px(3)), colour), |ui| {
            ui.nest(row().gap(16.0), |ui| {
                ui.nest(column().grow().clipped(), |ui| {
                    let ending = if outcome == Outcome::Won { "Job done" } else { "Game over" };
                    ui.put(label(&format!("{} · {ending}", plan.map_or(&lobby.level, |plan| &plan.name)), 12.0));
                    ui.put(title(verdict, 46.0).colour(colour));
                });
                if finish.record {
                    ui.put(label(&format!("New best {}", company(lobby.crew)), 13.0).colour(GOLD));
                }
                results.rank.inspect(|rank| stamp(ui, *rank));
            });
            figures(ui, goal, score, warnings, &results);
            ui.prefer(if session.leads() {
                if outcome == Outcome::Won { "Next level" } else { "Retry" }
            } else {
                "Ready"
            });
            ui.nest(column().gap(3.0).with(|node| node.min_height = px(176)), |ui| {
                story(ui, summary, &mut turned_back)
            });
            ui.nest(row().gap(8.0), |ui| choices(ui, route, &session, &mut commands));
            let saved = finish.replay.as_ref().map(|(path, _)| format!("The replay is saved as {}", path.display()));
            ui.nest(row().height(18.0).clipped(), |ui| ui.put(note(saved.unwrap_or_default()).size(12.0).one_line()));
        });
        ui.nest(chat::corner(), |ui| chat::lines(ui, &session, 8.0));
    });
}

fn verdict(outcome: Outcome, reason: EndReason, goal: Goal, warnings: u8) -> (&'static str, Color) {
    match (outcome, goal) {
        (Outcome::Won, Goal::Heist) => ("Got away with it", GOLD),
        (Outcome::Won, Goal::Coverup) => ("Nothing to see here", GOLD),
        (Outcome::Won, Goal::Siege) => ("Scrap metal", GOLD),
        (Outcome::Won, Goal::Evade) => ("Uncatchable", GOLD),
        (Outcome::Lost, _) => (if warnings > 1 { "Busted" } else { "Caught" }, DANGER),
        (Outcome::TimeUp, _) => match reason {
            EndReason::Stopped => ("The match was stopped", AMBER),
            EndReason::Abandoned => ("Everyone left", AMBER),
            EndReason::TimedOut | EndReason::Decided => ("Time is up", AMBER),
        },
    }
}

fn stamp(ui: &mut Ui, rank: Rank) {
    let stars = (Rank::Thug as usize..=Rank::Ghost as usize).map(|star| if star <= rank as usize { '★' } else { '☆' });
    ui.nest(column().centred().pad(18.0, 7.0).edged(UiRect::all(px(2)), GOLD).rounded(4.0), |ui| {
        ui.put(label(&rank.to_string(), 22.0).colour(GOLD));
        ui.put(label(&stars.collect::<String>(), 16.0).colour(GOLD));
    });
}

fn figures(ui: &mut Ui, goal: Goal, score: u32, warnings: u8, results: &Results) {
    let first = match goal {
        Goal::Evade => ("Score", score),
        Goal::Siege => ("Constructs", score),
        Goal::Heist => ("Loot", results.loot),
        Goal::Coverup => ("Evidence found", warnings.into()),
    };
    let counts = [
        first,
        ("Times spotted", results.spotted),
        ("Shaken off", results.shaken_off),
        ("Takedowns", results.takedowns),
    ];
    ui.nest(row().edged(UiRect::vertical(px(1)), CHALK.with_alpha(0.2)), |ui| {
        for (name, figure) in
            [("Time", clock(results.time))].into_iter().chain(counts.map(|(name, count)| (name, count.to_string())))
        {
            ui.nest(column().grow().pad(0.0, 10.0).centred(), |ui| {
                ui.put(strong(figure, 30.0).colour(PAPER));
                ui.put(label(name, 11.0));
            });
        }
    });
}

/// One page at a time, starting from the last.
fn story(ui: &mut Ui, summary: Option<&Summary>, turned_back: &mut i32) {
    let Some(summary) = summary else { return ui.put(note("Fetching the replay…")) };
    let pages = summary.story.pages(STORY_LINES);
    let last = pages.len() as i32 - 1;
    let mut index = (last - *turned_back).max(0);
    let Some(page) = pages.get(index as usize) else {
        return ui.nest(column().grow().centred(), |ui| ui.put(title("Nobody raised the alarm.", 22.0).colour(CHALK)));
    };
    ui.nest(column().gap(3.0), |ui| tell(ui, &page.excerpt(), &summary.names, None, STORY_LINES));
    if last > 0 {
        let position = format!("{} of {}", index + 1, last + 1);
        let corner = UiRect { right: px(0), top: px(0), ..UiRect::AUTO };
        ui.nest(column().pinned(corner).width(250.0).height(28.0), |ui| {
            ui.dial("Incident", &mut index, 0..=last, |ui| ui.put(note(position).one_line()))
        });
        *turned_back = last - index;
    }
}

fn choices(ui: &mut Ui, route: &mut Route, session: &Session, commands: &mut Commands) {
    if session.leads() {
        if ui.button("Retry") {
            let seed = session.finish.as_ref().and_then(|finish| Some(finish.replay.as_ref()?.1.header.seed));
            if let Some(level) = session.lobby().zip(seed).and_then(|(lobby, seed)| same_building(&lobby.level, seed)) {
                session.ask(Request::Level(level));
            }
            session.ask(Request::Start);
        }
        if ui.button("Next level") {
            session.ask(Request::Level(next_level(session.lobby().map_or("", |lobby| &lobby.level))));
            session.ask(Request::Start);
        }
        if !session.is_solo() && ui.button("Lobby") {
            session.ask(Request::ToLobby);
        }
    } else {
        crew::ready_button(ui, session);
    }
    match session.finish.as_ref().and_then(|finish| finish.replay.as_ref()) {
        Some((path, _)) if ui.button("Watch the replay") => replays::watch(path, route, commands),
        None if ui.button("Save the replay") => session.ask(Request::FetchReplay),
        _ => {}
    }
    ui.put(spring());
    if ui.button("Leave") {
        farewell::leave(session, route, commands);
    }
}

/// `random` would be another building, but its seed is no secret once the match is over.
fn same_building(level: &str, seed: Seed) -> Option<String> {
    Some(Unseeded::parse(level)?.name_with(seed))
}

/// After the last built-in level come the generator's.
fn next_level(level: &str) -> String {
    let mut later = BUILT_INS.iter().skip_while(|built_in| !built_in.name.eq_ignore_ascii_case(level)).skip(1);
    later.next().map_or(skulk_levels::RANDOM, |next| next.name).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_retry_of_a_random_building_is_of_the_same_one() {
        let again = ["random", "random:40x30", "manor"].map(|level| same_building(level, Seed(7)));
        assert_eq!(again.each_ref().map(Option::as_deref), [Some("random:7"), Some("random:7:40x30"), None]);
    }

    #[test]
    fn the_level_after_the_last_names_no_seed() {
        assert_eq!([BUILT_INS.last().unwrap().name, "random:7"].map(next_level), ["random"; 2]);
    }

    #[test]
    fn only_a_time_out_is_called_one() {
        let reasons = [EndReason::TimedOut, EndReason::Stopped, EndReason::Abandoned];
        let verdicts = reasons.map(|reason| verdict(Outcome::TimeUp, reason, Goal::Heist, 0).0);
        assert_eq!(verdicts, ["Time is up", "The match was stopped", "Everyone left"]);
    }
}
