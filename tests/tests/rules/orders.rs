//! What scenarios cannot script: leaving, joining, an input's delay, and a key that is pressed on every tick.

use skulk_shared::{Angle, Buttons, Event, Holder, Input, Interaction, ItemKind, Order, Outcome, ThiefId, Ticks};
use skulk_sim::{Fog, Sim};

const THIEF: ThiefId = ThiefId(0);

fn start(level: &str) -> Sim {
    let mut sim = skulk_tests::sim(level, 0);
    sim.step(&[Order::Join { thief: THIEF, name: String::new() }]);
    sim
}

fn press_use(sim: &mut Sim, aim: Angle, delay: Ticks) -> &[Event] {
    sim.step(&[Order::Play { thief: THIEF, input: Input { buttons: Buttons::USE, aim, delay, ..Input::default() } }])
}

#[test]
fn a_thief_who_leaves_drops_all_that_they_held_and_can_drop_in_again() {
    let mut sim = start("map = '''\n.e...\nkP$.X\n'''");
    for aim in [Angle::EAST, Angle::HALF, -Angle::QUARTER] {
        press_use(&mut sim, aim, Ticks::ZERO);
    }
    let lying = |sim: &Sim| -> Vec<_> {
        let world = Fog::omniscient(sim, Ticks::ONE);
        world.known().items.values().filter(|item| item.holder == Holder::Floor).map(|item| item.kind).collect()
    };
    assert_eq!((lying(&sim), sim.score()), (vec![], 1));

    sim.step(&[Order::Leave { thief: THIEF }]);
    assert_eq!((lying(&sim), sim.score()), (vec![ItemKind::Evidence, ItemKind::Key, ItemKind::Loot], 0));
    assert_eq!(sim.outcome(), None);
    assert!(sim.step(&[Order::Join { thief: THIEF, name: String::new() }]).contains(&Event::Joined { thief: THIEF }));
}

#[test]
fn coming_back_brings_no_fresh_health_or_tools() {
    let mut sim = start(
        "map = 'P..#P'\n[kinds.guard]\nconfirm = 0\n\
         [[npc]]\nkind = 'guard'\nat = [1, 0]\nfacing = 180\nroute = [[1, 0]]",
    );
    let buttons = Buttons::COIN | Buttons::SHOOT;
    sim.step(&[Order::Play { thief: THIEF, input: Input { buttons, aim: Angle::HALF, ..Input::default() } }]);
    // A teammate behind the wall keeps the match going.
    sim.step(&[Order::Join { thief: ThiefId(1), name: String::new() }]);
    let mut come_back_at = |left: u8| {
        let is_hit = |event: &Event| matches!(event, Event::ThiefHit { health, .. } if *health == left);
        assert!((0..600).any(|_| sim.step(&[]).iter().any(is_hit)));
        sim.step(&[Order::Leave { thief: THIEF }, Order::Join { thief: THIEF, name: String::new() }]);
        let me = Fog::team(&sim).view().thieves[0];
        (me.health, me.coins, me.bolts)
    };
    assert_eq!(come_back_at(2), (2, 2, 5));
    assert_eq!(come_back_at(0), (1, 2, 5));
}

#[test]
fn no_key_is_quick_enough_to_hold_a_door_against_an_inspector() {
    let mut sim = start("map = '..P+..'\n[[npc]]\nkind = 'inspector'\nat = [5, 0]\nroute = [[0, 0]]");
    for _ in 0..Ticks::seconds(4).0 {
        let prompt = Fog::team(&sim).view().thieves[0].prompt;
        match prompt.map(|prompt| prompt.deed) {
            Some(Interaction::Shut) => press_use(&mut sim, Angle::EAST, Ticks::ZERO),
            _ => sim.step(&[]),
        };
    }
    let inspector = Fog::omniscient(&sim, Ticks::ONE).view().npcs[0];
    assert!(inspector.at.tile().x < 3, "{inspector:?}");
}

/// The guard walks away at 3 m/s, and is out of reach from tick 11.
#[test]
fn a_takedown_is_judged_by_what_the_player_saw_up_to_200_ms_ago() {
    let succeeds = |wait: u32, delay: u32| {
        let mut sim = start(
            "map = 'P.........'\n[kinds.guard]\nvary = 0\nwalk = 3\n\
             [[npc]]\nkind = 'guard'\nat = [1, 0]\nfacing = 0\nroute = [[9, 0]]",
        );
        (0..wait).for_each(|_| _ = sim.step(&[]));
        press_use(&mut sim, Angle::EAST, Ticks(delay)).iter().any(|event| matches!(event, Event::NpcDowned { .. }))
    };
    assert!(succeeds(5, 0));
    assert!(!succeeds(18, 0) && succeeds(18, 12));
    assert!(!succeeds(26, 12) && !succeeds(26, 1000));
}

#[test]
fn several_orders_in_a_tick_move_a_thief_once_and_none_count_after_the_end() {
    let walk = Order::Play { thief: THIEF, input: Input { heading: Some(Angle::EAST), ..Input::default() } };
    let [mut honest, mut greedy] = [(); 2].map(|()| start("map = 'P.....'"));
    honest.step(&[walk.clone(), Order::Stop]);
    greedy.step(&[walk.clone(), walk.clone(), Order::Join { thief: ThiefId(16), name: String::new() }, Order::Stop]);
    assert_eq!(greedy.step(&[walk]), []);
    assert_eq!((greedy.hash(), greedy.outcome()), (honest.hash(), Some(Outcome::TimeUp)));
}
