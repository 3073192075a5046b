//! All that matters about an actor shows, and by more than its colour.

use glam::{UVec2, Vec2};
use skulk_scene::{Form, Moment, Own, Shown, point};
use skulk_shared::{
    Angle, Event, FloorPlan, Gait, Grid, Interaction, Metres, NpcId, NpcView, Point, Posture, Profile, Prompt, Sound,
    Species, State, Terrain, ThiefId, ThiefView, Tile, TileState, Why,
};

use crate::{Set, guard, thief};

fn forms(set: &Set) -> Vec<Form> {
    set.scene.frame().shapes.iter().map(|shape| shape.form.clone()).collect()
}

fn assert_all_differ<T: std::fmt::Debug + Copy, U: PartialEq>(cases: impl Iterator<Item = T>, look: impl Fn(T) -> U) {
    let looks: Vec<_> = cases.map(|case| (case, look(case))).collect();
    for (index, (case, look)) in looks.iter().enumerate() {
        let twin = looks[..index].iter().find(|(_, other)| other == look);
        assert!(twin.is_none(), "{case:?} looks like {:?}", twin.map(|(case, _)| case));
    }
}

fn every<T>(from_repr: fn(u8) -> Option<T>) -> impl Iterator<Item = T> {
    (0..).map_while(from_repr)
}

/// A hall with one NPC, who has just changed state.
fn changed(species: Species, state: State, why: Why) -> Set {
    let mut set = Set::hall();
    let npc = NpcView { species, ..guard(6.0, 5.0) };
    set.view.npcs = vec![npc];
    set.step().view.npcs = vec![NpcView { state, why, ..npc }];
    set.happen(Event::StateChanged { npc: npc.id, from: State::Patrol, to: state, why });
    set
}

#[test]
fn each_kind_has_its_own_silhouette() {
    assert_all_differ(every(Species::from_repr), |species| forms(&changed(species, State::Patrol, Why::Start)));
}

#[test]
fn each_state_has_its_own_icon_and_pose() {
    let drawn = |state, overhead: bool| {
        let mut forms = forms(changed(Species::Guard, state, Why::Start).wait(1));
        forms.retain(|form| (form.anchor().y < 4.4) == overhead);
        forms
    };
    assert_all_differ(every(State::from_repr), |state| drawn(state, true));
    // An attack differs from an alert by its wind-up.
    assert_all_differ(every(State::from_repr).filter(|state| *state != State::Attack), |state| drawn(state, false));
}

#[test]
fn every_change_of_state_has_a_bark_for_a_while() {
    for species in every(Species::from_repr) {
        for (state, why) in every(State::from_repr).zip(every(Why::from_repr).skip(1)) {
            let mut set = changed(species, state, why);
            assert_eq!(set.words().len(), 1, "{species} in {state} for {why}");
            assert_eq!(set.wait(3).words(), [""; 0]);
        }
    }
}

#[test]
fn a_bark_gives_the_reason() {
    let reasons = [Why::Saw, Why::Smelled, Why::Noise, Why::Evidence].into_iter();
    assert_all_differ(reasons, |why| changed(Species::Guard, State::Suspicious, why).words().concat());
}

#[test]
fn the_cause_of_an_alarm_outlasts_its_one_tick() {
    let mut set = changed(Species::Guard, State::Alert, Why::HeardHowl);
    let said = set.words().concat();
    set.view.npcs[0] = NpcView { state: State::Search, why: Why::NobodySensed, ..set.view.npcs[0] };
    assert_eq!(set.step().words(), [said]);
}

#[test]
fn a_thief_has_a_pose_for_each_gait_and_posture() {
    let free = Posture::Free;
    let gaits = [None, Some(Gait::Sneak), Some(Gait::Walk), Some(Gait::Run)];
    let postures = [Posture::Carrying, Posture::Hidden, Posture::Down].map(|posture| (posture, None));
    assert_all_differ(gaits.map(|gait| (free, gait)).into_iter().chain(postures), |(posture, gait)| {
        let mut set = Set::hall();
        set.view.thieves.push(ThiefView { gait, ..thief(6.0, 4.0) });
        set.view.thieves[0].motion.posture = posture;
        forms(set.wait(1))
    });
}

#[test]
fn a_watcher_off_screen_gets_an_arrow_at_the_edge() {
    let signs_at_the_edge = |senses| {
        let mut set = Set::hall();
        set.view.npcs.push(NpcView { senses, ..guard(60.0, 4.0) });
        let forms = forms(set.step());
        forms.iter().filter(|form| (10.0..12.0).contains(&form.anchor().x)).count()
    };
    assert!(signs_at_the_edge(Some(ThiefId(0))) > 0);
    assert_eq!(signs_at_the_edge(None), 0);
}

#[test]
fn an_npc_that_goes_out_of_sight_leaves_a_mark_for_a_while() {
    let mut set = Set::new(&["............"; 8], 1.0);
    set.view.npcs.push(guard(6.0, 4.0));
    set.step().view.npcs.clear();
    let shapes = &set.wait(1).scene.frame().shapes;
    assert!(!shapes.is_empty() && shapes.iter().all(|shape| shape.shown == Shown::Unseen));
    assert!(set.wait(8).scene.frame().shapes.is_empty());
}

#[test]
fn only_the_player_is_prompted_and_with_their_own_key() {
    let mut set = Set::hall();
    let prompt = Some(Prompt { deed: Interaction::Pick, at: point(Vec2::new(7.0, 4.0)) });
    set.view.thieves.push(ThiefView { prompt, ..thief(6.0, 4.0) });
    set.options.use_key = "Space";
    assert_eq!(set.step().words(), [""; 0]);

    let own = Own { id: ThiefId(0), at: Vec2::new(6.0, 4.0), aim: Angle::EAST, gait: None };
    set.scene.draw(&set.known, &Moment::of(&set.view).with_own(Some(own)), &set.viewport, &set.options, 0.0);
    assert_eq!(set.words(), ["Space", "Pick the lock"]);
}

