//! An NPC can arrive in mid-match, and all that follows a match takes it in.

use std::collections::BTreeSet;
use std::io::Cursor;

use skulk_bot::{Bots, Style};
use skulk_protocol::inputs::Receipt;
use skulk_protocol::snapshot::{Broadcast, Receiver, Subscriber};
use skulk_replay::Player;
use skulk_room::game::Recorder;
use skulk_scene::picture::Film;
use skulk_shared::{Event, Metres, NpcId, Order, Rng, Seed, Species, ThiefId, Tick, Ticks, Tile, View, limits};
use skulk_sim::Sim;

use crate::chaos::{self, Mashers, over_seeds};
use crate::saves::{Match, Twins};

/// The level's only NPC is walled off, so the first that the team meets is an arrival.
const HALL: &str = "
    map = '''
    ###############
    #P........#...#
    #.........#.g.#
    #.........#...#
    ###############
    '''";
const THIEF: ThiefId = ThiefId(0);
/// In the thief's sight, and behind the wall.
const NEAR: Tile = Tile::new(7, 1);
const HIDDEN: Tile = Tile::new(13, 1);

fn join() -> Order {
    Order::Join { thief: THIEF, name: String::new() }
}

/// [`HALL`], a second after a thief has joined.
fn under_way() -> Match {
    let mut game = Match::new(skulk_tests::sim(HALL, 1));
    game.step(&[join()]);
    (0..Ticks::SECOND.0).for_each(|_| game.step(&[]));
    game
}

fn species_in(view: &View) -> Vec<(u16, Species)> {
    view.npcs.iter().map(|npc| (npc.id.0, npc.species)).collect()
}

#[test]
fn arrivals_take_the_next_ids_and_the_team_learns_only_of_those_that_it_senses() {
    let mut game = under_way();
    assert_eq!(game.sim.send_in(Species::Coward, HIDDEN), Some(NpcId(1)));
    assert_eq!(game.sim.send_in(Species::Hound, NEAR), Some(NpcId(2)));
    (0..6).for_each(|_| game.step(&[]));

    assert_eq!(species_in(game.world.view()), [(0, Species::Guard), (1, Species::Coward), (2, Species::Hound)]);
    assert_eq!(species_in(game.team.view()), [(0, Species::Hound)]);
    assert_eq!(Vec::from_iter(game.team.known().npcs.values()), [&game.world.known().npcs[&NpcId(2)]]);
}

#[test]
fn an_arrival_hunts_as_any_other_npc_does() {
    let mut game = under_way();
    let npc = game.sim.send_in(Species::Sentry, Tile::new(4, 1)).unwrap();
    let caught = Event::Caught { thief: THIEF, npc };
    assert!((0..Ticks::seconds(5).0).any(|_| game.sim.step(&[]).contains(&caught)));
}

#[test]
fn an_arrival_is_refused_in_a_wall_with_no_hull_or_past_the_limit() {
    let mut sim = skulk_tests::sim(HALL, 1);
    assert_eq!(sim.send_in(Species::Guard, Tile::new(0, 0)), None);
    assert_eq!(sim.send_in(Species::Construct, NEAR), None);
    let admitted = (0..limits::ARRIVALS + 1).filter_map(|_| sim.send_in(Species::Guard, NEAR));
    assert_eq!(admitted.count(), limits::ARRIVALS);
}

#[test]
fn a_match_with_arrivals_goes_on_the_same_from_a_save() {
    let arrivals_heard_of = over_seeds(3, |seed| {
        let level = chaos::level(seed);
        let floor = chaos::floor(&level, |_| true);
        let mut twins = Twins::new(format_args!("seed {seed}"), Sim::new(level.clone(), seed));
        let mut mashers = Mashers::new(seed);
        let mut rng = Rng::new(seed, "arrivals", 0);
        for species in Species::all() {
            let at = *rng.pick(&floor).unwrap();
            twins.change_both(|sim| _ = sim.send_in(species, at));
            twins.restore_copy();
            for _ in 0..Ticks::SECOND.0 {
                twins.step_and_perhaps_restore(&mashers.orders(), &mut rng);
            }
        }
        twins.original.world.known().npcs.len() - level.npcs.len()
    });
    assert!(arrivals_heard_of > 40, "only {arrivals_heard_of} arrived");
}

#[test]
fn an_arrival_reaches_a_client_that_joined_before_it() {
    let mut game = under_way();
    let mut broadcast = Broadcast::new(game.team.view());
    let (mut subscriber, opening) = Subscriber::new(Some(THIEF), &mut broadcast);
    let (mut receiver, first) = Receiver::new(0, &opening).unwrap();
    assert_eq!(species_in(&first), []);

    game.sim.send_in(Species::Hound, NEAR);
    (0..2).for_each(|_| game.step(&[]));
    broadcast.publish(game.team.view());
    let (view, _) = receiver.receive(&subscriber.datagram(&mut broadcast, 0, Receipt::default())).unwrap();
    assert_eq!(species_in(&view), [(0, Species::Hound)]);
    assert!(view.npcs[0].at.within(Metres::HALF, NEAR.centre()));
}

#[test]
fn an_arrival_is_in_a_replay_s_picture_from_when_it_comes_and_is_drawn() {
    let mut sim = skulk_tests::sim(HALL, 1);
    let mut recorder = Recorder::new(&sim, None);
    for tick in 0..180 {
        if tick == 60 {
            sim.send_in(Species::Hound, NEAR);
        }
        sim.step(&[]);
        recorder.record(&[], &sim);
    }
    let mut player = Player::new(Cursor::new(recorder.close(&sim))).unwrap();

    player.seek(Tick(170));
    let view = player.views().0.clone();
    assert_eq!(species_in(&view), [(0, Species::Guard), (1, Species::Hound)]);
    assert_eq!(player.known().npcs[&NpcId(1)].kind, "hound");
    let draw = |view: &View| Film::new(player.known(), [300, 100]).still(player.known(), view).composite();
    assert!(draw(&view) != draw(&View { npcs: view.npcs[..1].to_vec(), ..view.clone() }));

    player.seek(Tick(50));
    assert_eq!(species_in(player.views().0), [(0, Species::Guard)]);
}

#[test]
fn a_bot_shoots_at_an_arrival() {
    let mut game = under_way();
    let mut bots = Bots::new(Style::Reckless, Seed(1));
    let mut shot = BTreeSet::new();
    for tick in 0..Ticks::seconds(4).0 {
        if tick == 10 {
            game.sim.send_in(Species::Coward, NEAR);
        }
        game.step(&bots.orders([THIEF], game.team.known(), game.team.view(), &game.team.news().events));
        shot.extend(game.sim.events().iter().filter_map(|event| match event {
            Event::NpcShot { npc, .. } => Some(*npc),
            _ => None,
        }));
    }
    assert_eq!(shot, BTreeSet::from([NpcId(1)]));
}
