//! The state machine: one table for every kind but the inspector.
//!
//! In each tick the first row that fits is taken. So the order is the priority: being shot, then what is sensed,
//! howls, noises, timers, and last invitations.

use std::sync::LazyLock;

use skulk_shared::{Sense, State, Why};

use super::situation::Situation;

/// One way from some states to another.
pub struct Row {
    pub from: &'static [State],
    when: fn(&Situation) -> bool,
    pub why: Why,
    pub to: State,
}

const fn row(from: &'static [State], when: fn(&Situation) -> bool, why: Why, to: State) -> Row {
    Row { from, when, why, to }
}

#[rustfmt::skip]
pub static TABLE: &[Row] = {
    use State::*;
    const CALM: &[State] = &[Patrol, Rest, Interact, Inspect];
    const IDLE: &[State] = &[Rest, Interact, Inspect];
    const UNSURE: &[State] = &[Patrol, Rest, Interact, Inspect, Suspicious, Search];
    &[
        //  from                     when it                                          why                to
        row(UNSURE,                  |it| it.is_shot(),                               Why::Shot,         Alert),
        row(&[Wait],                 |it| it.is_shot(),                               Why::Shot,         Alert),

        row(CALM,                    |it| it.senses(Sense::Sight),                    Why::Saw,          Suspicious),
        row(CALM,                    |it| it.senses(Sense::Smell),                    Why::Smelled,      Suspicious),
        row(&[Suspicious],           |it| it.meter_is_full(),                         Why::MeterFull,    Howl),
        row(&[Search],               |it| it.senses(Sense::Sight) && it.is_hunting(), Why::Saw,          Alert),
        row(&[Search],               |it| it.senses(Sense::Smell) && it.is_hunting(), Why::Smelled,      Alert),
        row(&[Search],               |it| it.senses(Sense::Sight),                    Why::Saw,          Suspicious),
        row(&[Search],               |it| it.senses(Sense::Smell),                    Why::Smelled,      Suspicious),
        row(&[Wait],                 |it| it.senses(Sense::Sight),                    Why::Saw,          Alert),
        row(&[Wait],                 |it| it.senses(Sense::Smell),                    Why::Smelled,      Alert),
        row(&[Alert, Chase, Attack], |it| it.is_stronger() == Some(false),            Why::NotStronger,  Escape),
        row(&[Alert],                |it| it.is_stronger() == Some(true),             Why::Stronger,     Chase),
        row(&[Chase],                |it| it.has_thief_in_reach(),                    Why::InReach,      Attack),

        row(UNSURE,                  |it| it.hears_howl(),                            Why::HeardHowl,    Alert),
        row(CALM,                    |it| it.hears_noise(),                           Why::Noise,        Suspicious),
        row(CALM,                    |it| it.sees_new_evidence(),                     Why::Evidence,     Suspicious),

        row(&[Suspicious],           |it| it.settles_after(Why::Glimpse),             Why::Glimpse,      Patrol),
        row(&[Suspicious],           |it| it.settles_after(Why::Noise),               Why::Noise,        Search),
        row(&[Suspicious],           |it| it.settles_after(Why::Evidence),            Why::Evidence,     Search),
        row(&[Suspicious],           |it| it.settles_after(Why::LongLook),            Why::LongLook,     Search),
        row(&[Suspicious],           |it| it.settles_after(Why::BackToSearch),        Why::BackToSearch, Search),
        row(&[Howl],                 |it| it.time_is_up(),                            Why::Howled,       Alert),
        row(&[Alert],                |it| it.time_is_up(),                            Why::NobodySensed, Search),
        row(&[Chase, Attack],        |it| it.quarry_is_down(),                        Why::ThiefDown,    Search),
        row(&[Chase, Attack],        |it| it.has_lost_thief(),                        Why::Lost,         Search),
        row(&[Attack],               |it| it.has_swung() && !it.has_thief_in_reach(), Why::OutOfReach,   Chase),
        row(&[Search],               |it| it.time_is_up(),                            Why::GaveUp,       Patrol),
        row(&[Escape],               |it| it.feels_safe() && it.is_far_enough(),      Why::Safe,         Wait),
        row(&[Escape],               |it| it.feels_safe() && it.is_cornered(),        Why::Cornered,     Wait),
        row(&[Wait],                 |it| it.time_is_up(),                            Why::Timer,        Patrol),
        row(IDLE,                    |it| it.time_is_up(),                            Why::Timer,        Patrol),
        row(&[Interact],             |it| it.is_left_alone(),                         Why::PartnerLeft,  Patrol),

        row(&[Patrol],               |it| it.fancies(Rest),                           Why::Chance,       Rest),
        row(&[Patrol],               |it| it.fancies(Interact),                       Why::Chance,       Interact),
        row(&[Patrol],               |it| it.fancies(Inspect),                        Why::Chance,       Inspect),
        row(&[Patrol],               |it| it.is_invited(),                            Why::Invited,      Interact),
    ]
};

/// The row that an NPC takes now, if any.
pub(crate) fn next(state: State, situation: &Situation) -> Option<&'static Row> {
    static BY_STATE: LazyLock<Vec<Vec<&Row>>> = LazyLock::new(|| {
        let states = (0..).map_while(State::from_repr);
        states.map(|state| TABLE.iter().filter(|row| row.from.contains(&state)).collect()).collect()
    });
    BY_STATE[state as usize].iter().copied().find(|row| (row.when)(situation))
}
