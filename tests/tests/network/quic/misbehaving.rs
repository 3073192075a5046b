//! Clients that break the rules are cut off, and the player beside them plays on.

use std::net::UdpSocket;
use std::time::Duration;

use quinn::{RecvStream, SendStream};
use skulk_net::JoinError;
use skulk_net::quic::{self, Line};
use skulk_protocol::message::{Application, Hello, PROTOCOL};
use skulk_protocol::{Invite, PlayerKey, Refusal, Request, Ticket, frame};
use skulk_session::Notice;
use skulk_shared::{Rng, Seed};
use skulk_tests::party::{PATIENCE, Party, stranger};

use super::hosted;

fn hello(invite: &Invite, ticket: Ticket) -> Hello {
    let name = "Eve".parse().unwrap();
    let room = invite.room.clone();
    let code = invite.code.clone();
    Hello::Join(Application { ticket, name, room, code, spectate: false })
}

fn ticket(line: &Line) -> Ticket {
    PlayerKey::from_seed(&[9; 32]).ticket(0, &quic::binding(&line.connection))
}

async fn admitted(invite: &Invite) -> (Line, SendStream, RecvStream) {
    let line = Line::dial(invite).await.unwrap();
    let (send, mut receive) = line.greet(&hello(invite, ticket(&line))).await.unwrap();
    receive.read_chunk(1, true).await.unwrap();
    (line, send, receive)
}

async fn refusal(line: &Line) -> Refusal {
    match line.connection.closed().await.into() {
        JoinError::Refused(refusal) => refusal,
        other => panic!("{other}"),
    }
}

/// Runs `misbehave` against a server on which someone is playing. Gives what they were told meanwhile.
fn beside_a_player(misbehave: impl AsyncFnOnce(Invite) + Send) -> Vec<Notice> {
    let hosted = hosted(|_| ());
    let mut party = Party::default();
    let invite = hosted.server.invite();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let ada = party.join(stranger(&invite, "Ada"));
    party.until_playing(&[ada]);
    let seat = party[ada].me().cloned();
    std::thread::scope(|scope| {
        let other = scope
            .spawn(|| runtime.unwrap().block_on(async { tokio::time::timeout(PATIENCE, misbehave(invite)).await }));
        party.until(|_| other.is_finished());
        other.join().unwrap().unwrap();
    });
    party.until_playing(&[ada]);
    assert_eq!(party[ada].me().cloned(), seat);
    party.guests.remove(ada).notices
}

#[test]
fn a_flood_of_requests_or_datagrams() {
    beside_a_player(async |invite| {
        let (line, mut send, _receive) = admitted(&invite).await;
        send.write_all(&frame::encode(&Request::Ready(true)).repeat(2000)).await.unwrap();
        assert_eq!(refusal(&line).await, Refusal::Flooding);

        let (line, ..) = &admitted(&invite).await;
        for _ in 0..5000 {
            if line.connection.send_datagram_wait(vec![0; 8].into()).await.is_err() {
                break;
            }
        }
        assert_eq!(refusal(line).await, Refusal::Flooding);
    });
}

#[test]
fn a_long_message_or_a_control_character() {
    let notices = beside_a_player(async |invite| {
        let chat = |text: &str| frame::encode(&(1_u8, text));
        assert_eq!(chat("hi"), frame::encode(&Request::Chat("hi".parse().unwrap())));
        for text in ["x".repeat(frame::FROM_CLIENT), "x".repeat(241), "\u{1b}[2J".to_owned()] {
            let (line, mut send, _receive) = admitted(&invite).await;
            _ = send.write_all(&chat(&text)).await;
            assert_eq!(refusal(&line).await, Refusal::Malformed);
        }
    });
    assert!(!notices.iter().any(|notice| matches!(notice, Notice::Chat { .. })));
}

#[test]
fn a_handshake_that_is_never_finished() {
    beside_a_player(async |invite| {
        let mute = Line::dial(&invite).await.unwrap();
        let halting = Line::dial(&invite).await.unwrap();
        let (mut send, _receive) = halting.connection.open_bi().await.unwrap();
        send.write_all(&frame::encode(&PROTOCOL)).await.unwrap();
        assert_eq!([refusal(&mute).await, refusal(&halting).await], [Refusal::TooSlow; 2]);
    });
}

#[test]
fn a_client_that_never_reads() {
    beside_a_player(async |invite| {
        let invite = Invite { room: "noisy".parse().unwrap(), ..invite };
        let (deaf, mut send, _unread) = admitted(&invite).await;
        // Its own chat comes back to it, until the window that it opened at the start is full.
        let chat = frame::encode(&Request::Chat("𝕏".repeat(240).parse().unwrap()));
        while send.write_all(&chat).await.is_ok() {
            tokio::time::sleep(Duration::from_millis(55)).await;
        }
        assert_eq!(refusal(&deaf).await, Refusal::TooSlow);
    });
}

#[test]
fn anothers_ticket() {
    beside_a_player(async |invite| {
        let (owner, ..) = &admitted(&invite).await;
        let thief = Line::dial(&invite).await.unwrap();
        let _stream = thief.greet(&hello(&invite, ticket(owner))).await.unwrap();
        assert_eq!(refusal(&thief).await, Refusal::BadTicket);
        assert!(owner.connection.close_reason().is_none());
    });
}

#[test]
fn another_version_is_told_who_must_update() {
    beside_a_player(async |invite| {
        for (version, expected) in [(PROTOCOL - 1, Refusal::ClientTooOld), (PROTOCOL + 1, Refusal::ServerTooOld)] {
            let line = Line::dial(&invite).await.unwrap();
            let (mut send, _receive) = line.connection.open_bi().await.unwrap();
            send.write_all(&frame::encode(&version)).await.unwrap();
            assert_eq!(refusal(&line).await, expected);
        }
    });
}

#[test]
fn guesses_at_the_code_and_the_token_shut_out_nobody_who_has_them_right() {
    beside_a_player(async |invite| {
        let wrong = Invite { code: "guess".parse().ok(), room: "other".parse().unwrap(), ..invite.clone() };
        for expected in [Refusal::WrongCode, Refusal::WrongToken] {
            let mut refusals = Vec::new();
            while refusals.last() != Some(&Refusal::TooManyGuesses) && refusals.len() < 30 {
                let line = Line::dial(&invite).await.unwrap();
                let admin = Hello::Admin { token: "guess".into(), command: "\"stop\"".into() };
                let _stream = line
                    .greet(&if expected == Refusal::WrongCode { hello(&wrong, ticket(&line)) } else { admin })
                    .await;
                refusals.push(refusal(&line).await);
            }
            assert_eq!((&refusals[..10], refusals.last()), (&[expected; 10][..], Some(&Refusal::TooManyGuesses)));
        }
        assert!(admitted(&invite).await.0.connection.close_reason().is_none());
    });
}

#[test]
fn packets_that_are_not_quic() {
    beside_a_player(async |invite| {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        let mut rng = Rng::new(Seed(0), "noise", 0);
        for _ in 0..500 {
            let noise: Vec<_> = (0..rng.below(1400)).map(|_| rng.below(256) as u8).collect();
            socket.send_to(&noise, invite.address()).unwrap();
        }
        assert!(quic::call(&invite, &Hello::Status).await.unwrap().starts_with(br#"{"alive":true"#));
    });
}
