use skulk_shared::{Map, Tile};

/// Brings a copy of a map up to date, and gives the tiles that changed.
pub fn follow(copy: &mut Map, original: &Map) -> Vec<Tile> {
    if copy.changed() == original.changed() {
        return Vec::new();
    }
    let mut tiles: Vec<Tile> = copy.changed().keys().chain(original.changed().keys()).copied().collect();
    tiles.retain(|&tile| {
        let differs = copy.state(tile) != original.state(tile);
        copy.set(tile, original.state(tile));
        differs
    });
    tiles
}
