//! What goes in comes out, in memory that does not grow.

use proptest::prelude::*;
use skulk_replay::{Ending, Reader};
use skulk_shared::{Angle, Buttons, Event, Gait, Input, Metres, Order, ThiefId, Ticks};

use crate::{record, seeded};

fn any_order() -> impl Strategy<Value = Order> {
    let thief = || prop_oneof![4 => 0..3_u8, 1 => any::<u8>()].prop_map(ThiefId);
    let input = (any::<(Option<u16>, Option<u16>, u8, i32, u32)>(), 0..3_u8).prop_map(|(fields, gait)| {
        let (heading, aim, buttons, range, delay) = fields;
        Input {
            heading: heading.map(Angle),
            gait: Gait::from_repr(gait).unwrap(),
            aim: Angle(aim.or(heading).unwrap_or(0)),
            buttons: Buttons(buttons),
            range: Metres(range),
            delay: Ticks(delay),
        }
    });
    prop_oneof![
        8 => (thief(), prop_oneof![Just(Input::default()), input]).prop_map(|(thief, input)| Order::Play { thief, input }),
        1 => (thief(), ".{0,24}").prop_map(|(thief, name)| Order::Join { thief, name }),
        1 => thief().prop_map(|thief| Order::Leave { thief }),
        1 => prop_oneof![Just(Order::Stop), Just(Order::Abandon), Just(Order::TimeOut)],
    ]
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_orders_come_back_exactly(ticks in prop::collection::vec(prop::collection::vec(any_order(), 0..5), 0..150)) {
        let replay = record(ticks.len() as u32, |tick| (ticks[tick.0 as usize - 1].clone(), Vec::new()));
        let mut reader = Reader::new(&replay[..]).unwrap();
        prop_assert_eq!(Vec::from_iter(reader.by_ref().skip(1).map(|moment| moment.orders)), ticks);
        prop_assert_eq!(reader.finish(), Ending::Closed);
    }
}

#[test]
fn more_plays_than_the_column_holds_come_back() {
    let play = |index: u16| {
        let input = Input { heading: Some(Angle(index)), gait: Gait::Run, buttons: Buttons::COIN, ..Input::default() };
        Order::Play { thief: ThiefId(index as u8), input }
    };
    let orders: Vec<_> = (0..300).map(play).collect();
    let replay = record(1, |_| (orders.clone(), Vec::new()));
    assert_eq!(Reader::new(&replay[..]).unwrap().last().unwrap().orders, orders);
}

#[test]
fn reading_an_hour_takes_no_more_memory_than_reading_five_minutes() {
    let peak = |minutes: u32| {
        let replay = record(minutes * 3600, |tick| {
            let input = Input { aim: Angle(tick.0 as u16), ..Input::default() };
            let events = Vec::from_iter(tick.every(Ticks(20)).then_some(Event::ScoreChanged { score: tick.0 % 100 }));
            (vec![Order::Play { thief: ThiefId(0), input }], events)
        });
        let read = || assert_eq!(Reader::new(&replay[..]).unwrap().count() as u32, minutes * 3600 + 1);
        allocation_counter::measure(read).bytes_max
    };
    let (short, long) = (peak(5), peak(60));
    assert!(long <= short + 1024, "{short} bytes, then {long}");
}
