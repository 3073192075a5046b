//! The image and the compose file, used and misused as a host would.

#![cfg(unix)]

mod set_up;
mod upsets;

use serde_json::Value;
use skulk_containers::{Bots, Image, Server};

const BOTS: u64 = 3;

/// The guards see the thieves, who have no bolts to break the glass with. So the match lasts as long as the test.
const AQUARIUM: &str = "
map = '''
################
#P......=......#
#.......=..g...#
#..%%...=......#
#.......=....g.#
################
'''
rules.bolts = 0
";

/// Gives the bots, and their room once the match is on.
fn start_match(image: &Image, server: &Server) -> (Bots, Value) {
    let invite = server.invite();
    server.choose_level("aquarium", AQUARIUM);
    let bots = Bots::join(image, &invite, BOTS);
    (bots, server.room_when("the bots play", |room| all_play(room) && tick(room) > 60))
}

fn all_play(room: &Value) -> bool {
    room["phase"] == "playing" && room["players"] == BOTS
}

fn tick(room: &Value) -> u64 {
    room["tick"].as_u64().unwrap()
}
