//! Who may not come in. A ban is of a key, since many players can share one address; of an address only on request.

mod document;
mod file;

use std::fmt;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use skulk_protocol::{Name, NameKey, PlayerId, Refusal};
use skulk_room::allowance::network;
use skulk_room::{Kicks, Person};

use self::document::BanList;
pub use self::document::NO_BANS;
pub use self::file::{BanError, BanFile};
use super::address;
use crate::environment::now;
use crate::{Host, locked};

/// How often the file is read for a host's own changes.
const RELOAD_PERIOD: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ban {
    /// What the player was called then. It is itself banned only if there is no key and no address.
    pub name: Option<Name>,
    pub key: Option<PlayerId>,
    #[serde(default, deserialize_with = "address::deserialize")]
    pub address: Option<IpAddr>,
}

impl Ban {
    pub fn covers(&self, name: &Name, key: PlayerId, address: Option<IpAddr>) -> bool {
        match self {
            Self { name: Some(banned), key: None, address: None } => banned.key() == name.key(),
            _ => self.key == Some(key) || address.is_some_and(|address| self.covers_address(address)),
        }
    }

    pub fn covers_person(&self, person: &Person) -> bool {
        self.covers(&person.member.name, person.player.id, person.address)
    }

    fn covers_address(&self, address: IpAddr) -> bool {
        self.address.map(network) == Some(network(address))
    }
}

/// The name, key and address, as far as it has them.
impl fmt::Display for Ban {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = [
            self.name.as_ref().map(Name::to_string),
            self.key.map(String::from),
            self.address.map(|it| it.to_string()),
        ];
        f.write_str(&labels.into_iter().flatten().collect::<Vec<_>>().join("  "))
    }
}

/// The bans of an address, a key or a name, however that is spelt.
pub fn bans_of(bans: &[Ban], label: &str) -> Result<Vec<Ban>, String> {
    let those =
        |is_meant: &dyn Fn(&Ban) -> bool| -> Vec<Ban> { bans.iter().filter(|ban| is_meant(ban)).cloned().collect() };
    let address = address::parse(label);
    let key = label.trim().parse::<PlayerId>().ok();
    let exact =
        those(&|ban| address.is_some_and(|address| ban.covers_address(address)) || key.is_some() && ban.key == key);
    if !exact.is_empty() {
        return Ok(exact);
    }
    let name = NameKey::of(label);
    let namesakes = those(&|ban| ban.name.as_ref().is_some_and(|its| its.key() == name));
    let mut keys = namesakes.iter().filter_map(|ban| ban.key);
    if keys.next().is_some_and(|first| keys.any(|other| other != first)) {
        return Err(format!("several banned players are called `{label}`: give a key, which `admin bans` lists"));
    }
    if namesakes.is_empty() {
        return Err(format!("`{label}` is not banned; `admin bans` lists who is"));
    }
    Ok(namesakes)
}

/// All who are kept out of the server.
pub struct Bans {
    /// It stays locked while the disk is read or written.
    file: Mutex<BanFile>,
    /// The file's bans, for those who must not wait for the disk.
    in_force: Mutex<Arc<[Ban]>>,
    kicks: Mutex<Kicks>,
}

impl Bans {
    pub fn new(file: BanFile) -> Self {
        Self { in_force: Mutex::new(file.bans().into()), file: file.into(), kicks: Mutex::default() }
    }

    pub fn check(&self, now: Instant, name: &Name, key: PlayerId, address: IpAddr) -> Result<(), Refusal> {
        if locked(&self.in_force).iter().any(|ban| ban.covers(name, key, Some(address))) {
            Err(Refusal::Banned)
        } else if locked(&self.kicks).cover(now, key) {
            Err(Refusal::Kicked)
        } else {
            Ok(())
        }
    }
}

impl Host {
    pub(crate) async fn watch_bans(self: Arc<Self>) {
        loop {
            tokio::time::sleep(RELOAD_PERIOD).await;
            self.with_ban_file(BanFile::reload_and_warn).await;
        }
    }

