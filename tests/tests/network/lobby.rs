//! Coming, going, leading and starting.

use skulk_protocol::{Phase, Refusal, Request, Role};
use skulk_session::Notice;
use skulk_shared::{Angle, Buttons, EndReason, Outcome, Ticks};
use skulk_tests::Weather;

use crate::table::{Table, hall, level, seconds};

fn lobby_of<const N: usize>(names: [&str; N]) -> (Table, [usize; N]) {
    let mut table = Table::with(hall(), 0, |charter| charter.autostart = false);
    let places = names.map(|name| table.seat(name, Weather::FAIR));
    table.run(seconds(0.2));
    (table, places)
}

fn names(table: &Table) -> Vec<String> {
    table.room.summary().lobby.members.iter().map(|member| member.name.to_string()).collect()
}

fn ask(table: &mut Table, place: usize, request: Request) {
    table.ask(place, request);
    table.run(seconds(1.0));
}

#[test]
fn a_match_starts_when_all_are_ready_and_a_retry_has_a_new_seed() {
    let (mut table, [ada, bo]) = lobby_of(["Ada", "Bo"]);
    table.arrive("Sid", Weather::FAIR, true);
    ask(&mut table, ada, Request::Ready(true));
    assert_eq!(table.phase(), Phase::Lobby);
    ask(&mut table, bo, Request::Ready(true));
    assert_eq!((table.players[bo].lobby().phase, table.game().crew().len()), (Phase::Playing, 2));

    let seed = table.game().sim().seed();
    ask(&mut table, ada, Request::Start);
    assert_ne!(table.game().sim().seed(), seed);
    table.finish();
    assert_eq!(table.replays.len(), 2);
    assert!(table.players[bo].session.picture().is_none());
}

#[test]
fn the_lead_passes_on_and_names_are_never_taken() {
    let (mut table, [first, second]) = lobby_of(["Ada", "Ada"]);
    assert_eq!(names(&table), ["Ada", "Ada 2"]);
    table.quit(first);
    ask(&mut table, second, Request::Level("random:7".into()));
    let lobby = table.players[second].lobby();
    assert_eq!((lobby.leader, lobby.members.len(), &*lobby.level), (Some(lobby.members[0].id), 1, "random:7"));
}

#[test]
fn no_name_passes_for_another() {
    let (table, _) = lobby_of(["Ada", "A\u{200b}da\u{200f}", "ada", "\u{410}da", "Ada\u{a0}2"]);
    assert_eq!(names(&table), ["Ada", "Ada 2", "ada 3", "\u{410}da 4", "Ada 2 2"]);
}

#[test]
fn a_crashed_game_gets_its_own_thief_back_in_one_seat() {
    let (mut table, [ada, bo]) = lobby_of(["Ada", "Bo"]);
    ask(&mut table, ada, Request::Start);
    let thief = table.players[bo].thief();
    table.crash(bo);
    table.run(seconds(1.0));
    assert_eq!((names(&table), table.players[bo].thief()), (vec!["Ada".into(), "Bo".into()], thief));
    assert_eq!(table.players[bo].session.picture().unwrap().own.unwrap().thief, thief);
}

#[test]
fn a_thief_leaves_after_half_a_minute_and_the_match_ends_after_a_whole_one() {
    let (mut table, [ada]) = lobby_of(["Ada"]);
    ask(&mut table, ada, Request::Start);
    table.quit(ada);
    table.run(seconds(29.0));
    assert_eq!(table.game().crew().len(), 1);
    table.run(seconds(2.0));
    assert_eq!(table.game().crew().len(), 0);
    table.run(seconds(28.0));
    assert!(table.phase() == Phase::Playing && !table.room.is_idle());
    table.run(seconds(2.0));
    assert!(
        matches!(table.phase(), Phase::Results { outcome: Outcome::TimeUp, reason: EndReason::Abandoned, .. })
            && table.room.is_idle()
    );
    assert_eq!(table.room.wake_at(), None);
    table.assert_replays_verify();
}

