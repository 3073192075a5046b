//! Carries out a host's commands.

use std::sync::Arc;

use skulk_protocol::{ChatLine, Name};
use skulk_shared::printable;

use super::{Answer, Command, RoomReport};
use crate::access::bans::Ban;
use crate::rooms::RoomHandle;
use crate::{Host, locked};

/// An error lists no more of the levels than this.
const MOST_LEVELS_SHOWN: usize = 40;

impl Host {
    pub async fn administer(self: &Arc<Self>, command: Command) -> Answer {
        let _turn = self.admin_turn.lock().await;
        let answer = self.obey(command).await.unwrap_or_else(|why| Answer::Refused(printable(&why)));
        if let Answer::Done(done) | Answer::Banned { done, .. } = &answer {
            tracing::info!(done, "admin");
        }
        answer
    }

    async fn obey(self: &Arc<Self>, command: Command) -> Result<Answer, String> {
        Ok(match command {
            Command::Rooms { room } => {
                // A room that is not there is an error, as it is for the other commands.
                self.rooms_meant(room.as_ref())?;
                let (mut rooms, _) = self.rooms.summaries().await;
                rooms.retain(|summary| room.as_ref().is_none_or(|wanted| wanted.key() == summary.lobby.room.key()));
                Answer::Rooms(rooms.into_iter().map(RoomReport::from).collect())
            }
            Command::Invite { new, room } => {
                if new {
                    self.change_code().await?;
                }
                let invite = skulk_protocol::Invite { room: room.unwrap_or_else(Name::main_room), ..self.invite() };
                Answer::Invite { invite: invite.to_string(), local: locked(&self.advertised).is_none() }
            }
            Command::Say { text, room } => {
                let line = text.join(" ").parse::<ChatLine>().map_err(|why| why.to_string())?;
                for handle in self.rooms_meant(room.as_ref())? {
                    let line = line.clone();
                    handle.run(move |room, _| room.announce(line.as_str()));
                }
                Answer::Done(format!("said: {line}"))
            }
            Command::Kick { player, room } => self.kick_player(&player, room.as_ref()).await?,
            Command::Ban { player, room, address, force } => {
                let ban = self.ban_of(&player, room.as_ref(), address).await?;
                self.impose(ban, force).await?
            }
            Command::Unban { player } => {
                let lifted = self.with_ban_file(move |file| file.lift(&player)).await;
                let lifted = Vec::from_iter(lifted.map_err(|error| error.to_string())?.iter().map(Ban::to_string));
                Answer::Done(format!("unbanned {}", lifted.join(", ")))
            }
            Command::Bans => {
                let bans = self.with_ban_file(|file| file.reload_if_there().map(|()| file.bans().to_vec())).await;
                Answer::Bans(bans.map_err(|error| error.to_string())?)
            }
            Command::Level { level, room, now } => self.set_level(level, room.as_ref(), now).await?,
            Command::Stop => Answer::Done("stopping".to_owned()),
        })
    }

    /// The room with that name, or with no name, every room.
    pub(super) fn rooms_meant(&self, room: Option<&Name>) -> Result<Vec<RoomHandle>, String> {
        let Some(name) = room else { return Ok(self.rooms.all()) };
        self.rooms.get(name).map(|handle| vec![handle]).ok_or_else(|| format!("there is no room called `{name}`"))
    }

    async fn set_level(self: &Arc<Self>, typed: String, room: Option<&Name>, now: bool) -> Result<Answer, String> {
        let level = self.off_thread(move |host| host.check_level(&typed)).await?;
        if room.is_none() {
            locked(&self.config).level.clone_from(&level);
        }
        for handle in self.rooms_meant(room)? {
            let level = level.clone();
            handle.run(move |room, _| {
                room.set_level(level);
                if now {
                    room.start();
                }
            });
        }
        Ok(Answer::Done(format!("the {} is {}", if now { "level" } else { "next level" }, printable(&level))))
    }

    /// Gives the level's own name, if it can be played. It blocks.
    fn check_level(&self, typed: &str) -> Result<String, String> {
        let Some(level) = self.catalogue.find(typed) else {
            if typed.to_lowercase().ends_with(".ldtk") {
                return Err("Skulk does not read LDtk's files: put the project's TMX export in levels/".to_owned());
            }
            let names = self.catalogue.names();
            let shown = names[..names.len().min(MOST_LEVELS_SHOWN)].join(", ");
            let more = if names.len() > MOST_LEVELS_SHOWN { ", more in levels/" } else { "" };
            return Err(format!("there is no level `{typed}`; there are {shown}{more}, random and random:SEED"));
        };
        match self.catalogue.playable(&level) {
            Ok(_) => Ok(level),
            Err(error) => Err(format!("`{level}` cannot be played: {error}; `level check` says more")),
        }
    }

    /// The new code is on the disk before it takes effect.
    async fn change_code(self: &Arc<Self>) -> Result<(), String> {
        let saved = self.off_thread(|host| host.folder.make_code());
        let code = saved.await.map_err(|error| error.to_string())?;
        *locked(&self.code) = code;
        tracing::info!(done = "changed the join code", "admin");
        Ok(())
    }
}
