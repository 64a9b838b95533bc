use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use throng::{
    Angle, ArenaSize, Decision, Descriptor, Entity, EntityId, EntityKind, Game, PlayerId, Random, STOCK_LATTICE, Sight,
    Tick, World,
};
use throng_games::Melee;
use throng_sync::{DRIFT_LIMIT, Frame, MAX_FRAME_BYTES, State, view};

use crate::support::seeded;
use crate::support::table::{Table, Weather};

/// Does everything to its entities that a game could, until a set tick. Each action scores 1.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Chaos {
    things: Vec<EntityId>,
}

#[derive(Deserialize)]
struct ChaosSettings {
    until: Tick,
    things: u32,
    side: f32,
    changes_per_tick: u32,
    data: bool,
}

impl Game for Chaos {
    const NAME: &'static str = "chaos";
    const DEFAULTS: &'static str =
        "until = 0\ndata = true\nthings = 300\nside = 5000\nchanges_per_tick = 12\nroom = { capacity = 50, bots = 0 }";
    type Settings = ChaosSettings;

    fn describe(settings: &ChaosSettings) -> Descriptor {
        let kinds = vec![EntityKind::new("thing", 10.0); 20];
        Descriptor { kinds, actions: vec!["score"], arena: ArenaSize::fixed(settings.side), ..Descriptor::default() }
    }

    fn new(world: &mut World, settings: &ChaosSettings) -> Self {
        Self { things: (0..settings.things).map(|_| spawn(world, None)).collect() }
    }

    fn join(&mut self, world: &mut World, _: &ChaosSettings, id: PlayerId) {
        let avatar = Some(spawn(world, Some(id)));
        let player = world.player_mut(id).unwrap();
        (player.avatar, player.speed) = (avatar, 400.0);
    }

    fn leave(&mut self, _: &mut World, _: &ChaosSettings, _: PlayerId) {}

    fn tick(&mut self, world: &mut World, settings: &ChaosSettings) {
        let mut random = Random::new(world.random().below(u32::MAX).into());
        let active = world.now() < settings.until;
        for id in world.players().map(|(id, _)| id).collect::<Vec<_>>() {
            let (place, player) = (random.point_in(world.arena()), world.player_mut(id).unwrap());
            player.score += player.actions.len() as u32;
            if active && random.chance(0.02) {
                player.view_scale = random.between(0.5, 1.6);
                let avatar = player.avatar.filter(|_| random.chance(0.5));
                avatar.inspect(|avatar| world.edit(*avatar, |entity| entity.position = place));
            }
        }
        for _ in 0..if active { settings.changes_per_tick } else { 0 } {
            let thing = &mut self.things[random.below(settings.things) as usize];
            let place = random.point_in(world.arena());
            if random.chance(0.2) {
                world.remove(*thing);
                *thing = spawn(world, None);
            }
            world.edit(*thing, |entity| match random.below(10) {
                8 => entity.aim = random.angle(),
                9 if settings.data => {
                    entity.data = random
                        .chance(0.7)
                        .then(|| vec![random.below(256) as u8; random.below(901) as usize >> random.below(8)].into())
                }
                0 => entity.position = place,
                1 => entity.radius = if random.chance(0.1) { random.between(100.0, 700.0) } else { 10.0 },
                2 => entity.values[random.below(4) as usize] = random.below(u32::MAX) >> random.below(32),
                3 => entity.shove = random.angle().unit() * 500.0,
                4 => entity.speed = 0.0,
                5 => entity.kind = random.below(20) as u8,
                _ => {
                    (entity.heading, entity.speed) =
                        (Angle::from_byte(random.below(256) as u8), 2.0 * random.below(300) as f32)
                }
            });
        }
    }

    fn bot(_: &Sight, _: &ChaosSettings, _: &mut Random) -> Decision {
        Decision::default()
    }
}

fn spawn(world: &mut World, owner: Option<PlayerId>) -> EntityId {
    let arena = world.arena();
    let place: [f32; 2] = world.random().point_in(arena).into();
    // Most are fit to travel as stock.
    let (kind, lattice) = if world.random().chance(0.7) { (19, STOCK_LATTICE) } else { (0, 0.1) };
    world.spawn(Entity {
        owner,
        ..Entity::new(kind, place.map(|along| (along / lattice).round() * lattice).into(), 10.0)
    })
}

