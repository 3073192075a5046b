//! Reaching a server, and saying plainly why not.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use quinn::{
    Connection, ConnectionError, Endpoint, EndpointConfig, RecvStream, SendStream, TokioRuntime, TransportErrorCode,
};
use quinn_proto::RandomConnectionIdGenerator;
use skulk_protocol::frame::{self, FROM_SERVER};
use skulk_protocol::message::{Hello, PROTOCOL};
use skulk_protocol::{Fingerprint, Invite, Malformed, Refusal};
use skulk_shared::printable;
use tokio::task::JoinSet;
use tokio::time::{interval, sleep, timeout};

use super::{GOODBYE, transport, trust};

/// How long a server may be silent before it counts as absent.
pub const PATIENCE: Duration = Duration::from_secs(3);
/// A fresh attempt starts this often, so that none waits out a backed-off timer once the server is there.
const REDIAL: Duration = Duration::from_millis(400);
/// How much a server may send ahead on one stream. It soon notices a client that reads none of it.
const WINDOW: u32 = 128 << 10;
const KEEP_ALIVE: Duration = Duration::from_millis(400);

/// Why there is no connection, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum JoinError {
    #[error("cannot find the host `{0}`: check the address")]
    UnknownHost(String),
    #[error(
        "no answer from {}: check the address, that the server is running, and that its UDP port is open",
        .0.iter().map(SocketAddr::to_string).collect::<Vec<_>>().join(" or ")
    )]
    Silent(Vec<SocketAddr>),
    #[error("the server at {0} has too many connections: try again later")]
    Busy(SocketAddr),
    #[error(
        "the certificate of the server at {address} is not the one in the invite (its key is {found}): \
         check the address, or ask the host for a new invite"
    )]
    WrongCertificate { address: String, found: Fingerprint },
    #[error(
        "the certificate of the server at {address} has changed since your last visit, so it may be an impostor: \
         join with a new invite from its host, or delete its line in {}",
        pins.display()
    )]
    ChangedCertificate { address: String, pins: PathBuf },
    #[error("{0}")]
    Refused(Refusal),
    #[error("the connection to the server was lost: {0}")]
    Lost(String),
    #[error("the server sent something that this game cannot read: update both")]
    Garbled,
    #[error("cannot use {}: {cause}", path.display())]
    Data { path: PathBuf, cause: String },
}

impl JoinError {
    /// Whether a client that was playing should keep trying.
    pub fn passes(&self) -> bool {
        match self {
            Self::UnknownHost(_) | Self::Silent(_) | Self::Busy(_) | Self::Lost(_) => true,
            Self::Refused(refusal) => refusal.passes(),
            _ => false,
        }
    }
}

impl From<Malformed> for JoinError {
    fn from(_: Malformed) -> Self {
        Self::Garbled
    }
}

impl From<ConnectionError> for JoinError {
    fn from(error: ConnectionError) -> Self {
        let refusal = match &error {
            ConnectionError::ApplicationClosed(close) => u64::from(close.error_code).try_into().ok(),
            _ => None,
        };
        refusal.and_then(Refusal::from_repr).map_or_else(|| Self::Lost(printable(&error.to_string())), Self::Refused)
    }
}

/// A connection to a server, on a socket of its own.
pub struct Line {
    pub connection: Connection,
    pub fingerprint: Fingerprint,
}

impl Line {
    /// Tries every address of the host at once. If the invite has a key, the server's must match it.
    pub async fn dial(invite: &Invite) -> Result<Self, JoinError> {
        let found = timeout(PATIENCE, tokio::net::lookup_host((invite.host.as_str(), invite.port))).await;
        let mut addresses: Vec<_> = found.ok().and_then(Result::ok).into_iter().flatten().collect();
        if invite.host == "localhost" {
            // Many systems know only one of the two by this name.
            addresses = loopbacks().map(|ip| SocketAddr::new(ip, invite.port)).to_vec();
        }
        if addresses.is_empty() {
            return Err(JoinError::UnknownHost(invite.host.clone()));
        }
        let connection =
            timeout(PATIENCE, first_answer(&addresses)).await.map_err(|_| JoinError::Silent(addresses))??;
        let fingerprint = trust::fingerprint_of(&connection).ok_or(JoinError::Garbled)?;
        if invite.key.is_some_and(|key| key != fingerprint) {
            return Err(JoinError::WrongCertificate { address: invite.address(), found: fingerprint });
        }
        Ok(Self { connection, fingerprint })
    }

    /// Opens the connection's one stream.
    pub async fn greet(&self, hello: &Hello) -> Result<(SendStream, RecvStream), JoinError> {
        let (mut send, receive) = self.connection.open_bi().await?;
        match send.write_all(&[frame::encode(&PROTOCOL), frame::encode(hello)].concat()).await {
            Ok(()) => Ok((send, receive)),
            Err(_) => Err(self.why_closed()),
        }
    }

    pub fn why_closed(&self) -> JoinError {
        self.connection.close_reason().map_or_else(|| JoinError::Lost("the stream ended".to_owned()), JoinError::from)
    }

    /// Tells the server, so that it need not wait for silence.
    pub async fn hang_up(self) {
        self.connection.close(GOODBYE, &[]);
        // Long enough for the packet to leave. To wait for the connection to drain would take a third of a second.
        sleep(Duration::from_millis(5)).await;
    }
}

/// Asks a server one question, and gives its answer.
pub async fn call(invite: &Invite, hello: &Hello) -> Result<Vec<u8>, JoinError> {
    let line = Line::dial(invite).await?;
    let (_send, mut receive) = line.greet(hello).await?;
    let answer = timeout(PATIENCE, receive.read_to_end(FROM_SERVER)).await;
    let answer = answer.map_err(|_| JoinError::Silent(vec![line.connection.remote_address()]))?;
    let answer = answer.map_err(|_| line.why_closed());
    line.hang_up().await;
    answer
}

fn loopbacks() -> [IpAddr; 2] {
    [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
}

async fn first_answer(addresses: &[SocketAddr]) -> Result<Connection, JoinError> {
    let mut attempts = JoinSet::new();
    let mut redial = interval(REDIAL);
    loop {
        tokio::select! {
            biased;
            Some(Ok(attempt)) = attempts.join_next() => if let Some(answer) = attempt {
                return answer;
            },
            _ = redial.tick() => addresses.iter().for_each(|address| _ = attempts.spawn(attempt(*address))),
        }
    }
}

/// Gives nothing for an address that is silent, or that this machine has no way to.
async fn attempt(server: SocketAddr) -> Option<Result<Connection, JoinError>> {
    let local: IpAddr = match server.ip() {
        loopback if loopback.is_loopback() => loopbacks()[usize::from(server.is_ipv6())],
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    // The socket has one connection, so the server's packets need not say which.
    let mut endpoint = EndpointConfig::default();
    endpoint.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(0)));
    let endpoint = Endpoint::new(endpoint, None, UdpSocket::bind((local, 0)).ok()?, Arc::new(TokioRuntime)).ok()?;

    let mut transport = transport();
    transport.keep_alive_interval(Some(KEEP_ALIVE)).max_concurrent_uni_streams(1_u8.into());
    transport.stream_receive_window(WINDOW.into());
    let mut config = trust::client_config();
    config.transport_config(transport.into());
    match endpoint.connect_with(config, server, trust::NAME).ok()?.await {
        Ok(connection) => Some(Ok(connection)),
        Err(ConnectionError::ConnectionClosed(close)) if close.error_code == TransportErrorCode::CONNECTION_REFUSED => {
            Some(Err(JoinError::Busy(server)))
        }
        Err(_) => None,
    }
}