/// Only they may note the result as their best.
#[test]
fn the_finishers_are_those_who_had_a_thief_at_the_end() {
    let mut table = Table::with(level("map = 'P$X'"), 0, |_| ());
    let [ada, sid] =
        [("Ada", false), ("Sid", true)].map(|(name, spectate)| table.arrive(name, Weather::FAIR, spectate));
    table.run(seconds(1.0));
    table.players[ada].controls.buttons = Buttons::USE;
    table.run(seconds(1.0));
    table.players[ada].controls.heading = Some(Angle::EAST);
    table.run(seconds(3.0));
    assert!(matches!(table.phase(), Phase::Results { outcome: Outcome::Won, .. }));
    assert_eq!([ada, sid].map(|place| table.players[place].session.is_finisher()), [true, false]);

    let thief = table.players[ada].thief();
    table.quit(ada);
    table.run(seconds(1.0));
    let bo = table.seat("Bo", Weather::FAIR);
    table.run(seconds(1.0));
    assert_eq!((table.players[bo].thief(), table.players[bo].session.is_finisher()), (thief, false));
}

#[test]
fn a_room_holds_sixteen_of_each_and_bots_make_way_for_people() {
    let (mut table, [ada]) = lobby_of(["Ada"]);
    ask(&mut table, ada, Request::Bots(200));
    assert_eq!(table.room.summary().connected(Role::Bot), 15);
    for (spectate, count, refusal) in [(false, 15, Refusal::RoomFull), (true, 16, Refusal::GalleryFull)] {
        let places: Vec<_> = (0..=count).map(|_| table.arrive("Bo", Weather::FAIR, spectate)).collect();
        let refusals: Vec<_> = places.iter().map(|place| table.players[*place].refusal).collect();
        assert_eq!(refusals, [vec![None; count], vec![Some(refusal)]].concat());
    }
    assert_eq!(
        [Role::Player, Role::Spectator, Role::Bot].map(|role| table.room.summary().connected(role)),
        [16, 16, 0]
    );
}

#[test]
fn a_kick_lasts_a_minute() {
    let (mut table, [ada, eve]) = lobby_of(["Ada", "Eve"]);
    ask(&mut table, ada, Request::Start);
    let member = table.players[eve].session.me().unwrap().id;
    ask(&mut table, ada, Request::Kick(member));
    assert_eq!((table.players[eve].refusal, table.game().crew().len()), (Some(Refusal::Kicked), 1));
    for (wait, refusal) in [(50.0, Some(Refusal::Kicked)), (10.0, None)] {
        table.run(seconds(wait));
        table.dial(eve);
        assert_eq!(table.players[eve].refusal, refusal);
    }
}

#[test]
fn a_kick_takes_each_of_a_players_windows() {
    let (mut table, [ada, eve, other]) = lobby_of(["Ada", "Eve", "Eve"]);
    table.quit(other);
    table.players[other].guest.player = skulk_protocol::Player { window: 1, ..table.players[eve].guest.player };
    table.dial(other);
    let member = table.players[eve].session.me().unwrap().id;
    ask(&mut table, ada, Request::Kick(member));
    assert_eq!([eve, other].map(|place| table.players[place].refusal), [Some(Refusal::Kicked); 2]);
}

#[test]
fn chat_reaches_everyone_and_a_spectator_has_the_teams_view() {
    let (mut table, [ada]) = lobby_of(["Ada"]);
    let sid = table.arrive("Sid", Weather::FAIR, true);
    ask(&mut table, ada, Request::Start);
    ask(&mut table, sid, Request::Chat("γεια".parse().unwrap()));
    let heard = Notice::Chat { from: "Sid".parse().ok(), text: "γεια".parse().unwrap() };
    assert!(table.players.iter().all(|player| player.notices.contains(&heard)));
    let picture = table.players[sid].session.picture().unwrap();
    assert_eq!((picture.own, picture.to.thieves.len()), (None, 1));
}

#[test]
fn a_solo_game_really_pauses_and_can_lift_the_fog() {
    let mut table = Table::with(level("map = 'P..#####.g.'"), 0, |charter| (charter.solo, charter.bots) = (true, 1));
    let ada = table.seat("Ada", Weather::FAIR);
    table.run(seconds(1.0));
    ask(&mut table, ada, Request::Pause(true));
    let tick = table.game().sim().tick();
    table.run(seconds(100.0));
    assert_eq!((table.game().sim().tick(), table.game().crew().len()), (tick, 2));
    table.assert_agreement(ada);

    for (lift, npcs) in [(true, 1), (false, 0)] {
        ask(&mut table, ada, Request::LiftFog(lift));
        assert_eq!(table.players[ada].session.picture().unwrap().to.npcs.len(), npcs);
    }
    ask(&mut table, ada, Request::Pause(false));
    assert!((Ticks::new(0.9)..=Ticks::SECOND).contains(&(table.game().sim().tick() - tick)));
}