/// The replica holds all that is in the view, as it is, and nothing that is far away, or gone and could be seen.
fn check_view(table: &Table, client: usize) -> Result<(), TestCaseError> {
    let (world, replica) = (table.room.world(), &table.clients.0[client].replica);
    let player = world.player(table.player(client)).unwrap();
    let view = view(player.camera, 16.0 / 9.0, player.view_scale);
    for (id, truth) in world.entities().filter(|(_, entity)| entity.bounds().overlaps(view)) {
        let Some(copy) = replica.entity_at(id.index(), world.now().into()) else {
            return Err(TestCaseError::fail(format!("{truth:?} is missing")));
        };
        prop_assert!(copy.position.is_within(DRIFT_LIMIT + 0.5, truth.position), "{copy:?} is not {truth:?}");
        prop_assert_eq!((copy.kind, State::of(&copy)), (truth.kind, State::of(truth)));
        let name = replica.entities[&id.index()].label.as_ref().map(|label| &label.name);
        prop_assert_eq!(name, truth.owner.map(|owner| &world.player(owner).unwrap().name));
    }
    for (id, seen) in &replica.entities {
        let near = match world.entity_at(*id) {
            Some((_, truth)) if truth.bounds().overlaps(view.grown(420.0)) => true,
            // Stock that the window has left behind waits for a cut, and hears of nothing meanwhile.
            _ => {
                let bounds = seen.entity.bounds();
                seen.stocked && !bounds.overlaps(view.grown(40.0)) && bounds.overlaps(view.grown(420.0))
            }
        };
        prop_assert!(near, "{seen:?} lingers");
    }
    prop_assert_eq!((replica.own.avatar, replica.own.score), (player.avatar.map(|id| id.index()), player.score));
    prop_assert_eq!(replica.arena, world.arena());
    Ok(())
}

fn weather() -> impl Strategy<Value = Weather> {
    (0.0..0.5f32, 0.0..0.97f32, 0.0..0.5f32, 0..12u32).prop_map(|(loss, burst, duplication, jitter)| Weather {
        loss,
        burst,
        duplication,
        jitter,
    })
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_replica_converges_under_loss_reordering_and_duplication(seed: u64, weather in weather(), stormy in 1..400u32) {
        let (mut table, mut random) = (Table::new::<Chaos>(&format!("until = {stormy}"), seed), Random::new(seed));
        let clients = ["a", "b", "ç"].map(|name| table.join(name));
        let mut actions = [0; 3];
        table.weather = weather;
        for _ in 0..stormy {
            let client = clients[random.below(3) as usize];
            table.steer(client, random.angle(), true);
            actions[client] += u32::from(random.chance(0.5) && table.act(client, Angle(0)));
            table.tick();
        }
        clients.iter().for_each(|client| table.steer(*client, Angle(0), false));
        table.weather = Weather::default();
        table.run(45);
        for client in clients {
            check_view(&table, client)?;
            prop_assert_eq!(table.client(client).replica.own.score, actions[client], "each action applies exactly once");
            prop_assert!(table.client(client).frames.iter().all(|frame| frame.len() <= MAX_FRAME_BYTES));
        }
    }

    #[test]
    fn on_a_perfect_link_every_frame_leaves_the_whole_view_right(seed: u64) {
        let (mut table, mut random) = (Table::new::<Melee>("room.bots = 60\narena.spacing = 400", seed), Random::new(seed));
        let client = table.join("a");
        for _ in 0..150 {
            if random.chance(0.1) {
                table.steer(client, random.angle(), true);
            }
            table.respawn(client);
            table.tick();
            if table.client(client).replica.tick == table.room.world().now() {
                check_view(&table, client)?;
            }
        }
    }

    #[test]
    fn no_bytes_make_the_frame_decoder_panic(at in 0..400usize, junk in prop::collection::vec(any::<u8>(), 0..12)) {
        let mut table = Table::new::<Melee>("", 1);
        let client = table.join("a");
        table.tick();
        let mut frame = table.client(client).frames[0].clone();
        prop_assert!(Frame::decode(&frame[..at.min(4)]).is_err());
        frame.splice(at..at + 4, junk);
        let _ = Frame::decode(&frame);
    }
}

#[test]
fn a_quiet_view_gets_only_heartbeats_and_a_turn_in_fighting_range_goes_out_at_once() {
    let mut table = Table::new::<Chaos>("things = 0\nside = 120", 1);
    let (watcher, mover) = (table.join("watcher"), table.join("mover"));
    table.run(31);
    let before = table.client(watcher).frames.len();
    table.run(60);
    assert_eq!(table.client(watcher).frames.len() - before, 10);

    for heading in 1..10 {
        table.steer(mover, Angle::from_byte(heading), false);
        table.tick();
        assert_eq!(table.clients.0[watcher].replica.tick, table.room.world().now());
    }
}

#[test]
fn a_turn_beyond_fighting_range_waits_for_100_ms_at_most() {
    let mut table = Table::new::<Chaos>("things = 0\nside = 540", 1);
    let (watcher, mover) = (table.join("watcher"), table.join("mover"));
    table.steer(watcher, Angle::from_byte(32), true);
    table.steer(mover, Angle::from_byte(160), true);
    table.run(90);
    table.steer(watcher, Angle::from_byte(32), false);
    table.run(10);
    let id = table.room.world().player(table.player(mover)).unwrap().avatar.unwrap().index();
    let waits = (1..10).map(|heading| {
        table.steer(mover, Angle::from_byte(heading), false);
        (0..10).position(|_| {
            table.tick();
            table.client(watcher).replica.entities[&id].entity.heading.to_byte() == heading
        })
    });
    assert_eq!(waits.map(Option::unwrap).max(), Some(3));
}

