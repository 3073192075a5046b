//! Who may not come in. A ban is of a key, since many players can share one address; of an address only on request.

use std::fmt;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use skulk_net::{Name, PlayerId};

use super::address::network;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bans {
    #[serde(default, rename = "ban", skip_serializing_if = "Vec::is_empty")]
    pub list: Vec<Ban>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ban {
    /// What the player was called then.
    pub name: Option<Name>,
    pub key: Option<PlayerId>,
    pub address: Option<IpAddr>,
}

impl Ban {
    pub fn covers(&self, key: PlayerId, address: Option<IpAddr>) -> bool {
        self.key == Some(key) || address.is_some_and(|address| self.address.map(network) == Some(network(address)))
    }

    /// The name, key and address, as far as it has them.
    pub fn labels(&self) -> impl Iterator<Item = String> {
        let name = self.name.as_ref().map(Name::to_string);
        name.into_iter().chain(self.key.map(String::from)).chain(self.address.map(|address| address.to_string()))
    }
}

impl fmt::Display for Ban {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.labels().collect::<Vec<_>>().join("  "))
    }
}

impl Bans {
    /// Lifts each ban of this name, key or address.
    pub fn lift(&mut self, label: &str) -> Result<(), String> {
        let is_meant = |ban: &Ban| ban.labels().any(|its| its == label);
        let mut namesakes = self.list.iter().filter(|ban| ban.name.as_ref().is_some_and(|name| name.as_str() == label));
        if namesakes.next().is_some_and(|first| namesakes.any(|other| other.key != first.key)) {
            return Err(format!("several banned players are called `{label}`: give a key, which `admin bans` lists"));
        }
        let lifted = self.list.extract_if(.., |ban| is_meant(ban)).count();
        (lifted > 0).then_some(()).ok_or_else(|| format!("`{label}` is not banned; `admin bans` lists who is"))
    }

    pub fn cover(&self, key: PlayerId, address: IpAddr) -> bool {
        self.list.iter().any(|ban| ban.covers(key, Some(address)))
    }

    pub fn to_toml(&self) -> String {
        let list = toml::to_string(self).expect("a ban is a table of strings");
        format!("# `skulk-server admin ban` and `unban` write this file. The server reads it when it starts.\n{list}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_banned_address_is_the_whole_of_its_subscribers_network() {
        let bans: Bans =
            toml::from_str("[[ban]]\naddress = '2001:db8::1'\n[[ban]]\naddress = '::ffff:192.0.2.1'").unwrap();
        let is_banned = |address: &str| bans.cover(PlayerId::of(b"a new key"), address.parse().unwrap());
        assert_eq!(
            ["2001:db8::2", "2001:db8:1::1", "192.0.2.1", "192.0.2.2"].map(is_banned),
            [true, false, true, false]
        );
    }

    #[test]
    fn a_misspelt_ban_is_not_taken_for_none() {
        for (text, word) in [("[[ban]]\nadress = '192.0.2.1'", "adress"), ("[[bans]]\naddress = '192.0.2.1'", "bans")] {
            assert!(toml::from_str::<Bans>(text).unwrap_err().message().contains(word));
        }
    }
}
