//! What each of a scenario's steps does.

use crate::expect;

#[test]
fn a_walk_finds_its_way_through_doors_and_locks_to_the_tile_s_centre() {
    let level = "
seconds = 12
map = '''
P.#...
..+.#L
###.#.
'''
do = [{ walk = [5, 2] }]
expect = [
    { event = 'used', deed = 'open' },
    { event = 'used', deed = 'pick' },
    { thief = 0, near = [5, 2], within = 0.06, after = 11 },
]";
    expect(0, level);
}

#[test]
fn steps_run_in_order_and_not_before_their_time() {
    let level = "
seconds = 8
map = 'P.........'
do = [{ time = 1, run = [5, 0] }, { ping = [9, 0] }, { thief = 1, sneak = [9, 0] }]
expect = [
    { event = 'pinged', thief = 0, at = [9, 0], after = 1.9, before = 2.1, count = 1 },
    { thief = 1, near = [9, 0], within = 0.1, before = 4.8, count = 0 },
    { thief = 1, near = [9, 0], within = 0.1, before = 5.2 },
]";
    expect(0, level);
}

#[test]
fn shots_wait_for_the_reload_and_use_for_its_deed() {
    let level = "
seconds = 8
map = 'P%.'
do = [{ shoot = [1, 0] }, { shoot = [1, 0] }, { shoot = [1, 0] }, { time = 1, use = [1, 0] }, { walk = [2, 0] }]
expect = [
    { event = 'tile_damaged', count = 3, before = 0.5 },
    { event = 'used', deed = 'sweep', count = 1 },
    { thief = 0, near = [2, 0], within = 0.1, after = 4 },
]";
    expect(0, level);
}

#[test]
fn a_walk_with_no_way_ends_at_the_wall() {
    let level = "
seconds = 5
map = 'P..#.'
do = [{ walk = [4, 0], fails = true }, { coin = [0, 0] }]
expect = [{ event = 'noise', sound = 'coin', at = [0, 0] }, { thief = 0, near = [2.65, 0.5], within = 0.05 }]";
    expect(0, level);
}
