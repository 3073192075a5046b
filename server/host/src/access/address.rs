//! Addresses as a host types them.

use std::net::{IpAddr, SocketAddr};

use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// It may be in brackets, or have a port. An IPv6 address may end in `/64`, which it stands for in any case.
pub fn parse(text: &str) -> Option<IpAddr> {
    let text = text.trim();
    let ipv6 = text.strip_suffix("/64").unwrap_or(text).trim_matches(['[', ']']).parse().map(IpAddr::V6);
    let address = ipv6.or_else(|_| text.parse()).or_else(|_| text.parse().map(|socket: SocketAddr| socket.ip()));
    address.ok().map(|address| address.to_canonical())
}

/// For an optional field that [`parse`] reads.
pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<IpAddr>, D::Error> {
    let read = |text: String| parse(&text).ok_or_else(|| D::Error::custom(format!("`{text}` is not an IP address")));
    Option::deserialize(from)?.map(read).transpose()
}
