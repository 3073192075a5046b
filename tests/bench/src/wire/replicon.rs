//! The same views through `bevy_replicon`, with places to 1/64 m and angles to 8 bits, each changed only if it differs.

use std::collections::{HashMap, VecDeque};

use anyhow::{Result, anyhow, ensure};
use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};
use serde::{Deserialize, Serialize};
use skulk_shared::{Angle, Point, View};

use super::{ACK_LAG, CLIENTS, Cost};
use crate::figure::cpu_time;

#[derive(Component, PartialEq, Serialize, Deserialize)]
struct Place([u16; 2]);

#[derive(Component, PartialEq, Serialize, Deserialize)]
struct Facing(u8);

/// An NPC's state and meter, or a thief's gait and fatigue.
#[derive(Component, PartialEq, Serialize, Deserialize)]
struct Mood([u8; 2]);

fn actors(view: &View) -> impl Iterator<Item = (i32, (Place, Facing, Mood))> {
    let actor = |at: Point, facing: Angle, state: u8, share: u16| {
        (
            Place([at.x, at.y].map(|along| (along.0 >> 6) as u16)),
            Facing((facing.0 >> 8) as u8),
            Mood([state, (share >> 9) as u8]),
        )
    };
    let thieves = view.thieves.iter().map(move |thief| {
        let gait = thief.gait.map_or(0, |gait| gait as u8 + 1);
        (-1 - i32::from(thief.id.0), actor(thief.motion.at, thief.facing, gait, thief.motion.fatigue.0))
    });
    thieves.chain(
        view.npcs.iter().map(move |npc| (npc.id.0.into(), actor(npc.at, npc.facing, npc.state as u8, npc.meter.0))),
    )
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, RepliconPlugins.set(ServerPlugin::new(PostUpdate))));
    app.replicate::<Place>().replicate::<Facing>().replicate::<Mood>().finish();
    app
}

fn set<C: Component<Mutability = Mutable> + PartialEq>(world: &mut World, entity: Entity, value: C) {
    world.get_mut::<C>(entity).map(|mut old| old.set_if_neq(value));
}

pub fn send(views: &[View], runs: usize) -> Result<Cost> {
    let costs = (0..runs).map(|_| send_once(views)).collect::<Result<Vec<_>>>()?;
    costs.into_iter().min_by_key(|cost| cost.time).ok_or_else(|| anyhow!("there were no runs"))
}

fn send_once(views: &[View]) -> Result<Cost> {
    let mut server = app();
    let mut clients = [(); CLIENTS].map(|()| app());
    clients.iter_mut().for_each(|client| server.connect_client(client));
    let mut entities = HashMap::new();
    let mut acks = VecDeque::from(vec![Vec::new(); ACK_LAG]);
    let mut cost = Cost { bytes: 0, time: Default::default() };
    for view in views {
        let world = server.world_mut();
        for (id, (place, facing, mood)) in actors(view) {
            if let Some(&entity) = entities.get(&id) {
                set(world, entity, place);
                set(world, entity, facing);
                set(world, entity, mood);
            } else {
                entities.insert(id, world.spawn((Replicated, place, facing, mood)).id());
            }
        }
        cost.time += cpu_time(|| server.update());

        let mut messages = server.world_mut().resource_mut::<ServerMessages>();
        let sent = messages.drain_sent().collect::<Vec<_>>();
        let mut answers = Vec::new();
        for client in &mut clients {
            let id = **client.world().resource::<TestClientEntity>();
            for (_, channel, message) in sent.iter().filter(|(to, ..)| *to == id) {
                cost.bytes += message.len();
                client.world_mut().resource_mut::<ClientMessages>().insert_received(*channel, message.clone());
            }
            client.update();
            let mut messages = client.world_mut().resource_mut::<ClientMessages>();
            answers.extend(messages.drain_sent().map(|(channel, message)| (id, channel, message)));
        }
        acks.push_back(answers);
        for (id, channel, message) in acks.pop_front().into_iter().flatten() {
            messages.insert_received(id, channel, message);
        }
    }
    let world = clients[0].world_mut();
    ensure!(world.query::<&Place>().iter(world).count() == entities.len(), "bevy_replicon's client lacks some actors");
    Ok(cost)
}
