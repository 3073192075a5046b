//! Carries out a host's commands.

use std::net::IpAddr;
use std::sync::Arc;

use skulk_net::{ChatLine, JoinCode, Name, Refusal};
use skulk_shared::printable;

use super::{Answer, Command, RoomReport};
use crate::host::bans::{Ban, Bans};
use crate::host::data::{DataError, DataFolder};
use crate::host::room::Person;
use crate::host::rooms::Door;
use crate::host::{Host, locked};

impl Host {
    pub async fn administer(self: &Arc<Self>, command: Command) -> Answer {
        let _turn = self.admin_turn.lock().await;
        match self.obey(command).await {
            Ok(Answer::Done(what)) => {
                tracing::info!("admin: {what}");
                Answer::Done(what)
            }
            answer => answer.unwrap_or_else(|why| Answer::Refused(printable(&why))),
        }
    }

    async fn obey(self: &Arc<Self>, command: Command) -> Result<Answer, String> {
        Ok(match command {
            Command::Rooms => Answer::Rooms(self.rooms.summaries().await.0.into_iter().map(RoomReport::from).collect()),
            Command::Invite { new, room } => {
                if new {
                    let code = JoinCode::random();
                    self.save(code.clone(), DataFolder::save_code).await?;
                    *locked(&self.code) = code;
                    tracing::info!("admin: changed the join code");
                }
                let invite = skulk_net::Invite { room: room.unwrap_or_else(Name::main_room), ..self.invite() };
                Answer::Invite { invite: invite.to_string(), local: locked(&self.advertised).is_none() }
            }
            Command::Say { text, room } => {
                let line = text.join(" ").parse::<ChatLine>().map_err(|why| why.to_string())?;
                for door in self.doors(room.as_ref())? {
                    let line = line.clone();
                    door.run(move |room, _| room.announce(line.as_str()));
                }
                Answer::Done(format!("said: {line}"))
            }
            Command::Kick { player, room } => {
                let (door, Person { member, .. }) = self.find(&player, room.as_ref()).await?;
                door.run(move |room, now| room.expel(now, member.id, Refusal::Kicked));
                Answer::Done(format!("kicked {}", member.name))
            }
            Command::Ban { player, room, address } => self.ban(&player, room.as_ref(), address).await?,
            Command::Unban { player } => {
                let mut bans = locked(&self.bans).clone();
                bans.lift(&player)?;
                self.set_bans(bans).await?;
                Answer::Done(format!("unbanned {player}"))
            }
            Command::Bans => Answer::Bans(locked(&self.bans).list.clone()),
            Command::Level { level, room, now } => self.set_level(level, room.as_ref(), now).await?,
            Command::Stop => Answer::Done("stopping".to_owned()),
        })
    }

    fn doors(&self, room: Option<&Name>) -> Result<Vec<Door>, String> {
        let Some(name) = room else { return Ok(self.rooms.all()) };
        self.rooms.get(name).map(|door| vec![door]).ok_or_else(|| format!("there is no room called `{name}`"))
    }

    async fn people(&self, room: Option<&Name>) -> Result<Vec<(Door, Person)>, String> {
        let asked: Vec<_> =
            self.doors(room)?.into_iter().map(|door| (door.ask(|room| room.summary().people), door)).collect();
        let mut people = Vec::new();
        for (answer, door) in asked {
            people.extend(answer.await.into_iter().flatten().map(|person| (door.clone(), person)));
        }
        Ok(people)
    }

    /// Anyone can take a key's digits for a name, but no name is that long.
    async fn find(&self, wanted: &str, room: Option<&Name>) -> Result<(Door, Person), String> {
        let mut people = self.people(room).await?;
        people.retain(|(_, person)| person.member.name.as_str() == wanted || wanted.parse() == Ok(person.player.id));
        people.dedup_by_key(|(_, person)| person.player.id);
        match <[_; 1]>::try_from(people) {
            Ok([found]) => Ok(found),
            Err(none) if none.is_empty() => {
                Err(format!("nobody here is called `{wanted}`; `admin rooms` lists who is"))
            }
            Err(several) => Err(format!("{} players are called `{wanted}`: give --room, or a key", several.len())),
        }
    }

    async fn ban(self: &Arc<Self>, wanted: &str, room: Option<&Name>, by_address: bool) -> Result<Answer, String> {
        // An address comes before a name, or a player called 192.0.2.1 could shield it.
        let ban = match (wanted.parse::<IpAddr>(), self.find(wanted, room).await, wanted.parse()) {
            (Ok(address), ..) => Ban { name: None, key: None, address: Some(address.to_canonical()) },
            (_, Ok((_, Person { address: None, .. })), _) if by_address => {
                return Err(format!("`{wanted}` is not connected, so their address is not known"));
            }
            (_, Ok((_, Person { member, player, address })), _) => {
                Ban { name: Some(member.name), key: Some(player.id), address: address.filter(|_| by_address) }
            }
            (_, Err(_), Ok(key)) => Ban { name: None, key: Some(key), address: None },
            (_, Err(why), _) => return Err(why),
        };
        let mut bans = locked(&self.bans).clone();
        bans.list.retain(|old| *old != ban);
        bans.list.push(ban.clone());
        self.set_bans(bans).await?;
        for (door, Person { member, player, address }) in self.people(None).await? {
            if ban.covers(player.id, address) {
                door.run(move |room, now| room.expel(now, member.id, Refusal::Banned));
            }
        }
        Ok(Answer::Done(format!("banned {ban}")))
    }

    async fn set_bans(self: &Arc<Self>, bans: Bans) -> Result<(), String> {
        self.save(bans.clone(), DataFolder::save_bans).await?;
        *locked(&self.bans) = bans;
        Ok(())
    }

    async fn set_level(self: &Arc<Self>, level: String, room: Option<&Name>, now: bool) -> Result<Answer, String> {
        let (doors, name) = (self.doors(room)?, level.clone());
        match self.off_thread(move |host| host.catalogue.load(&name).ok_or_else(|| host.catalogue.names())).await {
            Ok(Ok(_)) => {}
            Ok(Err(error)) => {
                return Err(format!("`{level}` cannot be played: {}; `level check` says more", error.cause()));
            }
            Err(names) => {
                return Err(format!("there is no level `{level}`; there are {} and random:SEED", names.join(", ")));
            }
        }
        if room.is_none() {
            locked(&self.charter).level.clone_from(&level);
        }
        for door in doors {
            let level = level.clone();
            door.run(move |room, _| {
                room.set_level(level);
                if now {
                    room.start();
                }
            });
        }
        Ok(Answer::Done(format!("the {} is {}", if now { "level" } else { "next level" }, printable(&level))))
    }

    /// A change is on the disk before it takes effect.
    async fn save<T: Send + 'static>(
        self: &Arc<Self>,
        value: T,
        write: fn(&DataFolder, &T) -> Result<(), DataError>,
    ) -> Result<(), String> {
        let saved = self.off_thread(move |host| host.folder.as_ref().map_or(Ok(()), |folder| write(folder, &value)));
        saved.await.map_err(|error| error.to_string())
    }
}