#[test]
fn no_words_hide_a_guard() {
    let own = Own { id: ThiefId(0), at: Vec2::new(6.0, 4.0), aim: Angle::EAST, gait: None };
    let prompt = Some(Prompt { deed: Interaction::Hide, at: point(own.at) });
    for y in [2.5, 3.0, 3.5, 4.5, 5.0] {
        let mut set = changed(Species::Guard, State::Chase, Why::Stronger);
        set.view.npcs.push(NpcView { id: NpcId(1), ..guard(6.2, y) });
        set.view.thieves.push(ThiefView { prompt, ..thief(6.0, 4.0) });
        set.viewport.size *= 2;
        set.scene.draw(&set.known, &Moment::of(&set.view).with_own(Some(own)), &set.viewport, &set.options, 0.0);
        let labels = &set.scene.frame().labels;
        assert_eq!(labels.len(), 3);
        assert!(labels.iter().all(|label| (label.at.y - y).abs() > 0.7), "a guard at {y}: {labels:?}");
    }
}

#[test]
fn the_debug_view_names_the_state_and_each_range() {
    let mut set = changed(Species::Coward, State::Escape, Why::NotStronger);
    let profile = Profile {
        name: "Pell".into(),
        kind: "clerk".into(),
        species: Species::Coward,
        traits: Species::Coward.traits(),
    };
    set.known.npcs.insert(NpcId(0), profile);
    set.options.debug = true;
    assert_eq!(set.wait(3).words(), ["view", "attack", "escape", "howl", "0 Pell (clerk): escape, not_stronger"]);
}

#[test]
fn a_cut_ends_what_was_under_way_and_a_flood_of_events_is_bounded() {
    let mut set = Set::hall();
    let mut shapes_after = |events| {
        (0..events)
            .for_each(|_| set.scene.happen(set.view.tick, &Event::TileDestroyed { tile: Tile::new(5, 4), npc: None }));
        set.step().scene.frame().shapes.len()
    };
    assert_eq!(shapes_after(1000), shapes_after(5000));
    set.scene.cut();
    assert!(set.step().scene.frame().shapes.is_empty());
}

#[test]
fn the_largest_level_draws_no_more_than_a_small_one() {
    let drawn = |side: i32| {
        let terrain = |tile: Tile| [Terrain::Lamp, Terrain::Door].get((tile.x % 8 + tile.y % 8) as usize).copied();
        let mut set =
            Set::of(FloorPlan::new(Grid::from_fn(side, side, |tile| terrain(tile).unwrap_or(Terrain::Floor))))
                .omniscient();
        set.viewport.centre = Vec2::splat(24.0);
        set.viewport.size = UVec2::new(640, 360);
        let posts = set.known.map.plan().terrain.area().tiles().filter(|tile| tile.x % 11 == 4 && tile.y % 11 == 4);
        set.view.npcs = (0..)
            .zip(posts)
            .map(|(id, post)| NpcView { id: NpcId(id), at: post.centre(), ..guard(0.0, 0.0) })
            .collect();
        set.happen(Event::Noise {
            sound: Sound::Glass,
            at: Tile::new(900, 900).centre(),
            range: Metres::whole(16),
            thief: None,
        });
        let frame = set.scene.frame();
        (frame.shapes.len(), frame.cones.len(), frame.fog_mask.size())
    };
    assert_eq!(drawn(1024), drawn(64));
}

#[test]
fn a_door_swings_open_but_is_found_open_after_a_cut() {
    let mut set = Set::new(&["#+#"], 1.0).omniscient();
    let shut = forms(set.step());
    set.known.map.set(Tile::new(1, 0), TileState::Open);
    let ajar = forms(set.step());
    set.scene.cut();
    let open = forms(set.step());
    assert!(shut != ajar && ajar != open && open != shut);
    set.known.map.set(Tile::new(1, 0), TileState::Intact);
    assert_eq!(forms(set.wait(1)), shut);
}

#[test]
fn values_beyond_all_reason_are_drawn_without_a_panic() {
    let mut set = Set::hall();
    for (id, extreme) in [(0, Metres(i32::MAX)), (1, Metres(i32::MIN))] {
        let id = NpcId(id);
        let far = Point::new(extreme, extreme);
        let npc = NpcView { id, view: extreme, smell: extreme, fov: u16::MAX, bound_for: Some(far), ..guard(6.0, 4.0) };
        set.view.npcs.push(npc);
        set.view.thieves.push(ThiefView { ghost: Some(far), ..thief(extreme.to_f32(), 4.0) });
        set.happen(Event::Noise { sound: Sound::Glass, at: npc.at, range: extreme, thief: None });
        set.happen(Event::InspectorLooked { npc: id, at: far });
    }
    assert!(set.step().picture() != Set::hall().step().picture());
}

#[test]
fn a_guard_stands_over_a_fallen_thief() {
    let hat = |thieves| {
        let mut set = Set::hall();
        set.view.npcs = vec![guard(6.0, 5.0)];
        set.view.thieves = thieves;
        let picture = set.wait(2).picture();
        set.pixel(&picture, Vec2::new(6.0, 5.0))
    };
    let mut fallen = ThiefView { health: 0, ..thief(6.0, 5.0) };
    fallen.motion.posture = Posture::Down;
    assert_eq!(hat(vec![fallen]), hat(Vec::new()));
    assert_ne!(hat(vec![thief(6.0, 5.0)]), hat(Vec::new()));
}
