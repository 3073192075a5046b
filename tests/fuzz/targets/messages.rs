//! Both ends of the stream, and a client's whole session with a lying server.

#![no_main]

use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use skulk_fuzz::{Demo, THIEF, piece, pieces, sow};
use skulk_protocol::frame::{self, FROM_CLIENT, FROM_SERVER, Frames, Packed};
use skulk_protocol::inputs::Receipt;
use skulk_protocol::message::{Application, Epoch, Hello, Message, News, World};
use skulk_protocol::snapshot::{Broadcast, Subscriber};
use skulk_protocol::{Invite, Lobby, Member, MemberId, Name, Phase, PlayerKey, Request, Role};
use skulk_session::Session;
use skulk_shared::{Angle, Input, Ticks};
use skulk_sim::Fog;

const FROM_A_CLIENT: u8 = b'c';
const INVITE: u8 = b'i';
const MESSAGE: u8 = b'm';
/// A `World`, not yet compressed.
const WORLD: u8 = b'w';
const DATAGRAM: u8 = b'd';
/// The place of `Message::World` among its kin.
const WORLD_VARIANT: u32 = 1;

libfuzzer_sys::fuzz_target!(init: sow("messages", Demo::on_each_built_in().map(session).chain(greetings())), |input: &[u8]| {
    let mut now = Instant::now();
    let mut session = Session::new(now);
    for (kind, body) in pieces(input) {
        let message = match kind {
            FROM_A_CLIENT => {
                if let Some(Hello::Join(application)) = decode::<_, FROM_CLIENT>(body) {
                    application.ticket.check(b"binding");
                }
                decode::<Request, FROM_CLIENT>(body);
                None
            }
            INVITE => {
                if let Ok(invite) = String::from_utf8_lossy(body).parse::<Invite>() {
                    assert_eq!(invite.to_string().parse::<Invite>().ok(), Some(invite));
                }
                None
            }
            DATAGRAM => {
                session.receive_datagram(now, body);
                None
            }
            WORLD => decode::<_, FROM_SERVER>(&frame::encode(&(WORLD_VARIANT, zstd::bulk::compress(body, 1).unwrap()))),
            _ => decode::<_, FROM_SERVER>(body),
        };
        if message.is_some_and(|message| session.receive(message).is_err()) {
            return;
        }
        now += Duration::from_millis(33);
        session.update(now, Input { heading: Some(Angle::EAST), ..Input::default() });
        session.picture();
    }
});

fn decode<T: DeserializeOwned, const LIMIT: usize>(bytes: &[u8]) -> Option<T> {
    let mut frames = Frames::<LIMIT>::default();
    frames.push(bytes);
    frames.pop().ok()?
}

fn framed(kind: u8, message: &impl Serialize) -> Vec<u8> {
    piece(kind, &frame::encode(message))
}

fn greetings() -> [Vec<u8>; 7] {
    let name = Name::main_room();
    let ticket = PlayerKey::from_seed(&[7; 32]).ticket(0, b"binding");
    let code = Some(skulk_protocol::JoinCode::from_random([7; 10]));
    let room = name.clone();
    let id = MemberId(0);
    let key = Some(skulk_protocol::Fingerprint::of(b"key"));
    let invite = Invite { code: code.clone(), key, .."[::1]:7777".parse().unwrap() };
    let me = Member { id, name: name.clone(), role: Role::Player, thief: Some(THIEF), ready: true, connected: true };
    let phase = Phase::Playing;
    let level = "rooms".into();
    let levels = vec!["manor".into()];
    let lobby = Lobby {
        room: room.clone(),
        phase,
        members: vec![me],
        leader: Some(id),
        finishers: vec![id],
        crew: Default::default(),
        level,
        levels,
        solo: false,
    };
    [
        framed(FROM_A_CLIENT, &Hello::Join(Application { ticket, name, room, code, spectate: false })),
        framed(FROM_A_CLIENT, &Hello::Admin { token: "secret".into(), command: "\"rooms\"".into() }),
        framed(FROM_A_CLIENT, &Request::Chat("Größe 世界".parse().unwrap())),
        framed(FROM_A_CLIENT, &Request::Level("random:7:20x20".into())),
        framed(MESSAGE, &Message::Lobby { you: id, lobby: lobby.into() }),
        piece(INVITE, invite.to_string().as_bytes()),
        piece(INVITE, b"localhost:7777"),
    ]
}

/// What a server sends in half a second of a match that is under way.
fn session(mut demo: Demo) -> Vec<u8> {
    (0..240).for_each(|_| _ = demo.step());
    let mut fog = Fog::omniscient(&demo.sim, Ticks(2));
    let world = World { plan: fog.known().map.plan().clone(), known: fog.known().whole() };
    let packed = frame::encode(&Message::World(Packed::new(&world)));
    let (WORLD_VARIANT, packed) = decode::<(u32, Vec<u8>), FROM_SERVER>(&packed).unwrap() else { panic!("it moved") };

    let mut broadcast = Broadcast::new(fog.view());
    let (mut subscriber, snapshot) = Subscriber::new(Some(THIEF), &mut broadcast);
    let mut sent = piece(WORLD, &zstd::decode_all(&packed[..]).unwrap());
    sent.extend(framed(MESSAGE, &Message::Epoch(Epoch { number: 0, thief: Some(THIEF), running: true, snapshot })));
    for _ in 0..30 {
        demo.step();
        let tick = demo.sim.tick();
        let news = fog.update(&demo.sim);
        if !news.events.is_empty() || !news.changes.is_empty() {
            let news = News { tick, changes: news.changes.clone(), events: news.events.clone() };
            sent.extend(framed(MESSAGE, &Message::News(news)));
        }
        if fog.view().tick == tick {
            broadcast.publish(fog.view());
            sent.extend(piece(DATAGRAM, &subscriber.datagram(&mut broadcast, 0, Receipt::default())));
        }
    }
    sent
}
