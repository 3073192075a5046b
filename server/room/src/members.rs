//! Who is in a room, in the order that they came.

use std::net::IpAddr;

use skulk_protocol::{MemberId, Name, Player, Refusal, Role};
use skulk_shared::{ThiefId, limits};
use web_time::Instant;

use super::feed::Feed;
use super::seating::Seat;
use super::{Guest, Outbox, Outgoing, PeerId};
use crate::Kicks;

const SPECTATORS: usize = 16;
const BOT_NAMES: [&str; 8] = ["Magpie", "Ferret", "Moth", "Stoat", "Wren", "Marten", "Gecko", "Jackdaw"];

pub struct Member {
    pub id: MemberId,
    pub name: Name,
    pub role: Role,
    pub player: Option<Player>,
    pub thief: Option<ThiefId>,
    pub ready: bool,
    pub presence: Presence,
    /// The last epoch that was opened for them, on any connection.
    pub epoch: Option<u8>,
}

pub enum Presence {
    Here(Box<Link>),
    Away { since: Instant, on_purpose: bool },
    Bot,
}

pub struct Link {
    pub peer: PeerId,
    address: IpAddr,
    /// The client has this match's floor plan, and all that is known.
    pub has_world: bool,
    /// With none, a new epoch is due.
    pub feed: Option<Feed>,
}

impl Member {
    pub fn link(&mut self) -> Option<&mut Link> {
        match &mut self.presence {
            Presence::Here(link) => Some(link),
            _ => None,
        }
    }

    pub fn feed(&mut self) -> Option<&mut Feed> {
        self.link()?.feed.as_mut()
    }

    fn peer(&self) -> Option<PeerId> {
        if let Presence::Here(link) = &self.presence { Some(link.peer) } else { None }
    }

    pub fn address(&self) -> Option<IpAddr> {
        if let Presence::Here(link) = &self.presence { Some(link.address) } else { None }
    }

    fn away_since(&self) -> Option<Instant> {
        if let Presence::Away { since, .. } = self.presence { Some(since) } else { None }
    }

    fn is_playing(&self) -> bool {
        self.role == Role::Player && self.peer().is_some()
    }

    pub fn shown(&self) -> skulk_protocol::Member {
        let Self { id, role, thief, .. } = *self;
        let ready = self.ready || role == Role::Bot;
        let connected = self.away_since().is_none();
        skulk_protocol::Member { id, name: self.name.clone(), role, thief, ready, connected }
    }
}

#[derive(Default)]
pub struct Members {
    list: Vec<Member>,
    admitted: u32,
    /// Those whom a leader has kicked.
    pub kicks: Kicks,
    /// The room's newest epoch.
    epoch: u8,
    /// The address of the player who went last.
    last_departed: Option<IpAddr>,
}

impl Members {
    pub fn from_seats(now: Instant, seats: Vec<Seat>) -> Self {
        let mut members = Self::default();
        for Seat { name, player, thief } in seats {
            let away = Presence::Away { since: now, on_purpose: false };
            members.add(&name, player, thief, if player.is_some() { away } else { Presence::Bot });
        }
        members
    }

