//! Rooms: stretches of floor bounded by solid tiles, doors and archways. A breach joins none.

use crate::{Area, FloorPlan, Grid, RoomId, Tile};

#[derive(Clone, Debug)]
pub struct Room {
    pub bounds: Area,
    pub tiles: Vec<Tile>,
}

#[derive(Clone, Debug)]
pub struct Rooms {
    ids: Grid<RoomId>,
    rooms: Vec<Room>,
}

const NO_ROOM: RoomId = RoomId(u32::MAX);

impl Rooms {
    pub fn of(plan: &FloorPlan) -> Self {
        let mut ids = plan.terrain.map(|_| NO_ROOM);
        let mut rooms = Vec::new();
        for (first, terrain) in plan.terrain.iter() {
            if !terrain.is_room() || ids[first] != NO_ROOM {
                continue;
            }
            let id = RoomId(rooms.len() as u32);
            let mut room = Room { bounds: Area::around(first, 0), tiles: vec![first] };
            ids[first] = id;
            let mut spread = 0;
            while let Some(&tile) = room.tiles.get(spread) {
                spread += 1;
                room.bounds = room.bounds.including(tile);
                for next in tile.neighbours() {
                    if plan.at(next).is_room() && ids[next] == NO_ROOM {
                        ids[next] = id;
                        room.tiles.push(next);
                    }
                }
            }
            rooms.push(room);
        }
        Self { ids, rooms }
    }

    #[inline]
    pub fn at(&self, tile: Tile) -> Option<RoomId> {
        self.ids.get(tile).copied().filter(|id| *id != NO_ROOM)
    }

    /// Indexed by [`RoomId`].
    pub fn all(&self) -> &[Room] {
        &self.rooms
    }
}

impl std::ops::Index<RoomId> for Rooms {
    type Output = Room;

    fn index(&self, id: RoomId) -> &Room {
        &self.rooms[id.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doors_archways_glass_and_corners_part_rooms() {
        let rooms = Rooms::of(&FloorPlan::sketch(&[".H+.:~=.#", "########."]));
        let ids: Vec<_> = (0..8).map(|x| rooms.at(Tile::new(x, 0)).map(|id| id.0)).collect();
        assert_eq!(ids, [Some(0), Some(0), None, Some(1), None, Some(2), None, Some(3)]);
        assert_eq!(rooms.at(Tile::new(8, 1)), Some(RoomId(4)));
    }
}
