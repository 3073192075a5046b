//! `[[npc]]`: an NPC with more to it than a glyph can say.

use std::collections::BTreeMap;

use skulk_shared::{Angle, Goal, Grid, KindId, Level, NpcId, NpcSpawn, Part, limits};

use super::drawing::Drawing;
use super::figures::name_in;
use super::value::Value;
use super::{LONGEST_NAME, route};
use crate::Error;

/// How a construct's cells are drawn.
pub(super) const PARTS: [(Part, char); 4] =
    [(Part::Solid, 'W'), (Part::Trim, 'w'), (Part::Empty, '.'), (Part::Empty, ' ')];

/// The ids of the NPCs that have names.
#[derive(Default)]
pub(super) struct Names {
    named: BTreeMap<String, Vec<NpcId>>,
    /// How many NPCs the match can have, if the file has its map.
    most: Option<usize>,
}

impl Names {
    /// By name or by id. An expectation that an NPC who is not there never does something could not fail.
    pub fn identify(&self, value: Value) -> Result<NpcId, Error> {
        if value.string().is_ok() {
            return self.find(value);
        }
        let id = NpcId(value.whole(0..=u16::MAX)?);
        if self.most.is_some_and(|most| id.index() >= most) {
            return Err(value.error(format_args!("there is no NPC {}", id.0)).help("ids start at 0"));
        }
        Ok(id)
    }

    pub fn find(&self, value: Value) -> Result<NpcId, Error> {
        let name = name_in(value)?;
        match self.named.get(&name).map(Vec::as_slice) {
            Some([id]) => Ok(*id),
            Some(_) => Err(value.error(format_args!("more than one NPC is called `{name}`"))),
            None => Err(value.error(format_args!("no NPC is called `{name}`")).suggest(&name, self.named.keys())),
        }
    }
}

/// Adds the NPCs after those of the map.
pub(super) fn add(tables: &[Value], level: &mut Level) -> Result<Names, Error> {
    let first = level.npcs.len();
    let mut names = Names::default();
    for table in tables {
        let npc = npc(*table, level)?;
        if let Some(name) = &npc.name {
            names.named.entry(name.to_lowercase()).or_default().push(NpcId(level.npcs.len() as u16));
        }
        level.npcs.push(npc);
    }
    for (table, npc) in tables.iter().zip(&mut level.npcs[first..]) {
        npc.partner = table.optional("partner", |partner| names.identify(partner))?;
    }
    // An inspector who is called in takes the next id.
    let most = level.npcs.len() + usize::from(matches!(level.plan.goal, Goal::Heist | Goal::Coverup));
    Ok(Names { most: Some(most), ..names })
}

fn npc(table: Value, level: &Level) -> Result<NpcSpawn, Error> {
    table.only(&["kind", "name", "at", "facing", "route", "partner", "body"])?;
    let map = level.plan.terrain.area();
    let kind = table.require("kind")?;
    let name = name_in(kind)?;
    let names = level.kinds.iter().map(|kind| &kind.name);
    let unknown = || kind.error(format_args!("unknown kind `{name}`")).suggest(&name, names.clone());
    Ok(NpcSpawn {
        kind: KindId(names.clone().position(|known| *known == name).ok_or_else(unknown)? as u16),
        at: table.require("at")?.tile(map)?,
        name: table.optional("name", |name| name.prose(LONGEST_NAME))?,
        facing: table.optional("facing", |facing| facing.number_in(-360.0..=360.0))?.map(Angle::new),
        route: table.optional("route", |points| route::read(points, map))?.unwrap_or_default(),
        partner: None,
        body: table.optional("body", body)?,
    })
}

fn body(value: Value) -> Result<Grid<Part>, Error> {
    let part = |glyph| PARTS.iter().find(|(_, its)| *its == glyph).map(|(part, _)| *part);
    let legend = "a body is of `W` (solid), `w` (trim) and `.` (empty)";
    Drawing::read(value, limits::HULL_SIDE)?.grid(Part::Empty, part, legend)
}
