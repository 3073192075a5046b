//! The generator: guarded buildings in dark grounds, from a seed. Every floor tile can be walked to, so every level
//! can be won.

mod furnish;
mod layout;
mod measure;
mod openings;
mod staff;
mod unseeded;

use std::ops::RangeInclusive;
use std::sync::Arc;

use skulk_shared::{Fraction, Level, Rng, Seed, limits};

use self::layout::Site;
pub use self::unseeded::{RANDOM, Unseeded, fresh_seed};
use crate::{Error, glyphs};

const SIDES: RangeInclusive<i32> = 16..=limits::MAP_SIDE;
const TILES_FOR_EACH_NPC: usize = 128;
const NIGHT: Fraction = Fraction::new(0.05);

/// What to generate. The same recipe always gives the same level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub seed: Seed,
    pub width: i32,
    pub height: i32,
    /// With none, it follows the size.
    pub npcs: Option<usize>,
}

impl Recipe {
    /// 64 x 64, with 32 NPCs.
    pub const fn new(seed: Seed) -> Self {
        Self { seed, width: 64, height: 64, npcs: None }
    }

    /// From `random:SEED` or `random:SEED:WxH`; none for any other kind of name.
    pub(crate) fn parse(name: &str) -> Option<Result<Self, Error>> {
        if !is_generated(name) {
            return None;
        }
        let name = name.trim().to_lowercase();
        let read = || {
            let (_, rest) = name.split_once(':')?;
            let (seed, sides) = rest.split_once(':').unwrap_or((rest, "64x64"));
            let (width, height) = size(sides)?;
            Some(Self { width, height, ..Self::new(Seed(seed.parse().ok()?)) })
        };
        Some(read().ok_or_else(|| {
            let error = Error::new(format_args!("`{name}` is not random, random:WxH, random:SEED or random:SEED:WxH"));
            error.help("each is a whole number, as in random:7 or random:7:96x48")
        }))
    }
}

/// Whether this LEVEL is for the generator, well formed or not.
pub fn is_generated(name: &str) -> bool {
    name.trim().split(':').next().is_some_and(|word| word.eq_ignore_ascii_case(RANDOM))
}

/// From `WxH`.
fn size(text: &str) -> Option<(i32, i32)> {
    let (width, height) = text.split_once('x')?;
    Some((width.parse().ok()?, height.parse().ok()?))
}

pub fn generate(recipe: Recipe) -> Result<Level, Error> {
    let mut level = build(recipe)?;
    Arc::make_mut(&mut level.plan).name += &format!(" {}", recipe.seed);
    Ok(level)
}

/// The level, with no seed in its name.
fn build(recipe: Recipe) -> Result<Level, Error> {
    let Recipe { seed, width, height, npcs } = recipe;
    if !SIDES.contains(&width) || !SIDES.contains(&height) {
        let (least, most) = SIDES.into_inner();
        return Err(Error::new(format_args!(
            "a generated level cannot be {width} x {height}: the limits are {least} x {least} and {most} x {most}"
        )));
    }
    let npcs = npcs.unwrap_or((width * height) as usize / TILES_FOR_EACH_NPC);
    if npcs > limits::NPCS {
        return Err(Error::new(skulk_shared::Flaw::TooManyNpcs(npcs)));
    }

    let rng = |purpose| Rng::new(seed, purpose, 0);
    let mut site = Site::lay_out(width, height, &mut rng("layout"));
    openings::cut(&mut site, &mut rng("openings"));
    furnish::furnish(&mut site, &mut rng("furniture"));

    let mut level = glyphs::level(&site.glyphs);
    level.npcs = staff::hire(&site, npcs, &mut rng("staff"));
    let plan = Arc::make_mut(&mut level.plan);
    let house = rng("name").pick(&["Depot", "Embassy", "Archive", "Customs House", "Mint", "Asylum"]).copied();
    plan.name = house.unwrap_or_default().to_owned();
    plan.briefing = "Nobody has cased this place. The loot will be behind locked doors: find a key or pick them, and leave as you came.".to_owned();
    plan.tuning.ambient_light = NIGHT;
    level.check().map_err(Error::new)?;
    Ok(level)
}
