//! The four rules of fair play, over random maps and random inputs.

use std::collections::BTreeMap;

use skulk_shared::{
    Angle, Area, BODY_RADIUS, Barrier, Event, Gait, Input, Known, Metres, NpcId, NpcView, Order, Point,
};
use skulk_shared::{Seed, State, ThiefId, Tick, Ticks, VIEW_PERIOD, View, Why};
use skulk_sim::{Fog, Sim, table};

use crate::chaos::{self, Mashers, over_seeds};

const LENGTH: Ticks = Ticks::seconds(40);

/// Plays a random match, and shows the whole world after each tick. Sums what `look` gives.
fn watch(seed: Seed, mut look: impl FnMut(&Sim, &View, &Known) -> usize) -> usize {
    let mut sim = Sim::new(chaos::level(seed), seed);
    let mut mashers = Mashers::new(seed);
    let mut world = Fog::omniscient(&sim, Ticks::ONE);
    let mut total = 0;
    while sim.outcome().is_none() && sim.tick().elapsed() < LENGTH {
        sim.step(&mashers.orders());
        world.update(&sim);
        total += look(&sim, world.view(), world.known());
    }
    total
}

#[test]
fn an_npc_that_senses_you_is_shown() {
    let unseen_watchers = over_seeds(40, |seed| {
        let (mut team, mut watchers) = (None, Vec::new());
        watch(seed, |sim, view, known| {
            let team = team.get_or_insert_with(|| Fog::team(sim));
            team.update(sim);
            watchers.extend(view.npcs.iter().filter(|npc| npc.senses.is_some()).map(|npc| npc.id));
            if !sim.tick().every(VIEW_PERIOD) {
                return 0;
            }
            let is_unseen = |npc: &&NpcView| {
                assert!(team.view().npcs.iter().any(|shown| shown.at == npc.at), "seed {seed}, tick {}", sim.tick());
                !view.thieves.iter().any(|thief| known.map.in_sight(&view.smoke, thief.motion.at, npc.at))
            };
            watchers.drain(..).filter_map(|id| view.npc(id)).filter(is_unseen).count()
        })
    });
    assert!(unseen_watchers > 1000, "only {unseen_watchers} times was a watcher out of the team's own sight");
}

/// From some tick on, the thieves sneak one way in one world and another way in its twin. Until one is sensed, or
/// stands in a door, the NPCs of both worlds must do exactly the same.
#[test]
fn an_npc_knows_only_what_it_sensed_or_was_told() {
    let ticks_of_hunting = over_seeds(150, |seed| {
        let divergence = Tick::START + Ticks::seconds(3) + Ticks(seed.0 as u32 * 37 % 900);
        let mut twins = [Angle::EAST, Angle::HALF].map(|way| {
            let mut sim = Sim::new(chaos::level(seed), seed);
            let mut mashers = Mashers::new(seed);
            while sim.tick() < divergence && sim.outcome().is_none() {
                sim.step(&mashers.orders());
            }
            let input =
                Input { heading: Some(way + Angle(seed.0 as u16 % 64 * 1000)), gait: Gait::Sneak, ..Input::default() };
            let orders: Vec<_> = (0..chaos::THIEVES).map(|id| Order::Play { thief: ThiefId(id), input }).collect();
            (Fog::omniscient(&sim, Ticks::ONE), sim, orders)
        });

        let mut hunting = 0;
        for _ in 0..Ticks::seconds(15).0 {
            for (fog, sim, orders) in &mut twins {
                sim.step(orders);
                fog.update(sim);
            }
            let [(a, ..), (b, ..)] = &twins;
            let is_touched = |sim: &Sim| sim.events().iter().any(|event| matches!(event, Event::ThiefHit { .. }));
            let is_found = |fog: &Fog, sim| fog.view().npcs.iter().any(|npc| npc.senses.is_some()) || is_touched(sim);
            if twins.iter().any(|(fog, sim, _)| is_found(fog, sim) || sim.outcome().is_some())
                || a.known().map.changed() != b.known().map.changed()
            {
                break;
            }
            assert_eq!(a.view().npcs, b.view().npcs, "seed {seed}, tick {}", a.view().tick);
            hunting += usize::from(a.view().npcs.iter().any(|npc| npc.hunting));
        }
        hunting
    });
    assert!(ticks_of_hunting > 1000, "the twins were compared over only {ticks_of_hunting} ticks of hunting");
}