    pub fn seats(&self) -> Vec<Seat> {
        self.iter()
            .map(|member| Seat { name: member.name.clone(), player: member.player, thief: member.thief })
            .collect()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Member> {
        self.list.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.list.iter_mut()
    }

    pub fn links(&mut self) -> impl Iterator<Item = &mut Link> {
        self.iter_mut().filter_map(Member::link)
    }

    pub fn peers(&self) -> impl Iterator<Item = (MemberId, PeerId)> {
        self.iter().filter_map(|member| Some((member.id, member.peer()?)))
    }

    pub fn by_peer(&mut self, peer: PeerId) -> Option<&mut Member> {
        self.iter_mut().find(|member| member.peer() == Some(peer))
    }

    /// The player who has been here longest. There is one as long as any player is connected.
    pub fn leader(&self) -> Option<MemberId> {
        self.iter().find(|member| member.is_playing()).map(|member| member.id)
    }

    /// The leader's comes first.
    pub fn player_addresses(&self) -> impl Iterator<Item = IpAddr> {
        self.iter().filter(|member| member.is_playing()).filter_map(Member::address)
    }

    pub fn last_departed(&self) -> Option<IpAddr> {
        self.last_departed
    }

    /// The numbers count up through the room's life. When they wrap, those that a member still holds are passed over.
    pub fn next_epoch(&mut self) -> u8 {
        loop {
            self.epoch = self.epoch.wrapping_add(1);
            if self.iter().all(|member| member.epoch != Some(self.epoch)) {
                return self.epoch;
            }
        }
    }

    pub fn all_ready(&self) -> bool {
        self.leader().is_some() && self.iter().all(|member| member.ready || !member.is_playing())
    }

    pub fn unready(&mut self) {
        self.iter_mut().for_each(|member| member.ready = false);
    }

    /// Gives the guest their own seat back, or a new one.
    pub fn admit(&mut self, now: Instant, guest: Guest, outbox: &mut Outbox) -> Result<(), Refusal> {
        let Guest { peer, address, player, name, spectate } = guest;
        let here = Presence::Here(Link { peer, address, has_world: false, feed: None }.into());
        if let Some(place) = self.iter().position(|member| member.player == Some(player)) {
            let seat = &mut self.list[place];
            if let Some(old) = seat.peer() {
                outbox.send(old, Outgoing::Refusal(Refusal::Replaced));
            }
            if seat.thief.is_none() == spectate {
                seat.presence = here;
                return Ok(());
            }
            self.list.remove(place);
        } else if self.kicks.cover(now, player.id) {
            return Err(Refusal::Kicked);
        }
        if spectate && self.iter().filter(|member| member.role == Role::Spectator).count() == SPECTATORS {
            return Err(Refusal::GalleryFull);
        }
        let thief = (!spectate).then(|| self.free_thief().or_else(|| self.make_way()).ok_or(Refusal::RoomFull));
        self.add(&name, Some(player), thief.transpose()?, here);
        Ok(())
    }

    /// Gives whether the peer was a member's. A seat is held for someone who may come back, or whose thief is in play.
    pub fn depart(&mut self, now: Instant, peer: PeerId, on_purpose: bool, in_match: bool) -> bool {
        let Some(place) = self.iter().position(|member| member.peer() == Some(peer)) else { return false };
        if self.list[place].role == Role::Player {
            self.last_departed = self.list[place].address();
        }
        self.list[place].presence = Presence::Away { since: now, on_purpose };
        if on_purpose {
            let member = self.list.remove(place);
            self.list.extend((in_match && member.thief.is_some()).then_some(member));
        }
        true
    }

    pub fn remove(&mut self, id: MemberId) -> Option<Member> {
        self.list.extract_if(.., |member| member.id == id).next()
    }

    /// Frees the seats of those whose absence began too long ago, and gives whether there were any.
    pub fn dismiss(&mut self, too_long_ago: impl Fn(Instant) -> bool) -> bool {
        self.list.extract_if(.., |member| member.away_since().is_some_and(&too_long_ago)).count() > 0
    }

    pub fn longest_away(&self) -> Option<Instant> {
        self.iter().filter_map(Member::away_since).min()
    }

    pub fn restart_absences(&mut self, now: Instant) {
        for member in &mut self.list {
            if let Presence::Away { since, .. } = &mut member.presence {
                *since = now;
            }
        }
    }

    pub fn bots(&self) -> usize {
        self.iter().filter(|member| member.role == Role::Bot).count()
    }

    /// As near to that many as there are seats for.
    pub fn set_bots(&mut self, wanted: usize) {
        let mut kept = 0;
        self.list.retain(|member| {
            kept += usize::from(member.role == Role::Bot);
            member.role != Role::Bot || kept <= wanted
        });
        while self.bots() < wanted
            && let Some(thief) = self.free_thief()
        {
            let name = BOT_NAMES[self.bots() % BOT_NAMES.len()].parse().expect("a bot's name is a legal one");
            self.add(&name, None, Some(thief), Presence::Bot);
        }
    }

    fn add(&mut self, wanted: &Name, player: Option<Player>, thief: Option<ThiefId>, presence: Presence) {
        let taken: Vec<_> = self.iter().map(|member| member.name.key()).collect();
        let mut name = wanted.clone();
        for number in 2.. {
            if !taken.contains(&name.key()) {
                break;
            }
            name = wanted.numbered(number);
        }
        let role = match (player, thief) {
            (None, _) => Role::Bot,
            (Some(_), None) => Role::Spectator,
            (Some(_), Some(_)) => Role::Player,
        };
        self.list.push(Member {
            id: MemberId(self.admitted),
            name,
            role,
            player,
            thief,
            ready: false,
            presence,
            epoch: None,
        });
        self.admitted += 1;
    }

    fn free_thief(&self) -> Option<ThiefId> {
        (0..limits::THIEVES as u8).map(ThiefId).find(|thief| self.iter().all(|member| member.thief != Some(*thief)))
    }

    /// In a full room, a person takes the seat of someone who chose to leave, or else of a bot.
    fn make_way(&mut self) -> Option<ThiefId> {
        let quitter = self.iter().position(|member| matches!(member.presence, Presence::Away { on_purpose: true, .. }));
        let place = quitter.or_else(|| self.list.iter().rposition(|member| member.role == Role::Bot))?;
        self.list.remove(place).thief
    }
}
