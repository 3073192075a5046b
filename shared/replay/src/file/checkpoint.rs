//! Checkpoints: the whole state of a match, stored now and then so that nobody must play it from the start.
//!
//! A checkpoint only repeats what the inputs give. So a file is whole without any, and a damaged one is passed over.

use std::collections::BTreeMap;

use skulk_shared::{ThiefId, Tick};
use xxhash_rust::xxh3::xxh3_64;

use super::chunk::Bookmark;
use crate::coding::zip::{Effort, unzip, zip};
use crate::schema::{Bytes, Parser, Serializer};

/// What a checkpoint holds. The bytes are the sim's own, and mean something only under the rules that wrote them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedGame {
    pub sim: Vec<u8>,
    /// The team's fog.
    pub team: Vec<u8>,
    /// The fog that the picture is recorded through.
    pub world: Vec<u8>,
    /// The thieves on the map, and their players' names.
    pub crew: BTreeMap<ThiefId, String>,
}

impl SavedGame {
    pub(crate) fn pack(&self) -> Vec<u8> {
        let Self { sim, team, world, crew } = self;
        seal(&Serializer::document(&[
            ("sim", &Bytes(sim)),
            ("team", &Bytes(team)),
            ("world", &Bytes(world)),
            ("crew", &Vec::from_iter(crew)),
        ]))
    }
}

/// A checkpoint in a file, as [`crate::Reader::checkpoints`] finds it.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    /// The start of the key before it.
    pub(crate) key: Bookmark,
    pub(crate) payload: Vec<u8>,
}

impl Checkpoint {
    /// It holds the state after this tick.
    pub fn tick(&self) -> Tick {
        self.key.tick
    }

    /// Gives none if it is damaged.
    pub fn unpack(&self) -> Option<SavedGame> {
        let mut sim: Option<Bytes> = None;
        let mut team: Option<Bytes> = None;
        let mut world: Option<Bytes> = None;
        let mut crew: Option<Vec<(ThiefId, String)>> = None;
        Parser::new(&unseal(&self.payload)?).record(&mut [
            ("sim", &mut sim),
            ("team", &mut team),
            ("world", &mut world),
            ("crew", &mut crew),
        ])?;
        Some(SavedGame { sim: sim?.0, team: team?.0, world: world?.0, crew: crew?.into_iter().collect() })
    }
}

/// A checkpoint's payload is its zipped document, and a checksum of that.
pub(crate) fn seal(document: &[u8]) -> Vec<u8> {
    let mut payload = zip(document, Effort::Quick);
    payload.extend(checksum(&payload));
    payload
}

pub(crate) fn unseal(payload: &[u8]) -> Option<Vec<u8>> {
    let (zipped, stored) = payload.split_last_chunk()?;
    if checksum(zipped) == *stored { unzip(zipped) } else { None }
}

fn checksum(zipped: &[u8]) -> [u8; 4] {
    (xxh3_64(zipped) as u32).to_le_bytes()
}
