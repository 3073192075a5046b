//! Whether a client's picture of the world is the server's.

use std::fmt::Debug;

use skulk_session::Picture;
use skulk_shared::{Change, Metres, View};

/// NPCs' places are rounded on their way to a client.
const NPC_TOLERANCE: Metres = Metres::new(0.03);

/// Compares a picture with the server's view and all that it says is known. The error names the first difference.
pub fn check_agreement(picture: &Picture, view: &View, known: &[Change]) -> Result<(), String> {
    let seen = picture.to;
    same("the tick, status and smoke", (seen.tick, seen.status, &seen.smoke), (view.tick, view.status, &view.smoke))?;
    same("what is known", &picture.known.whole()[..], known)?;
    let thieves = |view: &View| Vec::from_iter(view.thieves.iter().map(|it| (it.id, it.motion, it.health, it.prompt)));
    same("the thieves", thieves(seen), thieves(view))?;
    let npcs = |view: &View| Vec::from_iter(view.npcs.iter().map(|npc| (npc.id, npc.state, npc.senses)));
    same("the NPCs", npcs(seen), npcs(view))?;
    match seen.npcs.iter().zip(&view.npcs).find(|(seen, truth)| !seen.at.within(NPC_TOLERANCE, truth.at)) {
        Some((seen, truth)) => Err(format!("{seen:?} is not at {truth:?}")),
        None => Ok(()),
    }
}

fn same<T: Debug + PartialEq>(what: &str, client: T, server: T) -> Result<(), String> {
    if client == server { Ok(()) } else { Err(format!("{what}: the client has {client:?}, and the server {server:?}")) }
}
