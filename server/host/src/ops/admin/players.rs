//! The commands that are about one player: `kick` and `ban`.

use std::collections::BTreeSet;
use std::sync::Arc;

use skulk_protocol::{Name, NameKey, PlayerId};
use skulk_room::Person;

use super::Answer;
use crate::Host;
use crate::access::address;
use crate::access::bans::Ban;

impl Host {
    pub(super) async fn kick_player(&self, wanted: &str, room: Option<&Name>) -> Result<Answer, String> {
        let person = self.find(wanted, room).await?;
        self.kick(person.player.id);
        Ok(Answer::Done(format!("kicked {}", person.member.name)))
    }

    /// The ban of a player, a key or an address.
    pub(super) async fn ban_of(&self, wanted: &str, room: Option<&Name>, by_address: bool) -> Result<Ban, String> {
        // An address comes before a name, or a player called 192.0.2.1 could shield it.
        if let Some(address) = address::parse(wanted) {
            return Ok(Ban { address: Some(address), ..Ban::default() });
        }
        let ban = match self.find(wanted, room).await {
            Ok(Person { member, player, address }) => {
                Ban { name: Some(member.name), key: Some(player.id), address: address.filter(|_| by_address) }
            }
            Err(why) => Ban { key: Some(wanted.trim().parse().map_err(|_| why)?), ..Ban::default() },
        };
        if by_address && ban.address.is_none() {
            return Err(format!("`{wanted}` is not connected, so their address is not known"));
        }
        Ok(ban)
    }

    /// A ban that would expel more than one player needs `force`.
    pub(super) async fn impose(self: &Arc<Self>, ban: Ban, force: bool) -> Result<Answer, String> {
        let mut covered = self.people(None).await?;
        covered.retain(|person| ban.covers_person(person));
        let expelled: Vec<_> = covered.iter().map(|person| person.member.name.clone()).collect();
        let names = expelled.iter().map(Name::as_str).collect::<Vec<_>>().join(", ");
        let players = keys(&covered).len();
        if let Some(address) = ban.address.filter(|_| players > 1 && !force) {
            return Err(format!(
                "{players} players share the address {address}: {names}; add --force to ban them all, or ban one by name"
            ));
        }
        let done =
            if expelled.is_empty() { format!("banned {ban}") } else { format!("banned {ban}; expelled {names}") };
        self.with_ban_file(move |file| file.add(&ban)).await.map_err(|error| error.to_string())?;
        Ok(Answer::Banned { done, expelled })
    }

    async fn people(&self, room: Option<&Name>) -> Result<Vec<Person>, String> {
        let asked: Vec<_> =
            self.rooms_meant(room)?.into_iter().map(|handle| handle.ask(|room| room.summary().people)).collect();
        let mut people = Vec::new();
        for answer in asked {
            people.extend(answer.await.into_iter().flatten());
        }
        Ok(people)
    }

    /// Of a player with several windows, it gives one that is connected. No name is as long as a key.
    async fn find(&self, wanted: &str, room: Option<&Name>) -> Result<Person, String> {
        let mut people = self.people(room).await?;
        let name = NameKey::of(wanted);
        let key = wanted.trim().parse::<PlayerId>();
        people.retain(|person| key.map_or_else(|_| person.member.name.key() == name, |key| key == person.player.id));
        let players = keys(&people).len();
        if players > 1 {
            return Err(format!("{players} players are called `{wanted}`: give --room, or a key"));
        }
        let found = people.into_iter().min_by_key(|person| person.address.is_none());
        found.ok_or_else(|| format!("nobody here is called `{wanted}`; `admin rooms` lists who is"))
    }
}

fn keys(people: &[Person]) -> BTreeSet<PlayerId> {
    people.iter().map(|person| person.player.id).collect()
}
