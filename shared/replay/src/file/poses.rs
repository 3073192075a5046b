//! The picture's views. What an actor changes all the time is its *pose*, which is rounded and goes in a column.
//! All else about it goes in a [`Cue`] when it changes, so a new field in a view is recorded with no change here.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skulk_shared::{Angle, Cloud, Fraction, Metres, Missile, NpcView, Point, Status, ThiefView, Tick, View, limits};

use super::entropy::{Coder, Number};

/// Places are kept to 1/128 m, angles to 1/256 of a turn, and meters to 1/32.
const PLACE_STEP: i32 = Metres::ONE.0 / 128;
const ANGLE_BITS: u32 = 8;
const GAUGE_STEP: u16 = Fraction::ONE.0 / 32;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cue {
    Status(Status),
    Smoke(Vec<Cloud>),
    Thief(ThiefView),
    ThiefGone(u16),
    Npc(NpcView),
    NpcGone(u16),
    Missile(Missile),
    MissileGone(u16),
}

#[derive(Clone, Copy, Default)]
struct Pose {
    at: Point,
    facing: Angle,
    head: Angle,
    /// An NPC's meter, or a thief's fatigue.
    gauge: Fraction,
    progress: Fraction,
}

trait Actor: Copy + PartialEq {
    fn id(&self) -> u16;
    fn swap_pose(&mut self, pose: &mut Pose);
}

impl Actor for ThiefView {
    fn id(&self) -> u16 {
        self.id.0.into()
    }

    fn swap_pose(&mut self, pose: &mut Pose) {
        std::mem::swap(&mut self.motion.at, &mut pose.at);
        std::mem::swap(&mut self.facing, &mut pose.facing);
        std::mem::swap(&mut self.motion.fatigue, &mut pose.gauge);
        self.progress = self.progress.map(|progress| std::mem::replace(&mut pose.progress, progress));
    }
}

impl Actor for NpcView {
    fn id(&self) -> u16 {
        self.id.0
    }

    fn swap_pose(&mut self, pose: &mut Pose) {
        std::mem::swap(&mut self.at, &mut pose.at);
        std::mem::swap(&mut self.facing, &mut pose.facing);
        std::mem::swap(&mut self.head, &mut pose.head);
        std::mem::swap(&mut self.meter, &mut pose.gauge);
    }
}

impl Actor for Missile {
    fn id(&self) -> u16 {
        self.id
    }

    fn swap_pose(&mut self, pose: &mut Pose) {
        std::mem::swap(&mut self.at, &mut pose.at);
        std::mem::swap(&mut self.heading, &mut pose.facing);
    }
}

/// Everyone on screen, as of the last view.
#[derive(Default)]
pub(crate) struct Cast {
    status: Status,
    smoke: Vec<Cloud>,
    thieves: ActorTable<ThiefView>,
    npcs: ActorTable<NpcView>,
    missiles: ActorTable<Missile>,
}

impl Cast {
    /// For writing: takes on a view, and gives the cues that a reader needs to do the same.
    pub fn observe(&mut self, view: &View, mut cue: impl FnMut(Cue)) {
        let View { tick: _, status, thieves, npcs, missiles, smoke } = view;
        if self.status != *status {
            self.status = *status;
            cue(Cue::Status(*status));
        }
        if self.smoke != *smoke {
            self.smoke.clone_from(smoke);
            cue(Cue::Smoke(smoke.clone()));
        }
        self.thieves.observe(thieves, &mut cue, Cue::Thief, Cue::ThiefGone);
        self.npcs.observe(npcs, &mut cue, Cue::Npc, Cue::NpcGone);
        self.missiles.observe(missiles, &mut cue, Cue::Missile, Cue::MissileGone);
    }

    /// For reading.
    pub fn follow(&mut self, cue: Cue) {
        match cue {
            Cue::Status(status) => self.status = status,
            Cue::Smoke(smoke) => self.smoke = smoke,
            Cue::Thief(thief) => self.thieves.enter(thief),
            Cue::ThiefGone(id) => _ = self.thieves.rows.remove(&id),
            Cue::Npc(npc) => self.npcs.enter(npc),
            Cue::NpcGone(id) => _ = self.npcs.rows.remove(&id),
            Cue::Missile(missile) => self.missiles.enter(missile),
            Cue::MissileGone(id) => _ = self.missiles.rows.remove(&id),
        }
    }

    /// Codes everyone's pose, after the view's cues.
    pub fn code(&mut self, coder: &mut impl Coder) {
        self.thieves.code(coder);
        self.npcs.code(coder);
        self.missiles.code(coder);
    }

    pub fn view(&self, tick: Tick) -> View {
        let thieves = self.thieves.posed();
        let npcs = self.npcs.posed();
        let missiles = self.missiles.posed();
        View { tick, status: self.status, thieves, npcs, missiles, smoke: self.smoke.clone() }
    }
}

#[derive(Default)]
struct ActorTable<A> {
    rows: BTreeMap<u16, ActorRow<A>>,
    habits: Box<Habits>,
}

#[derive(Default)]
struct ActorRow<A> {
    /// With a blank pose.
    actor: A,
    /// The pose to write next.
    wanted: Pose,
    track: Track,
}

