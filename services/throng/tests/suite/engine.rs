use proptest::prelude::*;
use throng::{
    Angle, ArenaSize, Change, Controls, Descriptor, Effect, EffectKind, Entity, EntityId, Player, Random, Rect, Stat,
    Target, Timer, Vec2, World,
};

use crate::support::seeded;

const POWER: Stat = Stat(1);

fn empty_world(descriptor: Descriptor) -> World {
    World::new(0, Descriptor { arena: ArenaSize::fixed(2000.0), ..descriptor }.into())
}

fn world_with_entity() -> (World, EntityId) {
    let mut world = empty_world(Descriptor::default());
    let id = world.spawn(Entity::new(0, Vec2::ZERO, 10.0));
    (world, id)
}

fn run(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| world.step(|_| {}));
}

fn power_with(changes: &[(i8, Change)]) -> f32 {
    let (mut world, id) = world_with_entity();
    for &(priority, change) in changes {
        world.add_effect(Target::Entity(id), Effect { kind: 0, stat: POWER, change, priority }, 10);
    }
    assert_eq!(world.stat(id, Stat::SPEED, 7.0), 7.0, "other stats are left alone");
    world.stat(id, POWER, 100.0)
}

#[test]
fn effects_stack_by_priority() {
    use Change::{Flat, Percent};
    assert_eq!(power_with(&[(2, Flat(5.0)), (1, Percent(30.0)), (0, Flat(10.0))]), 148.0);
    assert_eq!(power_with(&[(0, Percent(10.0)), (0, Percent(10.0))]), 120.0);
    assert_eq!(power_with(&[(0, Percent(10.0)), (1, Percent(10.0))]), 121.0);
    assert_eq!(power_with(&[(0, Percent(-80.0)), (0, Percent(-80.0))]), 0.0);
}

#[test]
fn an_effect_on_a_kind_reaches_later_entities_and_expires() {
    let (mut world, early) = world_with_entity();
    world.add_effect(Target::Kind(0), Effect { kind: 3, stat: POWER, change: Change::Flat(1.0), priority: 0 }, 5);
    let (late, other) = (world.spawn(Entity::new(0, Vec2::ZERO, 1.0)), world.spawn(Entity::new(1, Vec2::ZERO, 1.0)));
    let powers = |world: &World| {
        [early, late, other].map(|id| (world.stat(id, POWER, 0.0), world.entity(id).unwrap().has_effect(3)))
    };
    run(&mut world, 4);
    assert_eq!(powers(&world), [(1.0, true), (1.0, true), (0.0, false)]);
    run(&mut world, 1);
    assert_eq!(powers(&world), [(0.0, false); 3]);
}

#[test]
fn an_effect_can_speed_up_and_reverse_an_avatar() {
    let (mut world, id) = world_with_entity();
    let controls = Controls { moving: true, ..Controls::default() };
    world.add_player(Player { avatar: Some(id), speed: 300.0, controls, ..Player::new("", 0) });
    let effects = vec![EffectKind { reverses_controls: true, ..EffectKind::default() }];
    world.add_effect(
        Target::Entity(id),
        Effect { kind: 0, stat: Stat::SPEED, change: Change::Percent(50.0), priority: 0 },
        9,
    );
    world.redescribe(Descriptor { effects, ..Descriptor::default() }.into());
    world.step(|_| {});
    assert!(world.entity(id).unwrap().position.is_within(0.001, Vec2::new(-15.0, 0.0)));
}

#[test]
fn timers_ring_once_in_the_order_they_were_set() {
    let mut world = empty_world(Descriptor::default());
    for (ticks, tag) in [(2, 1), (1, 2), (2, 3)] {
        world.set_timer(ticks, Timer { tag, entity: None });
    }
    let mut rung = Vec::new();
    for _ in 0..3 {
        world.step(|world| rung.push(world.due_timers().iter().map(|timer| timer.tag).collect::<Vec<_>>()));
    }
    assert_eq!(rung, [vec![2], vec![1, 3], vec![]]);
}

#[test]
fn an_old_id_never_finds_a_new_entity() {
    let (mut world, old) = world_with_entity();
    world.remove(old);
    assert_ne!(world.spawn(Entity::default()).index(), old.index(), "clients may still hold the index");
    run(&mut world, 150);
    assert_eq!(world.spawn(Entity::default()).index(), old.index());
    assert!(world.entity(old).is_none());
}

#[test]
fn entities_on_the_same_spot_separate() {
    let (mut world, small) = world_with_entity();
    let large = world.spawn(Entity::new(0, Vec2::ZERO, 30.0));
    world.separate(small, large, 0.0);
    assert_eq!([small, large].map(|id| world.entity(id).unwrap().position.x), [-36.0, 4.0]);
}

#[test]
fn jostling_halves_an_overlap_each_time() {
    let (mut world, left) = world_with_entity();
    let right = world.spawn(Entity::new(0, Vec2::new(4.0, 0.0), 10.0));
    let overlaps = [(); 3].map(|()| {
        world.jostle(left, right);
        20.0 - world.entity(left).unwrap().position.distance(world.entity(right).unwrap().position)
    });
    assert_eq!(overlaps, [8.0, 4.0, 2.0]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn queries_agree_with_looking_at_every_entity(seed: u64) {
        let (mut world, mut random, mut ids) = (empty_world(Descriptor::default()), Random::new(seed), Vec::new());
        for _ in 0..200 {
            let (place, chosen) = (random.point_in(world.arena()), ids.get(random.below(ids.len() as u32) as usize).copied());
            match (random.below(7), chosen) {
                (0, Some(id)) => drop(world.remove(id)),
                (1, Some(id)) => world.edit(id, |entity| entity.position = place),
                (2, Some(id)) => world.edit(id, |entity| entity.radius = random.between(1.0, 300.0)),
                (3, Some(id)) => world.edit(id, |entity| (entity.heading, entity.speed) = (Angle(place.x as u16), random.between(0.0, 900.0))),
                (4, Some(id)) => world.edit(id, |entity| entity.shove = place),
                _ => ids.push(world.spawn(Entity::new(0, place, random.between(1.0, 40.0)))),
            }
            run(&mut world, random.below(3));
            let area = Rect::square(random.point_in(world.arena()), random.between(0.0, 500.0));
            let mut expected: Vec<_> = world.entities().filter(|(_, e)| e.bounds().overlaps(area)).map(|(id, _)| id).collect();
            expected.sort();
            prop_assert_eq!(world.overlapping(area).to_vec(), expected);
        }
    }
}
