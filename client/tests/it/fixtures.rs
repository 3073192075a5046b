//! Data folders, levels and servers for the tests. Every server listens on loopback alone.

use std::net::Ipv4Addr;

use skulk_host::Server;
use tempfile::TempDir;

/// Won by going east to the wall, and using what lies there.
const CORRIDOR: &str = r#"
name = "The corridor"
briefing = "Go east."
map = '''
########
#P...$X#
########
'''

[[hint]]
at = [1, 1]
text = "Press {use} to take the loot."
"#;

/// Lost by going east to the wall.
const AMBUSH: &str = r#"
map = '''
###########
#P....:...#
###########
'''

[[npc]]
kind = "sentry"
name = "Argus"
at = [8, 1]
route = [[8, 1]]
"#;

/// Room to walk about, and nobody to mind.
const HALL: &str = r#"
map = '''
######################
#P...................#
#P...................#
######################
'''
"#;

/// A data folder whose `levels/` holds `corridor`, `ambush` and `hall`.
pub fn data_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let levels = folder.path().join("levels");
    std::fs::create_dir(&levels).unwrap();
    for (name, text) in [("corridor", CORRIDOR), ("ambush", AMBUSH), ("hall", HALL)] {
        std::fs::write(levels.join(format!("{name}.toml")), text).unwrap();
    }
    folder
}

/// A private server whose rooms wait in their lobby.
pub fn server(level: &str) -> (Server, TempDir) {
    let data = data_folder();
    let listen = (Ipv4Addr::LOCALHOST, 0).into();
    let settings =
        skulk_host::Settings { listen, level: level.to_owned(), ..skulk_host::Settings::dedicated(data.path()) };
    (skulk_host::start(settings).unwrap(), data)
}
