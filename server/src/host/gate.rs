//! Who gets in: limits on connections and guesses, the handshake, the join code and bans.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use quinn::{Connection, Endpoint, Incoming, SendStream};
use skulk_net::frame::FROM_CLIENT;
use skulk_net::message::{Application, Hello, PROTOCOL};
use skulk_net::quic::{self, Inbox};
use skulk_net::{Fingerprint, Refusal};
use tokio::time::timeout;

use super::room::{Guest, PeerId};
use super::{Host, locked, peer};

/// From its first packet, a connection has this long to say what it wants.
const HANDSHAKE_TIME: Duration = Duration::from_secs(5);
/// A room's thieves and spectators.
const CONNECTIONS_FOR_EACH_ROOM: usize = 32;
/// For those who are still shaking hands, or asking after the server's health.
const SPARE_CONNECTIONS: usize = 256;
/// Each wrong guess is held against its address for this long, one after the other.
const GUESS_COST: Duration = Duration::from_secs(6);
const GUESSES_AT_ONCE: u32 = 10;

#[derive(Default)]
pub struct Gate {
    peers: AtomicU64,
    connections: Arc<Connections>,
    code_guesses: Guesses,
    token_guesses: Guesses,
}

/// One subscriber has a whole /64 of IPv6 addresses.
fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) if !address.is_loopback() => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[derive(Default)]
struct Connections(Mutex<HashMap<IpAddr, usize>>);

/// Counts against its address until it is dropped.
struct Pass(Arc<Connections>, IpAddr);

impl Connections {
    fn pass(self: &Arc<Self>, address: IpAddr, limit: usize) -> Option<Pass> {
        let network = network(address);
        let mut counts = locked(&self.0);
        (network.is_loopback() || counts.get(&network).copied().unwrap_or(0) < limit).then(|| {
            *counts.entry(network).or_default() += 1;
            Pass(self.clone(), network)
        })
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut counts = locked(&self.0.0);
        if let Some(count) = counts.remove(&self.1).filter(|count| *count > 1) {
            counts.insert(self.1, count - 1);
        }
    }
}

/// For each address, when its wrong guesses will all have been forgiven.
#[derive(Default)]
struct Guesses(Mutex<HashMap<IpAddr, Instant>>);

impl Guesses {
    /// Past the limit even a right guess is refused, or the refusals would still tell right from wrong.
    fn judge(&self, now: Instant, address: IpAddr, guess: &str, secret: &str, wrong: Refusal) -> Result<(), Refusal> {
        let mut debts = locked(&self.0);
        let forgiven = debts.get(&network(address)).map_or(now, |then| now.max(*then));
        if forgiven - now > GUESS_COST * (GUESSES_AT_ONCE - 1) {
            return Err(Refusal::TooManyGuesses);
        }
        // The time that it takes to compare two digests says nothing about the secret.
        if Fingerprint::of(guess.as_bytes()) == Fingerprint::of(secret.as_bytes()) {
            return Ok(());
        }
        debts.retain(|_, forgiven| *forgiven > now);
        debts.insert(network(address), forgiven + GUESS_COST);
        Err(wrong)
    }
}

pub async fn accept(host: Arc<Host>, endpoint: Endpoint) {
    let most = host.settings.max_rooms.saturating_mul(CONNECTIONS_FOR_EACH_ROOM).saturating_add(SPARE_CONNECTIONS);
    while let Some(incoming) = endpoint.accept().await {
        // A forged address must not use up its real owner's connections.
        if !incoming.remote_address_validated() {
            _ = incoming.retry();
            continue;
        }
        let pass = host.gate.connections.pass(incoming.remote_address().ip(), host.settings.max_per_address);
        match pass.filter(|_| endpoint.open_connections() < most) {
            Some(pass) => _ = tokio::spawn(attend(host.clone(), incoming, pass)),
            None => incoming.refuse(),
        }
    }
}

async fn attend(host: Arc<Host>, incoming: Incoming, _pass: Pass) {
    let deadline = tokio::time::Instant::now() + HANDSHAKE_TIME;
    let Ok(Ok(connection)) = tokio::time::timeout_at(deadline, incoming.into_future()).await else { return };
    let outcome = match tokio::time::timeout_at(deadline, greeting(&connection)).await {
        Ok(Ok((hello, send, inbox))) => host.answer(&connection, hello, send, inbox).await,
        Ok(Err(refusal)) => Err(refusal),
        Err(_) => Err(Refusal::TooSlow),
    };
    if let Err(refusal) = outcome
        && connection.close_reason().is_none()
    {
        tracing::info!(address = %connection.remote_address().ip().to_canonical(), reason = <&str>::from(refusal), "turned away");
        host.metrics.refused(refusal);
        quic::refuse(&connection, refusal);
    }
}

