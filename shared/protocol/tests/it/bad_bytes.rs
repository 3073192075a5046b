//! Random and mutated bytes into every decoder. None may panic, hang, or take memory without bound.

use std::time::{Duration, Instant};

use skulk_protocol::frame::{self, FROM_CLIENT, FROM_SERVER, Frames, Packed};
use skulk_protocol::inputs::{InputQueue, Receipt, Upload, as_sent};
use skulk_protocol::message::{Application, Epoch, Hello, Message, News, World};
use skulk_protocol::snapshot::{Broadcast, Receiver, Subscriber};
use skulk_protocol::{Invite, Malformed, Name, PlayerKey, Request};
use skulk_session::Session;
use skulk_shared::*;

use crate::views;

const ROUNDS: u64 = 4000;

fn each_round(purpose: &str, mut round: impl FnMut(&mut Rng)) {
    (0..ROUNDS).for_each(|seed| round(&mut Rng::new(Seed(seed), purpose, 0)));
}

fn mutated(rng: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=rng.below(4) {
        let place = rng.below(bytes.len() as u32) as usize;
        let byte = rng.below(256) as u8;
        match rng.below(8) {
            0 => bytes.truncate(place),
            1 => bytes.insert(place, byte),
            2 => bytes.iter_mut().skip(place).for_each(|byte| *byte = rng.below(256) as u8),
            3 => bytes.iter_mut().skip(place).take(8).for_each(|old| *old = [0, 0xfc, 0xff][usize::from(byte % 3)]),
            _ => bytes.iter_mut().skip(place).take(1).for_each(|old| *old ^= 1 << (byte % 8)),
        }
    }
    bytes
}

fn input(rng: &mut Rng) -> Input {
    let mut any = || rng.below(u32::MAX);
    as_sent(Input {
        heading: (any() % 3 > 0).then(|| Angle(any() as u16)),
        gait: Gait::from_repr((any() % 3) as u8).unwrap(),
        aim: Angle(any() as u16),
        buttons: Buttons(any() as u8),
        range: Metres(any() as i32 >> (any() % 20)),
        delay: Ticks(any() % 20),
    })
}

#[test]
fn inputs() {
    let (_, snapshot) = Subscriber::new(None, &mut Broadcast::new(&View::default()));
    let ack = Receiver::new(0, &snapshot).unwrap().0.ack();
    let mut queue = InputQueue::default();
    each_round("inputs", |rng| {
        let upload =
            Upload { epoch: 3, ack, count: rng.below(1024), inputs: (0..rng.below(33)).map(|_| input(rng)).collect() };
        assert_eq!(Upload::decode(&upload.encode()).as_ref(), Ok(&upload));
        Upload::decode(&mutated(rng, &upload.encode())).iter().for_each(|upload| queue.receive(upload));
        let input = queue.pop();
        assert_eq!(input, as_sent(input));
    });
}

#[test]
fn what_a_client_sends() {
    let ticket = PlayerKey::from_seed(&[1; 32]).ticket(0, b"");
    let name = Name::main_room();
    let hello =
        Hello::Join(Application { ticket, name: name.clone(), room: name, code: "code".parse().ok(), spectate: false });
    let stream = [frame::encode(&hello), frame::encode(&Request::Chat("hello there".parse().unwrap()))].concat();
    let mut chats = 0;
    each_round("requests", |rng| {
        let mut frames = Frames::<FROM_CLIENT>::default();
        frames.push(&mutated(rng, &stream));
        if let Ok(Some(Hello::Join(application))) = frames.pop() {
            application.ticket.check(b"");
            assert!(!application.name.as_str().contains(char::is_control));
        }
        while let Ok(Some(Request::Chat(line))) = frames.pop() {
            assert!(!line.as_str().contains(char::is_control));
            chats += 1;
        }
    });
    assert!(chats > 100, "the mutations leave too little to test");
}

#[test]
fn what_a_server_sends() {
    let plan = FloorPlan::sketch(&["....", ".%+.", "...."]);
    let changes = vec![Change::Tile { tile: Tile::new(1, 1), state: TileState::Broken }];
    let world = Message::World(Packed::new(&World { plan: plan.into(), known: changes.clone() }));
    let news = Message::News(News { tick: Tick(2), changes, events: vec![Event::Joined { thief: ThiefId(0) }] });
    let (start, mut pictures) = (Instant::now(), 0);
    each_round("messages", |rng| {
        let mut view = View { thieves: vec![views::thief(rng, 0)], ..views::view(rng, Tick(0)) };
        let mut broadcast = Broadcast::new(&view);
        let (mut subscriber, snapshot) = Subscriber::new(None, &mut broadcast);
        let epoch = Message::Epoch(Epoch { number: 0, thief: Some(ThiefId(0)), running: true, snapshot });
        let stream = [&world, &epoch, &news].map(frame::encode).concat();

        let mut session = Session::new(start);
        let mut frames = Frames::<FROM_SERVER>::default();
        frames.push(&if rng.below(2) == 0 { mutated(rng, &stream) } else { stream });
        while frames.pop().and_then(|message| session.receive(message.ok_or(Malformed)?)).is_ok() {}
        for now in (1..6).map(|network_tick| start + Duration::from_millis(33 * network_tick)) {
            view = views::next(rng, &view);
            broadcast.publish(&view);
            let datagram = subscriber.datagram(&mut broadcast, 0, Receipt::default());
            session.receive_datagram(now, &mutated(rng, &datagram));
            session.update(now, input(rng));
        }
        pictures += u64::from(session.picture().is_some() && session.tally().snapshots > 0);
    });
    assert!(pictures > ROUNDS / 10, "the mutations leave too little to test");
}

#[test]
fn a_small_message_cannot_claim_a_large_size() {
    let mut frames = Frames::<FROM_CLIENT>::default();
    frames.push(&frame::encode(&(3_u8, u64::MAX >> 8)));
    assert_eq!(frames.pop::<Request>(), Err(Malformed));
    assert_eq!(Packed::new(&"x".repeat(FROM_SERVER + 1)).unpack(), Err(Malformed));
}

#[test]
fn invites() {
    let invite = b"skulk://[2001:db8::1]:7777/r%C3%B6om?code=ABC&key=00112233445566778899aabbccddeeff";
    each_round("invites", |rng| match String::from_utf8_lossy(&mutated(rng, invite)).parse::<Invite>() {
        Ok(invite) => assert_eq!(invite.to_string().parse(), Ok(invite)),
        Err(fault) => assert!(!fault.to_string().contains(char::is_control)),
    });
}
