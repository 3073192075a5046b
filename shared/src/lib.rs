//! What Skulk's server and clients agree on. Nothing here does I/O, and no rule uses a float.
//!
//! - Space and time: [`Metres`], [`Point`], [`Angle`], [`Tick`], [`Grid`], and the one [`ray`] cast.
//! - A match before it starts: [`Level`], and the public part of it, [`FloorPlan`].
//! - A match as it runs: [`Order`]s go in; [`View`]s, [`Change`]s to what is [`Known`], and [`Event`]s come out.
//! - Rules that both ends run: [`Map`] (sight and light), [`Motion`] (movement) and [`paths`].

#![deny(clippy::float_arithmetic)]

mod decimal;
mod evasion;
mod event;
mod figures;
mod geometry;
mod ground;
mod hull;
mod ids;
mod input;
mod kind;
mod known;
mod level;
mod light;
pub mod limits;
mod map;
mod movement;
pub mod paths;
mod plan;
pub mod quantize;
mod rng;
mod rooms;
mod script;
mod senses;
mod smoke;
mod state;
mod terrain;
mod text;
mod tuning;
mod units;
mod view;

pub use evasion::Outwitted;
pub use event::{EndReason, Event, Outcome, Rank, Results, Sense, Sound};
pub use figures::FigureError;
pub use geometry::{Angle, Area, Grid, Point, Tile, ray};
pub use ground::{Ground, Layout};
pub use hull::{Hull, Part};
pub use ids::{ItemId, KindId, NpcId, RoomId, Seed, StateHash, ThiefId};
pub use input::{Buttons, Gait, Input, Order};
pub use kind::{Abilities, Kind, Species, Traits};
pub use known::{Change, Holder, Item, ItemKind, Known, Mind, Profile};
pub use level::{Flaw, Level, NpcSpawn};
pub use map::{Barrier, Map};
pub use movement::{BODY_RADIUS, HOUND_WHISKER, Motion, Posture, slide};
pub use plan::{FloorPlan, Goal, Hint};
pub use rng::Rng;
pub use rooms::{Room, Rooms};
pub use script::{Act, Step};
pub use senses::Earshot;
pub use smoke::Cloud;
pub use state::{State, Why};
pub use terrain::{Terrain, TileState};
pub use text::{is_control, log_value, printable, printable_json, printable_lines};
pub use tuning::Tuning;
pub use units::{Fraction, Hp, Metres, Speed, TICKS_PER_SECOND, Tick, Ticks};
pub use view::{Countdown, Interaction, Missile, MissileKind, NpcView, Prompt, Status, ThiefView, VIEW_PERIOD, View};