impl<A: Actor + Default> ActorTable<A> {
    fn observe(&mut self, actors: &[A], cue: &mut impl FnMut(Cue), present: fn(A) -> Cue, gone: fn(u16) -> Cue) {
        for &(mut actor) in actors {
            let mut wanted = Pose::default();
            actor.swap_pose(&mut wanted);
            let row = self.rows.entry(actor.id()).or_default();
            if row.track.age == 0 || row.actor != actor {
                cue(present(actor));
            }
            row.actor = actor;
            row.wanted = wanted;
        }
        if self.rows.len() > actors.len() {
            let staying: std::collections::BTreeSet<_> = actors.iter().map(A::id).collect();
            self.rows.extract_if(.., |id, _| !staying.contains(id)).for_each(|(id, _)| cue(gone(id)));
        }
    }

    fn enter(&mut self, actor: A) {
        self.rows.entry(actor.id()).or_default().actor = actor;
    }

    fn code(&mut self, coder: &mut impl Coder) {
        self.rows.values_mut().for_each(|row| row.track.code(coder, &mut self.habits, row.wanted));
    }

    fn posed(&self) -> Vec<A> {
        let posed = |row: &ActorRow<A>| {
            let mut actor = row.actor;
            actor.swap_pose(&mut row.track.pose());
            actor
        };
        self.rows.values().map(posed).collect()
    }
}

/// One number of a pose, expected to go on changing as it last did.
#[derive(Clone, Copy, Default)]
struct Course {
    value: i32,
    speed: i32,
    /// By how much the last guess was off.
    surprise: i32,
}

impl Course {
    /// `wrap` brings a number into the value's range.
    fn code(&mut self, coder: &mut impl Coder, number: &mut Number, wanted: i32, wrap: impl Fn(i32) -> i32) {
        let guess = self.value + self.speed;
        // Signs are taken along the last surprise, since rounding tends to take back what it gave.
        let sign = if self.surprise < 0 { -1 } else { 1 };
        self.surprise = wrap(number.code(coder, wrap(wanted - guess) * sign).wrapping_mul(sign));
        self.speed = wrap(self.speed + self.surprise);
        self.value = wrap(guess + self.surprise);
    }

    /// At rest, steady, off by a rounding, or upset.
    fn temper(self) -> usize {
        match self.surprise.abs() {
            0 => usize::from(self.speed != 0),
            1 => 2,
            _ => 3,
        }
    }
}

#[derive(Default)]
struct Track {
    /// In views, up to a few.
    age: u8,
    x: Course,
    y: Course,
    facing: Course,
    head: Course,
    gauge: Course,
    progress: Course,
}

/// What has been learnt of how one sort of actor moves, for each temper of the courses that tell most.
#[derive(Default)]
struct Habits {
    first: Number,
    x: [[Number; 4]; 4],
    y: [[Number; 4]; 4],
    facing: [[Number; 4]; 4],
    head: [Number; 4],
    gauge: [Number; 4],
    progress: [Number; 4],
}

impl Track {
    fn code(&mut self, coder: &mut impl Coder, habits: &mut Habits, wanted: Pose) {
        let Self { age, x, y, facing, head, gauge, progress } = self;
        let place = |length: Metres| length.0.saturating_add(PLACE_STEP / 2) / PLACE_STEP;
        let angle = |angle: Angle| i32::from(angle.rounded(ANGLE_BITS).0 >> (16 - ANGLE_BITS));
        // Upwards, so that a meter with anything in it shows.
        let share = |share: Fraction| i32::from(share.0.div_ceil(GAUGE_STEP));
        let wide = |value: i32| value << 12 >> 12;
        let byte = |value: i32| i32::from(value as i8);

        if *age == 0 {
            x.value = wide(habits.first.code(coder, place(wanted.at.x)));
            y.value = wide(habits.first.code(coder, place(wanted.at.y)));
        } else {
            x.code(coder, &mut habits.x[x.temper()][y.temper()], place(wanted.at.x), wide);
            y.code(coder, &mut habits.y[y.temper()][x.temper()], place(wanted.at.y), wide);
        }
        facing.code(coder, &mut habits.facing[facing.temper()][x.temper().max(y.temper())], angle(wanted.facing), byte);
        head.code(coder, &mut habits.head[head.temper()], angle(wanted.head), byte);
        gauge.code(coder, &mut habits.gauge[gauge.temper()], share(wanted.gauge), byte);
        progress.code(coder, &mut habits.progress[progress.temper()], share(wanted.progress), byte);
        *age = 1;
    }

    fn pose(&self) -> Pose {
        let side = Metres::whole(limits::MAP_SIDE);
        let place = |course: Course| Metres(course.value * PLACE_STEP).clamp(Metres::ZERO, side);
        let angle = |course: Course| Angle((course.value << (16 - ANGLE_BITS)) as u16);
        let share = |course: Course| Fraction::of(course.value.into(), (Fraction::ONE.0 / GAUGE_STEP).into());
        Pose {
            at: Point::new(place(self.x), place(self.y)),
            facing: angle(self.facing),
            head: angle(self.head),
            gauge: share(self.gauge),
            progress: share(self.progress),
        }
    }
}
