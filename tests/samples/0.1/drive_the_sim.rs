use skulk_shared::{Angle, Event, Gait, Input, Order, Seed, ThiefId};
use skulk_sim::Sim;

const CORRIDOR: &str = "
map = '''
############
#P........s#
############
'''";

fn main() -> Result<(), skulk_levels::Error> {
    let level = skulk_levels::parse("corridor.toml", CORRIDOR)?;
    let mut sim = Sim::new(level.into(), Seed(7));
    let thief = ThiefId(0);
    sim.step(&[Order::Join { thief, name: "Ada".into() }]);

    // Run straight at the sentry, for five seconds at most.
    let input = Input { heading: Some(Angle::EAST), gait: Gait::Run, ..Input::default() };
    let mut events = Vec::new();
    for _ in 0..300 {
        events.extend_from_slice(sim.step(&[Order::Play { thief, input }]));
    }

    assert!(events.iter().any(|event| matches!(event, Event::Caught { .. })));
    println!("caught at tick {}, with the hash {}", sim.tick(), sim.hash());
    Ok(())
}
