//! Random views. Every field is named here, so a new one cannot be left out of the field table unnoticed.

use skulk_shared::*;

fn point(rng: &mut Rng) -> Point {
    let side = Metres::whole(limits::MAP_SIDE).0;
    Point::new(Metres(rng.range(0..=side)), Metres(rng.range(0..=side)))
}

fn angle(rng: &mut Rng) -> Angle {
    Angle(rng.below(1 << 16) as u16)
}

fn byte(rng: &mut Rng) -> u8 {
    rng.below(256) as u8
}

fn flag(rng: &mut Rng) -> bool {
    rng.below(2) == 1
}

fn maybe<T>(rng: &mut Rng, make: impl FnOnce(&mut Rng) -> T) -> Option<T> {
    flag(rng).then(|| make(rng))
}

fn choice<T>(rng: &mut Rng, from_repr: fn(u8) -> Option<T>) -> T {
    std::iter::repeat_with(|| from_repr(rng.below(64) as u8)).flatten().next().unwrap()
}

pub fn thief(rng: &mut Rng, id: u8) -> ThiefView {
    let at = point(rng);
    let posture = choice(rng, Posture::from_repr);
    ThiefView {
        id: ThiefId(id),
        motion: Motion { at, posture, fatigue: rng.fraction(), winded: flag(rng) },
        facing: angle(rng),
        gait: maybe(rng, |rng| choice(rng, Gait::from_repr)),
        health: byte(rng),
        coins: byte(rng),
        smoke_bombs: byte(rng),
        bolts: byte(rng),
        keys: byte(rng),
        prompt: maybe(rng, |rng| Prompt { deed: choice(rng, Interaction::from_repr), at: point(rng) }),
        progress: maybe(rng, Rng::fraction),
        ghost: maybe(rng, point),
    }
}

pub fn npc(rng: &mut Rng, id: u16) -> NpcView {
    NpcView {
        id: NpcId(id),
        species: choice(rng, Species::from_repr),
        at: point(rng),
        facing: angle(rng),
        head: angle(rng),
        state: choice(rng, State::from_repr),
        why: choice(rng, Why::from_repr),
        meter: rng.fraction(),
        senses: maybe(rng, |rng| ThiefId(rng.below(16) as u8)),
        hunting: flag(rng),
        winding_up: flag(rng),
        view: Metres(rng.range(0..=400_000)),
        fov: rng.below(361) as u16,
        smell: Metres(rng.range(0..=200_000)),
        confined: flag(rng),
        bound_for: maybe(rng, point),
    }
}

fn some_of<T>(rng: &mut Rng, ids: u16, make: impl Fn(&mut Rng, u16) -> T) -> Vec<T> {
    (0..ids).filter_map(|id| maybe(rng, |rng| make(rng, id))).collect()
}

pub fn view(rng: &mut Rng, tick: Tick) -> View {
    let countdown =
        |rng: &mut Rng| rng.pick(&[Countdown::InspectionStarts(tick), Countdown::InspectionEnds(tick)]).copied();
    let missile = |rng: &mut Rng, id| Missile {
        id: id * 21_000,
        kind: choice(rng, MissileKind::from_repr),
        at: point(rng),
        heading: angle(rng),
    };
    View {
        tick,
        status: Status {
            score: rng.below(u32::MAX),
            done: rng.below(99),
            total: rng.below(99),
            warnings: byte(rng),
            countdown: maybe(rng, countdown).flatten(),
        },
        thieves: some_of(rng, 4, |rng, id| thief(rng, id as u8 * 5)),
        npcs: some_of(rng, 6, |rng, id| npc(rng, id * 1999)),
        missiles: some_of(rng, 4, missile),
        smoke: some_of(rng, 3, |rng, _| Cloud { at: point(rng), until: Tick(rng.below(900_000)) }),
    }
}

/// The next view: some things walk on, some stand, and now and then everything is different.
pub fn next(rng: &mut Rng, before: &View) -> View {
    let tick = before.tick + VIEW_PERIOD;
    if rng.below(20) == 0 {
        return view(rng, tick);
    }
    let mut view = View { tick, ..before.clone() };
    for npc in view.npcs.iter_mut().filter(|_| rng.below(8) > 0) {
        npc.at += npc.facing.offset(Metres::new(0.05));
        npc.facing += Angle(npc.fov);
        npc.meter = npc.meter + Fraction(300);
    }
    view.thieves.iter_mut().for_each(|thief| thief.motion.at += thief.facing.offset(Metres::new(0.1)));
    view
}

/// What arrived, with each field that may be rounded put right if it is close enough.
pub fn forgiven(mut got: View, sent: &View) -> View {
    fn mend<T: Copy>(got: &mut T, sent: T, close: impl Fn(T, T) -> bool) {
        if close(*got, sent) {
            *got = sent;
        }
    }
    let place = |a: Point, b: Point| a.within(Metres::new(0.03), b);
    let turn = |a: Angle, b: Angle| a.gap(b) <= Angle::new(2.2);
    let share = |a: Fraction, b: Fraction| a.0.abs_diff(b.0) <= 512;
    for (got, sent) in got.thieves.iter_mut().zip(&sent.thieves) {
        mend(&mut got.facing, sent.facing, turn);
        mend(&mut got.progress, sent.progress, |a, b| a.zip(b).is_some_and(|(a, b)| share(a, b)));
    }
    for (got, sent) in got.npcs.iter_mut().zip(&sent.npcs) {
        mend(&mut got.at, sent.at, place);
        mend(&mut got.facing, sent.facing, turn);
        mend(&mut got.head, sent.head, turn);
        mend(&mut got.meter, sent.meter, share);
    }
    got.missiles.iter_mut().zip(&sent.missiles).for_each(|(got, sent)| mend(&mut got.at, sent.at, place));
    got
}