async fn greeting(connection: &Connection) -> Result<(Hello, SendStream, Inbox<FROM_CLIENT>), Refusal> {
    let (send, receive) = connection.accept_bi().await.map_err(|_| Refusal::Malformed)?;
    let mut inbox = Inbox::new(receive);
    match inbox.next::<u32>().await.ok().flatten().ok_or(Refusal::Malformed)? {
        PROTOCOL => Ok((inbox.next().await.ok().flatten().ok_or(Refusal::Malformed)?, send, inbox)),
        ..PROTOCOL => Err(Refusal::ClientTooOld),
        _ => Err(Refusal::ServerTooOld),
    }
}

impl Host {
    async fn answer(
        self: &Arc<Self>,
        connection: &Connection,
        hello: Hello,
        mut send: SendStream,
        inbox: Inbox<FROM_CLIENT>,
    ) -> Result<(), Refusal> {
        let address = connection.remote_address().ip().to_canonical();
        let (answer, stop) = match hello {
            Hello::Join(application) => {
                let room = application.room.clone();
                let guest = self.vet(application, address, &quic::binding(connection)).await?;
                return peer::serve(self, connection, room, guest, send, inbox).await;
            }
            Hello::Status => (serde_json::json!(self.status().await), false),
            Hello::Admin { token, command } => {
                self.gate.token_guesses.judge(Instant::now(), address, &token, &self.token, Refusal::WrongToken)?;
                let command = serde_json::from_str(&command).map_err(|_| Refusal::Malformed)?;
                let stop = command == super::admin::Command::Stop;
                (serde_json::json!(self.administer(command).await), stop)
            }
        };
        let delivery = async {
            _ = send.write_all(answer.to_string().as_bytes()).await;
            _ = send.finish();
            connection.closed().await
        };
        _ = timeout(quic::PATIENCE, delivery).await;
        if stop {
            self.stop();
        }
        Ok(())
    }

    async fn vet(&self, application: Application, address: IpAddr, binding: &[u8]) -> Result<Guest, Refusal> {
        let Application { ticket, name, room, code, spectate } = application;
        let player = ticket.check(binding).ok_or(Refusal::BadTicket)?;
        if locked(&self.bans).cover(player.id, address) {
            return Err(Refusal::Banned);
        }
        // A new join code, or a neighbour's wrong guesses, must not lock out someone whose line dropped.
        let seated = match self.rooms.get(&room) {
            Some(door) if !self.settings.public => door.ask(move |room| room.has_seat_for(player)).await == Some(true),
            _ => false,
        };
        if !self.settings.public && !seated {
            let (guess, secret) = (code.ok_or(Refusal::CodeNeeded)?, locked(&self.code).clone());
            self.gate.code_guesses.judge(
                Instant::now(),
                address,
                guess.as_str(),
                secret.as_str(),
                Refusal::WrongCode,
            )?;
        }
        Ok(Guest { peer: PeerId(self.gate.peers.fetch_add(1, Ordering::Relaxed)), address, player, name, spectate })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    #[test]
    fn an_address_has_only_so_many_connections_unless_it_is_loopback() {
        let connections = Arc::<Connections>::default();
        let held = ["2001:db8::1", "2001:db8::2"].map(|from| connections.pass(address(from), 2).unwrap());
        assert!(connections.pass(address("2001:db8::3"), 2).is_none());
        assert!(connections.pass(address("2001:db8:1::3"), 2).is_some());
        assert!(["::1", "::ffff:127.0.0.1"].iter().all(|from| connections.pass(address(from), 0).is_some()));
        drop(held);
        assert!(locked(&connections.0).is_empty());
    }

    #[test]
    fn wrong_guesses_shut_one_address_out_for_a_while() {
        let (guesses, now) = (Guesses::default(), Instant::now());
        let guess = |at, from, text| guesses.judge(at, address(from), text, "right", Refusal::WrongCode);
        (0..GUESSES_AT_ONCE).for_each(|_| assert_eq!(guess(now, "192.0.2.1", "wrong"), Err(Refusal::WrongCode)));
        assert_eq!(guess(now, "192.0.2.1", "right"), Err(Refusal::TooManyGuesses));
        assert_eq!(guess(now, "192.0.2.2", "right"), Ok(()));
        assert_eq!(guess(now + GUESS_COST, "192.0.2.1", "right"), Ok(()));
    }
}