#[test]
fn a_pile_up_stays_within_the_budget_and_the_nearest_stay_right() {
    let mut table =
        Table::new::<Chaos>("things = 1500\ndata = false\nside = 1000\nuntil = 999\nchanges_per_tick = 200", 1);
    let client = table.join("a");
    table.run(150);
    let bytes: usize = table.client(client).frames.iter().map(Vec::len).sum();
    assert!((80_000..100_000).contains(&bytes), "{bytes} bytes in 5 s");
    let frames = table.client(client).frames.len();
    table.run(30);
    assert_eq!(table.client(client).frames.len() - frames, 30, "the budget is spread over every tick");

    while table.client(client).replica.tick != table.room.world().now() {
        table.tick();
    }
    assert_eq!(wrong_among_nearest_30(&table, client), 0);
}

fn wrong_among_nearest_30(table: &Table, client: usize) -> usize {
    let (world, me) = (table.room.world(), table.avatar(client).unwrap().position);
    let mut near: Vec<_> = world.entities().collect();
    near.sort_by_key(|(_, entity)| entity.position.distance(me) as u32);
    let copy = |id: &EntityId| table.clients.0[client].replica.entity_at(id.index(), world.now().into()).unwrap();
    near[..30].iter().filter(|(id, truth)| !copy(id).position.is_within(DRIFT_LIMIT + 0.5, truth.position)).count()
}

#[test]
fn in_a_crush_the_first_frame_after_a_burst_of_loss_sets_the_nearest_right() {
    let empty = "coins.per_player = 0\nshield.per_player = 0\nhorse.per_player = 0";
    let crush = "room.bots = 150\narena.min_side = 500\narena.max_side = 500\nstrike.damage = 0";
    let mut table = Table::new::<Melee>(&format!("{empty}\n{crush}"), 1);
    let client = table.join("a");
    table.run(200);
    // The first shows the server that the link loses frames.
    let wrong = [1, 3, 5, 8, 8].map(|burst| {
        table.run(20);
        table.weather.loss = 1.0;
        table.run(burst);
        table.weather.loss = 0.0;
        table.tick();
        wrong_among_nearest_30(&table, client)
    });
    assert_eq!(wrong[1..], [0; 4]);
}

#[test]
fn ids_too_large_for_two_bytes_arrive_too() {
    let mut table = Table::new::<Chaos>("things = 17000\nside = 32000\nuntil = 60\nchanges_per_tick = 300", 1);
    let client = table.join("a");
    table.run(75);
    assert!(table.client(client).replica.header.wide);
    check_view(&table, client).unwrap();
}

#[test]
fn a_thinned_room_sends_no_more_when_there_is_more_to_say() {
    let mut table = Table::new::<Chaos>("things = 2000\nside = 900\nuntil = 1000\nchanges_per_tick = 300", 1);
    let watcher = table.join("watcher");
    table.run(10);
    table.thinned = true;
    table.run(12);
    let before = table.client(watcher).frames.len();
    table.run(60);
    assert_eq!(table.client(watcher).frames.len() - before, 10);
}

#[test]
fn a_thinned_room_sends_five_frames_a_second_and_says_so() {
    let mut table = Table::new::<Chaos>("things = 0\nside = 120", 1);
    let (watcher, mover) = (table.join("watcher"), table.join("mover"));
    table.thinned = true;
    table.tick();
    let before = table.client(watcher).frames.len();
    for heading in 0..60 {
        table.steer(mover, Angle::from_byte(heading), true);
        table.tick();
    }
    assert_eq!(table.client(watcher).frames.len() - before, 10);
    assert!(table.client(watcher).replica.own.thinned);
    check_view(&table, watcher).unwrap();
}

#[test]
fn the_first_frame_after_an_outage_brings_the_whole_view() {
    let mut table = Table::new::<Chaos>(
        "until = 140
data = false
things = 150
changes_per_tick = 4",
        1,
    );
    let client = table.join("a");
    table.run(30);
    table.weather.loss = 1.0;
    table.run(150);
    table.weather.loss = 0.0;
    while table.client(client).replica.tick != table.room.world().now() {
        table.tick();
    }
    check_view(&table, client).unwrap();
}

#[test]
fn a_client_that_stops_answering_gets_few_frames_and_then_catches_up() {
    let mut table = Table::new::<Chaos>("until = 900", 1);
    let client = table.join("a");
    table.weather.loss = 1.0;
    table.run(900);
    assert!(table.client(client).frames.len() <= 64 + (900 - 40 * 3) / 6);
    table.weather.loss = 0.0;
    table.run(20);
    check_view(&table, client).unwrap();
}
