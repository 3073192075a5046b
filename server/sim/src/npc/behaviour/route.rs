//! The routes that NPCs draw for themselves: convex polygons of 3, 4 or 5 sides.

use skulk_shared::{Area, BODY_RADIUS, Metres, Point, Rng, RoomId, Rooms, Tile};

/// In a hall, a route keeps to about this many tiles each way.
const REACH: i32 = 8;
/// From the edge of a room to the edge of a route.
const MARGIN: Metres = Metres(BODY_RADIUS.0 + Metres::new(0.05).0);
const TRIES: usize = 12;

/// The corners of a route near `here`, all of them in the room, in the order to walk them.
pub fn draw(room: RoomId, here: Tile, rooms: &Rooms, rng: &mut Rng) -> Vec<Point> {
    let inside = |tile| rooms.at(tile) == Some(room);
    let here = if inside(here) { here } else { *rng.pick(&rooms[room].tiles).expect("a room has a tile") };
    let has_space = |corner: &Point| Area::near(*corner, BODY_RADIUS).tiles().all(inside);

    // In a room of odd shape, smaller and smaller rectangles are tried.
    let attempt = |number| {
        let reach = if number < TRIES / 2 { REACH } else { REACH / 3 };
        on_edges(rectangle(Area::around(here, reach).overlap(rooms[room].bounds), rng), rng)
    };
    let mut corners = (0..TRIES).map(attempt).find(|corners| corners.iter().all(has_space)).unwrap_or_else(|| {
        let beside = here.neighbours().into_iter().find(|tile| inside(*tile)).unwrap_or(here);
        on_edges(rectangle(Area::around(here, 0).including(beside), rng), rng)
    });

    if rng.below(2) == 0 {
        corners.reverse();
    }
    let nearest = (0..corners.len()).min_by_key(|corner| corners[*corner].distance_squared(here.centre()));
    corners.rotate_left(nearest.unwrap_or(0));
    corners
}

/// The top left and bottom right of a rectangle that spans at least half of the area each way.
fn rectangle(area: Area, rng: &mut Rng) -> [Point; 2] {
    let margin = Point::new(MARGIN, MARGIN);
    let (low, high) = (area.min.corner() + margin, (area.max + Tile::new(1, 1)).corner() - margin);
    let mut inset = || Point::from([high.x - low.x, high.y - low.y].map(|side| Metres(rng.range(0..=side.0 / 4))));
    [low + inset(), high - inset()]
}

/// Points in order round a rectangle make a convex polygon. None is near a corner, so no three are in line.
fn on_edges([low, high]: [Point; 2], rng: &mut Rng) -> Vec<Point> {
    let corners = [low, Point::new(high.x, low.y), high, Point::new(low.x, high.y)];
    // One edge has no point, one or two, and the others have one each.
    let odd_edge = rng.below(4) as usize;
    let sides = rng.range(3..=5);
    let mut points = Vec::new();
    for edge in 0..4 {
        let percents: &[(i32, i32)] = match sides {
            3 if edge == odd_edge => &[],
            5 if edge == odd_edge => &[(10, 35), (65, 90)],
            _ => &[(15, 85)],
        };
        let from = corners[edge];
        let along = corners[(edge + 1) % 4] - corners[edge];
        points.extend(percents.iter().map(|&(least, most)| from + along.scaled(rng.range(least..=most).into(), 100)));
    }
    points
}