#[test]
fn every_change_of_state_has_its_reason_and_every_blow_its_wind_up() {
    let blows = over_seeds(40, |seed| {
        let mut winding_since = BTreeMap::new();
        watch(seed, |sim, view, known| {
            let (now, mut blows) = (sim.tick(), 0);
            let abilities = |npc: &NpcId| known.npcs[npc].species.abilities();
            for event in sim.events() {
                match event {
                    Event::StateChanged { npc, from, to, why } if !abilities(npc).inspects => {
                        let fits =
                            |row: &table::Row| from != to && (row.from)(*from) && (row.to, row.why) == (*to, *why);
                        assert!(*why != Why::Start && table::TABLE.iter().any(fits), "seed {seed}: {event:?}");
                    }
                    Event::Swung { npc } if !known.npcs[npc].traits.touch => {
                        let warning = now - winding_since.remove(npc).unwrap_or(now);
                        assert!(warning >= known.map.tuning().wind_up, "seed {seed}, tick {now}: {warning:?}");
                        blows += 1;
                    }
                    Event::ThiefHit { npc, .. } if !abilities(npc).shoots => {
                        assert!(sim.events().contains(&Event::Swung { npc: *npc }), "seed {seed}, tick {now}");
                    }
                    _ => {}
                }
            }
            for npc in &view.npcs {
                if npc.winding_up {
                    winding_since.entry(npc.id).or_insert(now);
                } else {
                    winding_since.remove(&npc.id);
                }
            }
            blows
        })
    });
    assert!(blows > 200, "only {blows} blows were struck");
}

#[test]
fn no_actor_is_ever_inside_a_wall() {
    over_seeds(60, |seed| {
        watch(seed, |sim, view, known| {
            let is_solid = |tile: &_| known.map.blocks(Barrier::Body, *tile);
            let wall_at = |at: Point| {
                let mut walls = Area::near(at, BODY_RADIUS).tiles().filter(is_solid);
                walls.find(|wall| at.within(BODY_RADIUS - Metres::new(0.01), wall.nearest(at)))
            };
            for thief in &view.thieves {
                assert_eq!(wall_at(thief.motion.at), None, "seed {seed}, tick {}: {thief:?}", sim.tick());
            }
            for npc in &view.npcs {
                let wall = match known.hulls.get(&npc.id) {
                    Some(hull) => Area::under(npc.at, hull.half_size()).tiles().find(is_solid),
                    None => wall_at(npc.at),
                };
                assert_eq!(wall, None, "seed {seed}, tick {}: {npc:?}", sim.tick());
            }
            0
        })
    });
}

#[test]
fn no_npc_is_stuck_or_flickers() {
    let changes = over_seeds(60, |seed| {
        let (mut last_headway, mut changed) = (BTreeMap::new(), BTreeMap::<NpcId, Vec<(Tick, State, Why)>>::new());
        watch(seed, |sim, view, known| {
            let now = sim.tick();
            for npc in &view.npcs {
                // A chaser keeps up with a thief, who may only be fidgeting.
                let is_keeping_up = matches!(npc.state, State::Chase | State::Attack) && npc.senses.is_some();
                let means_to_move = !known.minds[&npc.id].path.is_empty() && !is_keeping_up;
                let (since, from) = last_headway.entry(npc.id).or_insert((now, npc.at));
                if !means_to_move || !npc.at.within(Metres::new(0.3), *from) {
                    *since = now;
                    *from = npc.at;
                }
                assert!(
                    now - *since < Ticks::seconds(6),
                    "seed {seed}, tick {now}: {npc:?}, {:?}",
                    known.minds[&npc.id]
                );
            }
            let changers = sim.events().iter().filter_map(|event| match event {
                Event::StateChanged { npc, to, why, .. } => Some((*npc, *to, *why)),
                _ => None,
            });
            let count = |(npc, to, why)| {
                let times = changed.entry(npc).or_default();
                times.retain(|(time, ..)| now - *time < Ticks::SECOND);
                times.push((now, to, why));
                assert!(times.len() < 9, "seed {seed}, tick {now}: NPC {npc} flickers: {times:?}");
                1
            };
            changers.map(count).sum()
        })
    });
    assert!(changes > 2000, "only {changes} changes of state were seen");
}
