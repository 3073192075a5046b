//! Who gets in: the greeting, the join code and bans.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use skulk_net::quic::PATIENCE;
use skulk_protocol::message::{Application, Hello, PROTOCOL};
use skulk_protocol::{Name, Refusal};
use skulk_room::{Guest, PeerId};
use tokio::time::{timeout, timeout_at};

use super::handshakes::Place;
use super::peer::Peer;
use super::{Connection, handover};
use crate::access::quotas::Pass;
use crate::environment::now;
use crate::ops::admin::Command;
use crate::{Host, locked};

/// A player who may come in.
pub struct Admission {
    pub room: Name,
    pub guest: Guest,
    pub pass: Pass,
}

/// Hears what a new connection wants. A question is answered here, and a player is handed to their room.
pub async fn attend(host: Arc<Host>, connection: Box<dyn Connection>, mut place: Place) {
    let mut peer = Peer::new(connection);
    let deadline = place.deadline;
    let answering = async {
        let hello = timeout_at(deadline, greeting(&mut peer)).await.map_err(|_| Refusal::TooSlow)??;
        host.answer(&mut peer, hello).await
    };
    let answered = tokio::select! {
        biased;
        () = host.stopping() => Ok(None),
        () = place.lost() => Err(Refusal::TooSlow),
        answered = answering => answered,
    };
    drop(place);
    match answered {
        Ok(Some(admission)) => handover::hand_over(&host, admission, peer).await,
        Ok(None) => peer.close(host.farewell()),
        Err(refusal) => host.turn_away(peer, refusal),
    }
}

async fn greeting(peer: &mut Peer) -> Result<Hello, Refusal> {
    match peer.message::<u32>().await? {
        PROTOCOL => peer.message().await,
        ..PROTOCOL => Err(Refusal::ClientTooOld),
        _ => Err(Refusal::ServerTooOld),
    }
}

impl Host {
    /// Gives none once it has answered a question.
    async fn answer(self: &Arc<Self>, peer: &mut Peer, hello: Hello) -> Result<Option<Admission>, Refusal> {
        let address = peer.connection.address();
        let mut stops = false;
        let answer = match hello {
            Hello::Join(application) => {
                let binding = peer.connection.binding();
                return peer.drive_during(self.vet(application, address, &binding)).await.map(Some);
            }
            Hello::Status => serde_json::json!(peer.drive_during(self.status()).await),
            Hello::Admin { token, command } => {
                self.quotas.check_token(now(), address, &token, &self.token)?;
                let command = serde_json::from_str(&command).map_err(|_| Refusal::Malformed)?;
                stops = command == Command::Stop;
                serde_json::json!(peer.drive_during(self.administer(command)).await)
            }
        };
        _ = timeout(PATIENCE, peer.reply(answer.to_string().as_bytes())).await;
        if stops {
            self.stop();
        }
        Ok(None)
    }

    async fn vet(&self, application: Application, address: IpAddr, binding: &[u8]) -> Result<Admission, Refusal> {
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
        self.bans.check(now(), &name, player.id, address)?;
        if !self.settings.public && !seated {
            let guess = code.ok_or(Refusal::CodeNeeded)?;
            let secret = locked(&self.code).clone();
            self.quotas.check_code(now(), address, &guess, &secret)?;
        }
        let pass = self.quotas.connect(address).ok_or(Refusal::AddressFull)?;
        let peer = PeerId(self.admitted.fetch_add(1, Ordering::Relaxed));
        Ok(Admission { room, guest: Guest { peer, address, player, name, spectate }, pass })
    }
}
