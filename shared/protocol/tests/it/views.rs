//! Random views. Every field is named here, so a new one cannot be left out of the field table unnoticed.

use skulk_shared::*;

fn point(dice: &mut Dice) -> Point {
    let side = Metres::whole(limits::MAP_SIDE).0;
    Point::new(Metres(dice.range(0..=side)), Metres(dice.range(0..=side)))
}

fn angle(dice: &mut Dice) -> Angle {
    Angle(dice.below(1 << 16) as u16)
}

fn byte(dice: &mut Dice) -> u8 {
    dice.below(256) as u8
}

fn flag(dice: &mut Dice) -> bool {
    dice.below(2) == 1
}

fn maybe<T>(dice: &mut Dice, make: impl FnOnce(&mut Dice) -> T) -> Option<T> {
    flag(dice).then(|| make(dice))
}

fn choice<T>(dice: &mut Dice, from_repr: fn(u8) -> Option<T>) -> T {
    std::iter::repeat_with(|| from_repr(dice.below(64) as u8)).flatten().next().unwrap()
}

pub fn thief(dice: &mut Dice, id: u8) -> ThiefView {
    let (at, posture) = (point(dice), choice(dice, Posture::from_repr));
    ThiefView {
        id: ThiefId(id),
        motion: Motion { at, posture, fatigue: dice.fraction(), winded: flag(dice) },
        facing: angle(dice),
        gait: maybe(dice, |dice| choice(dice, Gait::from_repr)),
        health: byte(dice),
        coins: byte(dice),
        smoke_bombs: byte(dice),
        bolts: byte(dice),
        keys: byte(dice),
        prompt: maybe(dice, |dice| Prompt { deed: choice(dice, Deed::from_repr), at: point(dice) }),
        progress: maybe(dice, Dice::fraction),
        ghost: maybe(dice, point),
    }
}

pub fn npc(dice: &mut Dice, id: u16) -> NpcView {
    NpcView {
        id: NpcId(id),
        species: choice(dice, Species::from_repr),
        at: point(dice),
        facing: angle(dice),
        head: angle(dice),
        state: choice(dice, State::from_repr),
        why: choice(dice, Why::from_repr),
        meter: dice.fraction(),
        senses: maybe(dice, |dice| ThiefId(dice.below(16) as u8)),
        hunting: flag(dice),
        winding_up: flag(dice),
        view: Metres(dice.range(0..=400_000)),
        fov: dice.below(361) as u16,
        smell: Metres(dice.range(0..=200_000)),
        confined: flag(dice),
        bound_for: maybe(dice, point),
    }
}

fn some_of<T>(dice: &mut Dice, ids: u16, make: impl Fn(&mut Dice, u16) -> T) -> Vec<T> {
    (0..ids).filter_map(|id| maybe(dice, |dice| make(dice, id))).collect()
}

pub fn view(dice: &mut Dice, tick: Tick) -> View {
    let countdown =
        |dice: &mut Dice| dice.pick(&[Countdown::InspectionStarts(tick), Countdown::InspectionEnds(tick)]).copied();
    let missile = |dice: &mut Dice, id| Missile {
        id: id * 21_000,
        kind: choice(dice, MissileKind::from_repr),
        at: point(dice),
        heading: angle(dice),
    };
    View {
        tick,
        status: Status {
            score: dice.below(u32::MAX),
            done: dice.below(99),
            total: dice.below(99),
            warnings: byte(dice),
            countdown: maybe(dice, countdown).flatten(),
        },
        thieves: some_of(dice, 4, |dice, id| thief(dice, id as u8 * 5)),
        npcs: some_of(dice, 6, |dice, id| npc(dice, id * 1999)),
        missiles: some_of(dice, 4, missile),
        smoke: some_of(dice, 3, |dice, _| Cloud { at: point(dice), until: Tick(dice.below(900_000)) }),
    }
}

/// The next view: some things walk on, some stand, and now and then everything is different.
pub fn next(dice: &mut Dice, before: &View) -> View {
    let tick = before.tick + VIEW_PERIOD;
    if dice.below(20) == 0 {
        return view(dice, tick);
    }
    let mut view = View { tick, ..before.clone() };
    for npc in view.npcs.iter_mut().filter(|_| dice.below(8) > 0) {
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
