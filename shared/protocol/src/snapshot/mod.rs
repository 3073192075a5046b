//! A view on the wire: the difference from one that the client has acknowledged, in one datagram.
//!
//! The server turns each view into a frame once for the whole team. In a frame, what moves is a straight line
//! through time, so an NPC that walks on is not mentioned at all. A datagram is the epoch and an input
//! [`Receipt`], which are the client's own, then the edits, which all clients with the same baseline share.

mod dead_reckoning;
mod fields;
mod receiver;
mod sender;
mod table;

pub use receiver::Receiver;
pub use sender::{Broadcast, Subscriber};
use skulk_shared::{Cloud, Missile, NpcView, Status, ThiefView, Tick, Ticks, VIEW_PERIOD, View, limits};

use self::table::Table;
use crate::Malformed;
use crate::bits::{Reader, Writer};
#[cfg(doc)]
use crate::inputs::Receipt;

/// The most bytes in a snapshot. It fits QUIC's smallest packet, of 1,200.
pub const MOST_BYTES: usize = 1100;
/// The most NPCs, missiles and clouds in a snapshot.
const MOST_ROWS: usize = 512;
/// How old a baseline may be.
const MEMORY: Ticks = Ticks::SECOND;
/// How much of a tick travels, when the other end has one near it.
pub(crate) const TICK_BITS: u32 = 10;

/// The number of views since the match began.
type NetworkTick = u32;

#[derive(Clone, Default)]
struct Frame {
    tick: Tick,
    status: Table<Status>,
    thieves: Table<ThiefView>,
    npcs: Table<NpcView>,
    missiles: Table<Missile>,
    smoke: Table<Cloud>,
}

impl Frame {
    fn network_tick(&self) -> NetworkTick {
        network_tick_of(self.tick)
    }

    fn next(&self, view: &View) -> Self {
        let View { tick, status, thieves, npcs, missiles, smoke } = view;
        let network_tick = network_tick_of(*tick);
        Self {
            tick: *tick,
            status: self.status.next(network_tick, &[*status]),
            thieves: self.thieves.next(network_tick, thieves),
            npcs: self.npcs.next(network_tick, npcs),
            missiles: self.missiles.next(network_tick, missiles),
            smoke: self.smoke.next(network_tick, smoke),
        }
    }

    fn view(&self) -> View {
        let network_tick = self.network_tick();
        View {
            tick: self.tick,
            status: self.status.restore(network_tick).pop().unwrap_or_default(),
            thieves: self.thieves.restore(network_tick),
            npcs: self.npcs.restore(network_tick),
            missiles: self.missiles.restore(network_tick),
            smoke: self.smoke.restore(network_tick),
        }
    }

    fn encode(&self, baseline: Option<&Self>) -> Vec<u8> {
        let mut to = Writer::new();
        let nothing = Self::default();
        to.flag(baseline.is_some());
        match baseline {
            Some(baseline) => {
                to.bits(TICK_BITS, baseline.tick.0);
                to.number(3, (self.tick - baseline.tick).0);
            }
            None => to.number(3, self.tick.0),
        }
        let old = baseline.unwrap_or(&nothing);
        let (network_tick, then) = (self.network_tick(), old.network_tick());
        self.status.write(network_tick, &old.status, then, &mut to);
        self.thieves.write(network_tick, &old.thieves, then, &mut to);
        self.npcs.write(network_tick, &old.npcs, then, &mut to);
        self.missiles.write(network_tick, &old.missiles, then, &mut to);
        self.smoke.write(network_tick, &old.smoke, then, &mut to);
        to.finish()
    }

    fn decode<'a>(bytes: &[u8], held: impl IntoIterator<Item = &'a Self>) -> Result<Self, Malformed> {
        let from = &mut Reader::new(bytes);
        let nothing = Self::default();
        let old = if from.flag()? {
            let low = from.bits(TICK_BITS)?;
            held.into_iter().find(|frame| frame.is_at(low)).ok_or(Malformed)?
        } else {
            &nothing
        };
        let tick =
            Some(old.tick + Ticks(from.number(3)?)).filter(|tick| tick.elapsed() <= limits::MATCH).ok_or(Malformed)?;
        let network_tick = network_tick_of(tick);
        Ok(Self {
            tick,
            status: Table::read(network_tick, &old.status, from)?,
            thieves: Table::read(network_tick, &old.thieves, from)?,
            npcs: Table::read(network_tick, &old.npcs, from)?,
            missiles: Table::read(network_tick, &old.missiles, from)?,
            smoke: Table::read(network_tick, &old.smoke, from)?,
        })
    }

    fn is_at(&self, low_bits: u32) -> bool {
        self.tick.0 % (1 << TICK_BITS) == low_bits
    }
}

/// A match's last view may fall between two network ticks.
fn network_tick_of(tick: Tick) -> NetworkTick {
    tick.0.div_ceil(VIEW_PERIOD.0)
}
