//! Where a server is, and how to get in: `skulk://HOST:PORT/ROOM?code=CODE&key=FINGERPRINT`, or just a host.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use skulk_shared::printable;
use url::Host;

use crate::{BadText, Fingerprint, JoinCode, Name};

pub const DEFAULT_PORT: u16 = 7777;

const SCHEME: &str = "skulk";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    /// A name or an IP address, with no brackets.
    pub host: String,
    pub port: u16,
    pub room: Name,
    pub code: Option<JoinCode>,
    /// With none, the client trusts the certificate that it first meets at this address.
    pub key: Option<Fingerprint>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadInvite {
    #[error("an invite starts with skulk://, not {}://", printable(.0))]
    Scheme(String),
    #[error("`{}` is not a host name or an IP address; write HOST or HOST:PORT, or paste an invite", printable(.0))]
    Host(String),
    #[error("`{}` is not a port, which is a number from 1 to 65535", printable(.0))]
    Port(String),
    #[error("the invite is damaged ({0}); copy the whole of it again")]
    Damaged(String),
}

impl From<BadText> for BadInvite {
    fn from(cause: BadText) -> Self {
        Self::Damaged(cause.to_string())
    }
}

impl Invite {
    /// `HOST:PORT`
    pub fn address(&self) -> String {
        let Self { host, port, .. } = self;
        if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
    }

    /// Reads `HOST` or `HOST:PORT`.
    pub fn at(address: &str, default_port: u16) -> Result<Self, BadInvite> {
        let (host, port) = match address.rsplit_once(':') {
            _ if address.parse::<Ipv6Addr>().is_ok() => return Ok(Self::bare(address.to_owned(), default_port)),
            Some((host, port)) if !port.ends_with(']') => {
                (host, port.parse().ok().filter(|port| *port != 0).ok_or_else(|| BadInvite::Port(port.to_owned()))?)
            }
            _ => (address, default_port),
        };
        let host = match Host::parse(host).map_err(|_| BadInvite::Host(host.to_owned()))? {
            Host::Ipv6(address) => address.to_string(),
            Host::Domain(name) if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte)) => {
                return Err(BadInvite::Host(host.to_owned()));
            }
            other => other.to_string(),
        };
        Ok(Self::bare(host, port))
    }

    fn bare(host: String, port: u16) -> Self {
        Self { host, port, room: Name::main_room(), code: None, key: None }
    }

    pub fn is_loopback(&self) -> bool {
        self.host.parse().map_or(self.host == "localhost", |ip: IpAddr| ip.is_loopback())
    }
}

impl From<SocketAddr> for Invite {
    fn from(address: SocketAddr) -> Self {
        Self::bare(address.ip().to_string(), address.port())
    }
}

impl FromStr for Invite {
    type Err = BadInvite;

    fn from_str(text: &str) -> Result<Self, BadInvite> {
        // Chat programs and people wrap a link in these.
        let text = text.trim_matches(|c: char| c.is_whitespace() || "\"'`<>.,".contains(c));
        let (scheme, rest) = text.split_once("://").unwrap_or((SCHEME, text));
        if !scheme.eq_ignore_ascii_case(SCHEME) {
            return Err(BadInvite::Scheme(scheme.to_owned()));
        }
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (address, room) = place.split_once('/').unwrap_or((place, ""));
        let decoded = |part| percent_decode_str(part).decode_utf8_lossy();

        let mut invite = Self::at(address, DEFAULT_PORT)?;
        if !room.is_empty() {
            invite.room = decoded(room.trim_end_matches('/')).parse()?;
        }
        for field in query.split('&') {
            match field.split_once('=') {
                Some(("code", code)) => invite.code = Some(decoded(code).parse()?),
                Some(("key", key)) => {
                    invite.key = Some(key.parse().map_err(|why: &str| BadInvite::Damaged(why.into()))?)
                }
                _ => {}
            }
        }
        Ok(invite)
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SCHEME}://{}/{}", self.address(), utf8_percent_encode(self.room.as_str(), ESCAPED))?;
        let code = self.code.iter().map(|code| format!("code={}", utf8_percent_encode(code.as_str(), ESCAPED)));
        let fields = code.chain(self.key.map(|key| format!("key={key}")));
        ['?', '&'].iter().zip(fields).try_for_each(|(mark, field)| write!(f, "{mark}{field}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_address_is_read() {
        for (text, address) in [
            ("Example.org", "example.org:7777"),
            (" example.org:9\n", "example.org:9"),
            ("192.0.2.1", "192.0.2.1:7777"),
            ("::1", "[::1]:7777"),
            ("[::1]", "[::1]:7777"),
            ("[::1]:9", "[::1]:9"),
            ("<skulk://[::1]:9/>.", "[::1]:9"),
        ] {
            assert_eq!(text.parse::<Invite>().unwrap().address(), address);
        }
    }

    #[test]
    fn an_invite_survives_being_written_down() {
        let code = Some(JoinCode::from_random(*b"0123456789"));
        let key = Some(Fingerprint::of(b"a certificate"));
        for room in ["main", "..", "Воры & co/?"] {
            let invite =
                Invite { room: room.parse().unwrap(), code: code.clone(), key, ..Invite::at("::1", 9).unwrap() };
            assert_eq!(invite.to_string().parse(), Ok(invite));
        }
    }

    #[test]
    fn a_bad_address_names_its_fault() {
        let fault = |text: &str| text.parse::<Invite>().unwrap_err().to_string();
        assert!(fault("host:70000").contains("`70000` is not a port"));
        assert!(fault("two words").contains("`two words` is not a host"));
        assert!(fault("a'b").contains("`a'b` is not a host") && Invite::at("\"host\"", 9).is_err());
        assert!(fault("https://host").contains("not https://"));
        assert!(fault("skulk://host/main?code=A&key=12ab").contains("copy the whole of it"));
    }
}
