//! The vectors that pin the TypeScript mirror of motion and of the two packet formats.

use serde_json::{Value, json};
use throng::{
    Action, Angle, ArenaSize, Controls, Descriptor, Entity, EntityId, EntityKind, Game, Motion, Movement, Random, Rect,
    Vec2, World, push_out, turn,
};
use throng_games::{Hexes, Melee, Snakes};
use throng_proto::internal::Entrant;
use throng_sync::{Frame, Input, Replica, view};

use crate::support::table::{Table, Weather, entrant};

fn motions(random: &mut Random) -> Vec<Value> {
    let arena = Rect::around(Vec2::ZERO, Vec2::new(600.0, 400.0));
    let case = |_| {
        let (heading, speed) = (random.below(256) as u8, 2.0 * random.below(250) as f32);
        let (from, radius, ticks) = (random.point_in(arena), random.below(90) as f32, random.between(0.0, 60.0));
        let to = Motion { position: from, heading: Angle::from_byte(heading), speed }.after(ticks, radius, arena);
        json!({ "from": from, "heading": heading, "speed": speed, "radius": radius, "ticks": ticks, "arena": arena.max, "to": to })
    };
    (0..24).map(case).collect()
}

fn turns(random: &mut Random) -> Vec<Value> {
    let chosen = [(0, 128, 7), (0, 128, 0), (250, 5, 3), (3, 240, 0), (3, 239, 0)];
    let cases = chosen
        .into_iter()
        .chain((0..12).map(|_| (random.below(256) as u8, random.below(256) as u8, random.below(20) as u8)));
    let case = |(heading, held, rate)| {
        [Movement::Steered, Movement::EightWay].map(|movement| {
            let to = turn(Angle::from_byte(heading), Angle::from_byte(held), rate, movement).to_byte();
            json!({ "heading": heading, "held": held, "rate": rate, "eightWay": movement == Movement::EightWay, "to": to })
        })
    };
    cases.flat_map(case).collect()
}

fn obstacles(random: &mut Random) -> Vec<Value> {
    let obstacle = Entity::new(0, Vec2::new(10.0, -20.0), 50.0);
    let places =
        [obstacle.position].into_iter().chain((0..15).map(|_| random.point_in(Rect::square(obstacle.position, 80.0))));
    let case = |from: Vec2| {
        [true, false].map(|square| {
            let described = json!({ "at": obstacle.position, "radius": obstacle.radius, "square": square });
            json!({ "from": from, "radius": 20, "obstacle": described, "to": push_out(from, 20.0, &obstacle, square) })
        })
    };
    places.flat_map(case).collect()
}

/// Bodies that overlap, and where some ticks of moving and jostling leave them.
fn crushes(random: &mut Random) -> Vec<Value> {
    let case = |bounce: f32| {
        let kinds = vec![EntityKind { bounce: Some(bounce), ..EntityKind::new("body", 24.0) }];
        let mut world =
            World::new(1, Descriptor { kinds, arena: ArenaSize::fixed(200.0), ..Descriptor::default() }.into());
        let body = |_| Entity {
            heading: random.angle().coarse(),
            speed: 2.0 * random.below(150) as f32,
            ..Entity::new(0, random.point_in(Rect::square(Vec2::ZERO, 60.0)), 20.0 + random.below(20) as f32)
        };
        let bodies: Vec<Entity> = (0..7).map(body).collect();
        let ids: Vec<_> = bodies.iter().map(|body| world.spawn(body.clone())).collect();
        for _ in 0..4 {
            world.step(|world| {
                for (at, id) in ids.iter().enumerate() {
                    ids[at + 1..].iter().for_each(|other| world.jostle(*id, *other));
                }
            });
        }
        let describe = |(body, id): (&Entity, &EntityId)| json!({ "from": body.position, "radius": body.radius, "heading": body.heading.to_byte(), "speed": body.speed, "to": world.entity(*id).unwrap().position });
        json!({ "bounce": bounce, "ticks": 4, "arena": world.arena().max, "bodies": Vec::from_iter(bodies.iter().zip(&ids).map(describe)) })
    };
    [0.0, 240.0].map(case).into()
}

fn views() -> Vec<Value> {
    let case = |(aspect, percent): (f32, f32)| json!({ "aspect": aspect, "viewPercent": percent, "size": view(Vec2::ZERO, aspect, percent / 100.0).max * 2.0 });
    [(16.0 / 9.0, 100.0), (0.46, 100.0), (1.0, 150.0), (0.1, 100.0), (9.0, 120.0)].map(case).into()
}

