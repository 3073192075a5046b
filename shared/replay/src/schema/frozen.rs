//! Every name of a variant that a stored file may hold. Add to these lists, and never take from them.
//!
//! Events, changes and the fields of records are not here: the tests on the sample files cover those.

use std::fmt::Debug;

use ciborium::{Value, cbor};
use skulk_shared::{Countdown, EndReason, Gait, Goal, Holder, Hp, Interaction, ItemKind, MissileKind, Order, Outcome};
use skulk_shared::{Part, Posture, Rank, Sense, Sound, Species, State, Terrain, ThiefId, Tick, TileState, Why};

use super::{Load, Parser};

fn load<T: Load>(stored: Value) -> T {
    let mut cbor = Vec::new();
    ciborium::into_writer(&stored, &mut cbor).unwrap();
    let mut parser = Parser::new(&cbor);
    let live = T::load(&mut parser).filter(|_| !parser.met_unknown);
    live.unwrap_or_else(|| panic!("{stored:?} is no longer read"))
}

/// Each must be read, and as something other than the rest.
fn assert_distinct<T: Load + PartialEq + Debug>(stored: impl Iterator<Item = Value>) {
    let live: Vec<T> = stored.map(load).collect();
    for (index, value) in live.iter().enumerate() {
        assert!(!live[..index].contains(value), "two names are read as {value:?}");
    }
}

fn are_read<T: Load + PartialEq + Debug>(names: &str) {
    assert_distinct::<T>(names.split_whitespace().map(Value::from));
}

#[test]
fn those_of_format_1() {
    are_read::<Sound>("footstep patrol door coin smoke shot impact rubble glass howl");
    are_read::<Sense>("sight smell");
    are_read::<Outcome>("won lost time_up");
    are_read::<Rank>("thug burglar shadow ghost");
    are_read::<State>("patrol rest interact inspect suspicious howl alert search chase attack escape wait");
    are_read::<Why>(
        "start chance invited timer partner_left saw smelled noise evidence meter_full glimpse long_look
        back_to_search howled heard_howl shot nobody_sensed stronger not_stronger in_reach out_of_reach lost
        thief_down gave_up safe cornered",
    );
    are_read::<Interaction>(
        "takedown revive open shut unlock pick lamp_on lamp_off hide emerge stash take_loot take_key carry
        drop sweep",
    );
    are_read::<MissileKind>("bolt construct_bolt coin smoke_bomb");
    are_read::<Posture>("free carrying hidden down");
    are_read::<Gait>("sneak walk run");
    are_read::<Species>("sentry guard aggressive coward hound construct inspector");
    are_read::<Goal>("evade heist coverup siege");
    are_read::<Part>("empty trim solid");
    are_read::<ItemKind>("loot key evidence rubble");
    are_read::<Holder>("floor locker");
    are_read::<TileState>("intact broken open unlocked off");
    assert_distinct::<Terrain>("#%=+L:.,~H*Xqr".bytes().map(Value::from));

    assert_eq!(load::<Order>("stop".into()), Order::Stop);
    assert_eq!(load::<ItemKind>(cbor!({ "body" => "hound" }).unwrap()), ItemKind::Body(Species::Hound));
    assert_eq!(load::<Holder>(cbor!({ "thief" => 2 }).unwrap()), Holder::Thief(ThiefId(2)));
    assert_eq!(load::<TileState>(cbor!({ "cracked" => 7 }).unwrap()), TileState::Cracked(Hp(7)));
    assert_eq!(load::<Countdown>(cbor!({ "inspection_starts" => 9 }).unwrap()), Countdown::InspectionStarts(Tick(9)));
    assert_eq!(load::<Countdown>(cbor!({ "inspection_ends" => 9 }).unwrap()), Countdown::InspectionEnds(Tick(9)));
}

#[test]
fn those_added_in_format_2() {
    are_read::<EndReason>("decided timed_out stopped abandoned");
    are_read::<Order>("stop abandon time_out");
}