    /// Reads or changes the file, and then puts its bans in force, in the rooms too.
    pub(crate) async fn with_ban_file<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&mut BanFile) -> T + Send + 'static,
    ) -> T {
        let (result, changed) = self
            .off_thread(|host| {
                let mut file = locked(&host.bans.file);
                let result = work(&mut file);
                let mut in_force = locked(&host.bans.in_force);
                let changed = **in_force != *file.bans();
                if changed {
                    *in_force = file.bans().into();
                }
                (result, changed)
            })
            .await;
        if changed {
            for handle in self.rooms.all() {
                let bans = locked(&self.bans.in_force).clone();
                handle.run(move |room, _| {
                    room.expel(Refusal::Banned, |person| bans.iter().any(|ban| ban.covers_person(person)));
                });
            }
        }
        result
    }

    /// Sends all of a player's windows away from the server for a minute.
    pub(crate) fn kick(&self, key: PlayerId) {
        locked(&self.bans.kicks).add(now(), key);
        for handle in self.rooms.all() {
            handle.run(move |room, _| room.expel(Refusal::Kicked, |person| person.player.id == key));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bans(text: &str) -> Vec<Ban> {
        BanList::parse(text.to_owned()).unwrap().bans
    }

    #[test]
    fn a_banned_address_is_the_whole_of_its_subscribers_network() {
        let bans = bans("[[ban]]\naddress = '2001:db8::1'\n[[ban]]\naddress = '::ffff:192.0.2.1'");
        let is_banned = |address: &str| {
            bans.iter().any(|ban| ban.covers(&Name::main_room(), PlayerId::of(b"a new key"), address.parse().ok()))
        };
        assert_eq!(
            ["2001:db8::2", "2001:db8:1::1", "192.0.2.1", "192.0.2.2"].map(is_banned),
            [true, false, true, false]
        );
    }

    #[test]
    fn a_name_is_banned_only_when_the_ban_has_nothing_else() {
        let bans = bans("[[ban]]\nname = 'Eve'\n[[ban]]\nname = 'Eve'\naddress = '192.0.2.1'\n[[ban]]");
        let covers = |ban: &Ban| ban.covers(&"EVE".parse().unwrap(), PlayerId::of(b"a new key"), None);
        assert_eq!(bans.iter().map(covers).collect::<Vec<_>>(), [true, false, false]);
    }

    #[test]
    fn a_ban_is_found_by_any_spelling() {
        let key = PlayerId::of(b"a key").to_string();
        let bans = bans(&format!(
            "[[ban]]\naddress = '2001:db8::1'\n[[ban]]\naddress = '::ffff:192.0.2.1'\n[[ban]]\nname = 'Zoë'\nkey = '{key}'"
        ));
        let spellings: [&[&str]; 3] = [
            &["2001:DB8::1", "2001:0db8:0:0:0:0:0:1", "[2001:db8::1]", "[2001:db8::1]:7777", "2001:db8::2"],
            &["192.0.2.1", " 192.0.2.1 ", "::FFFF:c000:201", "192.0.2.1:7777"],
            &["zoe\u{308}", " ZOË\u{200b}", &key.to_uppercase()],
        ];
        for (ban, labels) in bans.iter().zip(spellings) {
            labels.iter().for_each(|label| assert_eq!(bans_of(&bans, label), Ok(vec![ban.clone()]), "{label}"));
        }
        assert!(bans_of(&bans, "192.0.2.2").unwrap_err().contains("is not banned"));
    }

    #[test]
    fn a_name_that_0_1_stored_with_invisible_characters_opens() {
        let bans =
            bans("[[ban]]\nname = \"E\\u200bve\"\naddress = '192.0.2.1'\n[[ban]]\nname = \"\\u200f\"\naddress = '::1'");
        assert_eq!(bans.iter().map(Ban::to_string).collect::<Vec<_>>(), ["Eve  192.0.2.1", "?  ::1"]);
    }
}