fn inputs(random: &mut Random) -> Vec<Value> {
    let case = |actions| {
        let (heading, seen) = (random.below(256) as u8, random.below(65_536));
        let input = Input {
            ack: random.angle().0,
            missing: random.below(u32::MAX) >> random.below(32),
            number: random.angle().0,
            controls: Controls {
                heading: Angle::from_byte(heading),
                moving: random.chance(0.5),
                aim: random.angle(),
                buttons: random.below(128) as u8,
                seen,
            },
            first_action: random.below(256) as u8,
            actions: (0..actions)
                .map(|_| Action { kind: random.below(4) as u8, aim: random.angle(), seen, lead: random.below(9) as u8 })
                .collect(),
        };
        let Controls { moving, aim, buttons, .. } = input.controls;
        json!({
            "ack": input.ack, "missing": input.missing, "number": input.number, "seen": seen, "heading": heading,
            "moving": moving, "buttons": buttons, "aim": aim, "firstAction": input.first_action,
            "actions": input.actions, "hex": hex::encode(input.encode()),
        })
    };
    [0, 0, 1, 2, 8].map(case).into()
}

fn entities(replica: &Replica) -> Vec<Value> {
    let mut ids: Vec<u32> = replica.entities.keys().copied().collect();
    ids.sort_unstable();
    let describe = |id| {
        let (entity, label) =
            (replica.entity_at(id, replica.tick.into()).unwrap(), replica.entities[&id].label.as_ref());
        json!({
            "id": id, "kind": entity.kind, "at": entity.position, "heading": entity.heading.to_byte(), "speed": entity.speed,
            "radius": entity.radius, "effects": entity.effects, "values": entity.values,
            "aim": entity.aim.to_byte(), "data": entity.data.as_ref().map(hex::encode),
            "trail": entity.trail.as_ref().map(|trail| json!({ "length": trail.length, "points": Vec::from_iter(trail.points()) })),
            "label": label.map(|label| json!({ "player": label.player, "bot": label.bot, "look": label.look, "team": label.team, "party": label.party, "outfit": label.outfit, "name": label.name })),
        })
    };
    ids.into_iter().map(describe).collect()
}

/// A real connection's frames, some dropped, swapped and repeated, and what a replica makes of them.
fn session<G: Game>(settings: &str) -> Value {
    let mut table = Table::new::<G>(settings, 3);
    table.run(200);
    let entrant = Entrant { party: "friends".into(), ..entrant("Åsa ⚔️ 勇者") };
    let seat = table.room.reserve(vec![entrant], &mut table.clients).unwrap()[0];
    table.outfit_pass = "16777215,66051";
    let client = table.connect(seat, false);
    table.weather = Weather { loss: 0.1, ..Weather::default() };
    for turn in 0..6 {
        table.steer(client, Angle::from_byte(turn * 40), true);
        if !table.game.info.actions.is_empty() {
            table.act(client, Angle(0));
        }
        table.run(20);
    }
    let client = table.client(client);
    let mut frames = client.frames.clone();
    frames.swap(8, 9);
    frames.drain(20..23);
    frames.insert(15, frames[14].clone());
    let mut replica = Replica::new(&client.welcome);
    let describe = |bytes: &Vec<u8>| {
        let (applied, Frame { header, .. }) = (replica.apply(bytes).unwrap(), Frame::decode(bytes).unwrap());
        json!({
            "hex": hex::encode(bytes), "applied": applied, "number": header.number, "input": header.input,
            "inputAge": header.input_age, "action": header.action, "tickAfter": replica.tick, "missingAfter": replica.missing,
        })
    };
    let frames: Vec<Value> = frames.iter().map(describe).collect();
    let kind_radii: Vec<f32> =
        client.welcome.game.iter().flat_map(|game| &game.kinds).map(|kind| kind.radius).collect();
    json!({
        "tick": client.welcome.tick, "coordinateStep": client.welcome.coordinate_step, "stockKind": client.welcome.stock_kind, "kindRadii": kind_radii, "frames": frames,
        "avatar": replica.own.avatar, "score": replica.own.score, "arena": replica.arena.max, "entities": entities(&replica),
    })
}

#[test]
fn the_web_client_has_current_vectors() {
    let random = &mut Random::new(1);
    let vectors = json!({
        "motions": motions(random), "views": views(), "inputs": inputs(random), "turns": turns(random), "obstacles": obstacles(random),
        "crushes": crushes(random),
        "session": session::<Melee>("room.bots = 7
arena.min_side = 2400
coins.per_player = 2"),
        "trailSession": session::<Snakes>("room.bots = 4
food.per_player = 1
snake.length = 400"),
        "dataSession": session::<Hexes>("room.bots = 4"),
    });
    crate::support::keep_vectors("vectors.json", &vectors);
}
