//! Who gets in: the handshake, the join code and bans.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use quinn::{Connection, Endpoint, Incoming, SendStream};
use skulk_net::quic::{self, Inbox};
use skulk_protocol::frame::FROM_CLIENT;
use skulk_protocol::message::{Application, Hello, PROTOCOL};
use skulk_protocol::{Name, Refusal};
use skulk_room::{Guest, PeerId};
use tokio::time::{timeout, timeout_at};

use super::connections::SendHalf;
use super::driver::Driver;
use super::handshakes::{Handshakes, MOST_HANDSHAKES, Place};
use super::peer;
use crate::access::quotas::Pass;
use crate::{Host, Measurement, locked};

/// From its first packet, a connection has this long to say what it wants.
const HANDSHAKE_TIME: Duration = Duration::from_secs(5);
/// A room's thieves and spectators.
const CONNECTIONS_FOR_EACH_ROOM: usize = 32;
/// For those who are still shaking hands, asking after the server's health, or being closed.
const SPARE_CONNECTIONS: usize = 16 * MOST_HANDSHAKES;

/// A player who may come in.
struct Admitted {
    room: Name,
    guest: Guest,
    send_half: SendHalf,
    inbox: Inbox<FROM_CLIENT>,
    pass: Pass,
}

pub async fn accept(host: Arc<Host>, endpoint: Endpoint) {
    let most = host.settings.max_rooms.saturating_mul(CONNECTIONS_FOR_EACH_ROOM).saturating_add(SPARE_CONNECTIONS);
    let mut handshakes = Handshakes::default();
    while let Some(incoming) = endpoint.accept().await {
        // A forged address must not use up its real owner's connections.
        if !incoming.remote_address_validated() {
            _ = incoming.retry();
        } else if endpoint.open_connections() >= most {
            incoming.refuse();
        } else {
            let place = handshakes.add(incoming.remote_address().ip());
            tokio::spawn(attend(host.clone(), incoming, place));
        }
    }
}

async fn attend(host: Arc<Host>, incoming: Incoming, place: Place) {
    let mut lost = Box::pin(place.lost());
    let deadline = tokio::time::Instant::now() + HANDSHAKE_TIME;
    let Ok((connecting, driver)) = host.lender.accept(incoming) else { return };
    let connection = tokio::select! {
        connected = timeout_at(deadline, connecting) => connected,
        () = &mut lost => return,
    };
    let Ok(Ok(connection)) = connection else { return };
    let answering = async {
        let (hello, send, inbox) =
            timeout_at(deadline, greeting(&connection)).await.map_err(|_| Refusal::TooSlow)??;
        host.answer(&connection, driver, hello, send, inbox).await
    };
    let answered = tokio::select! {
        answered = answering => answered,
        () = lost => Err(Refusal::TooSlow),
    };
    let outcome = match answered {
        Ok(Some(Admitted { room, guest, send_half, inbox, pass: _pass })) => {
            peer::serve(&host, room, guest, send_half, inbox).await
        }
        other => other.map(drop),
    };
    outcome.unwrap_or_else(|refusal| host.turn_away(&connection, refusal));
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
    pub fn turn_away(&self, connection: &Connection, refusal: Refusal) {
        if connection.close_reason().is_none() {
            let address = connection.remote_address().ip().to_canonical();
            let reason = <&str>::from(refusal);
            tracing::info!(%address, reason, "turned away");
            self.meter.record(Measurement::Refused(refusal));
            quic::refuse(connection, refusal);
        }
    }

    /// A question is answered here, and a player is given back to be served.
    async fn answer(
        self: &Arc<Self>,
        connection: &Connection,
        driver: Driver,
        hello: Hello,
        mut send: SendStream,
        inbox: Inbox<FROM_CLIENT>,
    ) -> Result<Option<Admitted>, Refusal> {
        let address = connection.remote_address().ip().to_canonical();
        let (answer, stop) = match hello {
            Hello::Join(application) => {
                let room = application.room.clone();
                let guest = self.vet(application, address, &quic::binding(connection)).await?;
                let pass = self.quotas.connect(address).ok_or(Refusal::AddressFull)?;
                let send_half = SendHalf { connection: connection.clone(), stream: send, driver };
                return Ok(Some(Admitted { room, guest, send_half, inbox, pass }));
            }
            Hello::Status => (serde_json::json!(self.status().await), false),
            Hello::Admin { token, command } => {
                self.quotas.check_token(Instant::now(), address, &token, &self.token)?;
                let command = serde_json::from_str(&command).map_err(|_| Refusal::Malformed)?;
                let stop = command == crate::ops::admin::Command::Stop;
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
        Ok(None)
    }

    async fn vet(&self, application: Application, address: IpAddr, binding: &[u8]) -> Result<Guest, Refusal> {
        let Application { ticket, name, room, code, spectate } = application;
        let player = ticket.check(binding).ok_or(Refusal::BadTicket)?;
        // A new join code must not lock out someone whose line dropped.
        let seated = match self.rooms.get(&room) {
            Some(handle) if !self.settings.public => {
                handle.ask(move |room| room.has_seat_for(player)).await == Some(true)
            }
            _ => false,
        };
        // Nothing is awaited from here until the room has the guest, so that no kick or ban misses them.
        self.bans.check(Instant::now(), &name, player.id, address)?;
        if !self.settings.public && !seated {
            let guess = code.ok_or(Refusal::CodeNeeded)?;
            let secret = locked(&self.code).clone();
            self.quotas.check_code(Instant::now(), address, &guess, &secret)?;
        }
        Ok(Guest { peer: PeerId(self.peers.fetch_add(1, Ordering::Relaxed)), address, player, name, spectate })
    }
}
