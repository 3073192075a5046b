//! The state machine: one table for every kind but the inspector.
//!
//! In each tick the first row that fits is taken. So the order is the priority: being shot, then what is sensed,
//! howls, noises, timers, and last invitations. A row that leads back to its own state holds the NPC there.
//!
//! An NPC that is hunting is alert already, so a hit or a howl only moves its search.

use std::sync::LazyLock;

use skulk_shared::{Sense, State, Why};

use super::situation::Situation;

/// Whether a state is one of a set.
type States = fn(State) -> bool;

macro_rules! of {
    ($states:pat) => {
        |state| matches!(state, $states)
    };
}

/// One way from some states to another.
pub struct Row {
    pub from: States,
    when: fn(&Situation) -> bool,
    pub why: Why,
    pub to: State,
}

const fn row(from: States, when: fn(&Situation) -> bool, why: Why, to: State) -> Row {
    Row { from, when, why, to }
}

#[rustfmt::skip]
pub static TABLE: &[Row] = {
    use State::*;
    const CALM: States = State::is_calm;
    const UNSURE: States = State::is_unsure;
    const IDLE: States = of!(Rest | Interact | Inspect);
    &[
        //  from                         when it                                          why                to
        row(of!(Search),                 |it| it.is_collecting_itself(),                  Why::ThiefDown,    Search),

        row(UNSURE,                      |it| it.is_shot() && !it.is_hunting(),           Why::Shot,         Alert),
        row(of!(Wait),                   |it| it.is_shot(),                               Why::Shot,         Alert),

        row(CALM,                        |it| it.senses(Sense::Sight),                    Why::Saw,          Suspicious),
        row(CALM,                        |it| it.senses(Sense::Smell),                    Why::Smelled,      Suspicious),
        row(of!(Suspicious),             |it| it.meter_is_full(),                         Why::MeterFull,    Howl),
        row(of!(Search),                 |it| it.senses(Sense::Sight) && it.is_hunting(), Why::Saw,          Alert),
        row(of!(Search),                 |it| it.senses(Sense::Smell) && it.is_hunting(), Why::Smelled,      Alert),
        row(of!(Search),                 |it| it.senses(Sense::Sight),                    Why::Saw,          Suspicious),
        row(of!(Search),                 |it| it.senses(Sense::Smell),                    Why::Smelled,      Suspicious),
        row(of!(Wait),                   |it| it.senses(Sense::Sight),                    Why::Saw,          Alert),
        row(of!(Wait),                   |it| it.senses(Sense::Smell),                    Why::Smelled,      Alert),
        row(of!(Alert | Chase | Attack), |it| it.is_stronger() == Some(false),            Why::NotStronger,  Escape),
        row(of!(Alert),                  |it| it.is_stronger() == Some(true),             Why::Stronger,     Chase),
        row(of!(Chase),                  |it| it.has_thief_in_reach(),                    Why::InReach,      Attack),

        row(UNSURE,                      |it| it.hears_howl() && !it.is_hunting(),        Why::HeardHowl,    Alert),
        row(CALM,                        |it| it.hears_noise(),                           Why::Noise,        Suspicious),
        row(CALM,                        |it| it.sees_new_evidence(),                     Why::Evidence,     Suspicious),

        row(of!(Suspicious),             |it| it.settles_after(Why::Glimpse),             Why::Glimpse,      Patrol),
        row(of!(Suspicious),             |it| it.settles_after(Why::Noise),               Why::Noise,        Search),
        row(of!(Suspicious),             |it| it.settles_after(Why::Evidence),            Why::Evidence,     Search),
        row(of!(Suspicious),             |it| it.settles_after(Why::LongLook),            Why::LongLook,     Search),
        row(of!(Suspicious),             |it| it.settles_after(Why::BackToSearch),        Why::BackToSearch, Search),
        row(of!(Howl),                   |it| it.time_is_up(),                            Why::Howled,       Alert),
        row(of!(Alert),                  |it| it.time_is_up(),                            Why::NobodySensed, Search),
        row(of!(Chase | Attack),         |it| it.quarry_is_down(),                        Why::ThiefDown,    Search),
        row(of!(Chase | Attack),         |it| it.has_lost_thief(),                        Why::Lost,         Search),
        row(of!(Attack),                 |it| it.has_swung() && !it.has_thief_in_reach(), Why::OutOfReach,   Chase),
        row(of!(Search),                 |it| it.time_is_up(),                            Why::GaveUp,       Patrol),
        row(of!(Escape),                 |it| it.feels_safe() && it.is_far_enough(),      Why::Safe,         Wait),
        row(of!(Escape),                 |it| it.feels_safe() && it.is_cornered(),        Why::Cornered,     Wait),
        row(of!(Wait),                   |it| it.time_is_up(),                            Why::Timer,        Patrol),
        row(IDLE,                        |it| it.time_is_up(),                            Why::Timer,        Patrol),
        row(of!(Interact),               |it| it.is_left_alone(),                         Why::PartnerLeft,  Patrol),

        row(of!(Patrol),                 |it| it.fancies(Rest),                           Why::Chance,       Rest),
        row(of!(Patrol),                 |it| it.fancies(Interact),                       Why::Chance,       Interact),
        row(of!(Patrol),                 |it| it.fancies(Inspect),                        Why::Chance,       Inspect),
        row(of!(Patrol),                 |it| it.is_invited(),                            Why::Invited,      Interact),
    ]
};

/// The row that an NPC takes now, if any.
pub(crate) fn next(state: State, situation: &Situation) -> Option<&'static Row> {
    static BY_STATE: LazyLock<Vec<Vec<&Row>>> =
        LazyLock::new(|| State::all().map(|state| TABLE.iter().filter(|row| (row.from)(state)).collect()).collect());
    BY_STATE[state as usize].iter().copied().find(|row| (row.when)(situation)).filter(|row| row.to != state)
}
