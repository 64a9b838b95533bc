use throng::{Angle, Entity, Vec2};
use throng_games::Melee;
use throng_games::melee::{counter, effect, kind, value};

use crate::support::table::Table;

/// An empty arena in which nothing happens by itself, and then `overrides`, each a `TABLE.KEY = VALUE`.
fn arena(overrides: &[&str]) -> Table {
    let quiet = [
        "room.bots = 0",
        "coins.per_player = 0",
        "shield.per_player = 0",
        "horse.per_player = 0",
        "fighter.healing = 0",
        "fighter.protection_seconds = 0",
        "strike.knockback = 0",
        "strike.damage = 25",
    ];
    let overridden = |line: &&str| overrides.iter().any(|other| other.split(' ').next() == line.split(' ').next());
    let lines: Vec<&str> =
        quiet.into_iter().filter(|line| !overridden(line)).chain(overrides.iter().copied()).collect();
    Table::new::<Melee>(&lines.join("\n"), 5)
}

fn position(table: &Table, client: usize) -> Vec2 {
    table.avatar(client).unwrap().position
}

fn health(table: &Table, client: usize) -> u32 {
    table.avatar(client).map_or(0, |fighter| fighter.values[value::HEALTH])
}

fn items(table: &Table, kind: u8) -> Vec<Entity> {
    table.room.world().entities().map(|(_, entity)| entity.clone()).filter(|entity| entity.kind == kind).collect()
}

fn walk(table: &mut Table, client: usize, goal: Vec2, until_within: f32) {
    while !position(table, client).is_within(until_within, goal) {
        table.steer(client, (goal - position(table, client)).angle(), true);
        table.tick();
    }
    table.steer(client, table.avatar(client).unwrap().heading, false);
    table.tick();
}

fn fetch(table: &mut Table, client: usize, kind: u8) {
    let from = position(table, client);
    let nearest = items(table, kind).into_iter().min_by_key(|item| item.position.distance(from) as u32).unwrap();
    walk(table, client, nearest.position, 28.0);
}

fn close_in(table: &mut Table, client: usize, on: usize) {
    let gap = table.avatar(client).unwrap().radius + table.avatar(on).unwrap().radius + 20.0;
    walk(table, client, position(table, on), gap);
}

fn aim(table: &Table, from: usize, at: usize) -> Angle {
    (position(table, at) - position(table, from)).angle()
}

fn strike(table: &mut Table, striker: usize, target: usize) {
    table.act(striker, aim(table, striker, target));
    table.run(16);
}

fn duel(overrides: &[&str]) -> (Table, usize, usize) {
    let mut table = arena(overrides);
    let (a, b) = (table.join("a"), table.join("b"));
    close_in(&mut table, a, b);
    (table, a, b)
}

#[test]
fn a_strike_hurts_only_in_its_arc_and_reach() {
    let (mut table, a, b) = duel(&[]);
    table.act(a, aim(&table, a, b) + Angle::HALF_TURN);
    table.run(16);
    assert_eq!(health(&table, b), 100);
    strike(&mut table, a, b);
    assert_eq!((health(&table, a), health(&table, b)), (100, 75));
    table.steer(a, aim(&table, b, a), true);
    table.run(8);
    strike(&mut table, a, b);
    assert_eq!(health(&table, b), 75);
}

#[test]
fn a_strike_during_the_cooldown_lands_when_it_ends() {
    let (mut table, a, b) = duel(&[]);
    for _ in 0..5 {
        table.act(a, aim(&table, a, b));
        table.tick();
    }
    assert_eq!(health(&table, b), 75);
    table.run(60);
    assert_eq!(health(&table, b), 50);
}

#[test]
fn a_knock_out_is_a_result_and_drops_coins_that_vanish() {
    let (mut table, a, b) = duel(&[]);
    (0..4).for_each(|_| strike(&mut table, a, b));
    let outcome = table.client(b).life.outcome.clone().unwrap();
    assert_eq!((outcome.by.unwrap().name.as_str(), outcome.saved), ("a", false));
    let victor = table.room.world().player(table.player(a)).unwrap();
    assert_eq!(victor.counters[counter::KNOCK_OUTS], 1);
    assert_eq!(items(&table, kind::COIN).len() as u32 + victor.score, 6);
    table.run(30 * 30);
    assert!(items(&table, kind::COIN).is_empty());
}

#[test]
fn two_who_strike_in_the_same_tick_both_fall() {
    let (mut table, a, b) = duel(&["strike.damage = 100"]);
    table.act(a, aim(&table, a, b));
    table.act(b, aim(&table, b, a));
    table.tick();
    for client in [a, b] {
        assert_eq!(table.client(client).life.outcome.as_ref().unwrap().counters, [0, 1]);
    }
}

#[test]
fn coins_are_topped_up_make_a_fighter_stronger_and_are_mostly_dropped() {
    let mut table = arena(&["coins.per_player = 20", "growth.coins = 100"]);
    let (rich, poor) = (table.join("rich"), table.join("poor"));
    let stock = items(&table, kind::COIN).len();
    (0..40).for_each(|_| fetch(&mut table, rich, kind::COIN));
    assert_eq!(items(&table, kind::COIN).len(), stock);
    assert!(table.avatar(rich).unwrap().radius > 2.0 * table.avatar(poor).unwrap().radius);

    close_in(&mut table, rich, poor);
    strike(&mut table, rich, poor);
    assert!(health(&table, poor) < 65);
    while health(&table, rich) > 0 {
        strike(&mut table, poor, rich);
    }
    let score = table.client(rich).life.outcome.as_ref().unwrap().score;
    let dropped: u32 = items(&table, kind::COIN).iter().map(|coin| coin.values[value::WORTH]).sum();
    assert!(dropped > score / 2 && dropped <= score * 7 / 10, "{dropped} of {score}");
}

#[test]
fn a_shield_halves_damage() {
    let mut table = arena(&["shield.per_player = 0.3", "strike.damage = 40"]);
    let (a, b) = (table.join("a"), table.join("b"));
    fetch(&mut table, b, kind::SHIELD);
    close_in(&mut table, a, b);
    strike(&mut table, a, b);
    assert_eq!(health(&table, b), 80);
}

#[test]
fn a_horse_adds_half_the_speed_for_a_while_and_a_second_adds_nothing() {
    let mut table = arena(&["horse.per_player = 0.5", "fighter.speed = 200"]);
    let rider = table.join("rider");
    for _ in 0..2 {
        fetch(&mut table, rider, kind::HORSE);
        assert_eq!(table.client(rider).replica.own.speed, 300);
    }
    table.run(15 * 30);
    assert_eq!(table.client(rider).replica.own.speed, 200);
}

#[test]
fn a_newcomer_is_protected_until_it_strikes() {
    let (mut table, a, b) = duel(&["fighter.protection_seconds = 60"]);
    strike(&mut table, a, b);
    assert_eq!(health(&table, b), 100);
    assert!(table.avatar(b).unwrap().has_effect(effect::PROTECTED));
    strike(&mut table, b, a);
    assert_eq!(health(&table, a), 75);
}

#[test]
fn fighters_bounce_off_each_other() {
    let (mut table, a, b) = duel(&[]);
    let before = position(&table, b);
    walk(&mut table, a, before, 55.0);
    table.steer(a, aim(&table, a, b), true);
    table.run(2);
    table.steer(a, Angle(0), false);
    table.run(15);
    assert!(position(&table, a).distance(position(&table, b)) > 70.0);
    assert!(position(&table, b).distance(before) > 15.0);
}

#[test]
fn bots_share_no_name_until_all_are_taken() {
    for (bots, names) in [(100, 100), (300, 256)] {
        let mut table = Table::new::<Melee>(&format!("room.bots = {bots}"), 1);
        table.tick();
        let taken = table.room.world().players().map(|(_, player)| &player.name);
        assert_eq!(std::collections::HashSet::<_>::from_iter(taken).len(), names);
    }
}

#[test]
fn bots_fill_the_arena_fight_and_leave_as_people_come() {
    let mut table = Table::new::<Melee>("room.bots = 12", 1);
    let bots = |table: &Table| table.room.world().players().filter(|(_, player)| player.bot).count();
    let first = table.join("first");
    let mut knock_outs = 0;
    for _ in 0..60 * 30 {
        table.tick();
        knock_outs += std::mem::take(&mut table.client(first).replica.knock_outs).len();
    }
    assert_eq!(bots(&table), 11);
    assert!(knock_outs >= 3, "only {knock_outs} knock-outs in a minute");
    let replica = &table.client(first).replica;
    assert!(replica.standings.scores[0] > 40 && replica.leaders.values().any(|leader| leader.bot));
    assert!(table.room.unsent_results(100).iter().all(|result| result.name == "first"));

    for number in 0..11 {
        table.join(&number.to_string());
    }
    table.run(30);
    assert_eq!(bots(&table), 0);
}

#[test]
fn the_arena_and_its_coins_follow_the_number_of_players() {
    let mut table = arena(&["coins.per_player = 10", "arena.spacing = 400", "arena.min_side = 800"]);
    let clients: Vec<usize> = (0..100).map(|number| table.join(&number.to_string())).collect();
    table.tick();
    let coins = items(&table, kind::COIN);
    assert_eq!((table.room.world().arena().max.x, coins.len()), (2000.0, 1000));
    let in_middle_quarter =
        coins.iter().filter(|coin| coin.position.x.abs().max(coin.position.y.abs()) < 1000.0).count();
    assert!((200..300).contains(&in_middle_quarter), "{in_middle_quarter}");

    clients[1..].iter().for_each(|client| table.room.disconnect(*client as u64));
    table.run(110 * 30);
    let arena = table.room.world().arena();
    assert!(arena.max.x <= 440.0);
    assert!(table.room.world().entities().all(|(_, entity)| arena.encloses(entity.bounds())));
}

#[test]
fn a_strike_is_judged_as_its_player_saw_it_but_no_more_than_150_ms_ago() {
    // The victim runs off from 20 units inside the reach, at 8 units a tick.
    for (fled, seen_ago, health_left) in [(4, 0, 100), (4, 4, 75), (6, 6, 75), (8, 8, 100)] {
        let mut arena = throng::testing::Harness::new::<Melee>(
            "room.bots = 0\ncoins.per_player = 0\nfighter = { radius = 20, speed = 240, protection_seconds = 0 }
            strike = { damage = 25, reach = 3 }",
        );
        let [striker, victim] = ["striker", "victim"].map(|name| arena.join(name));
        arena.place(striker, Vec2::ZERO, Angle(0));
        arena.place(victim, Vec2::new(60.0, 0.0), Angle(0));
        arena.run(10);
        arena.go(victim, Angle(0));
        arena.run(fled - 1);
        let seen = arena.world().now() + 1 - seen_ago;
        arena.world_mut().player_mut(striker).unwrap().actions.push(throng::Action { seen, ..Default::default() });
        arena.run(1);
        assert_eq!(arena.world().avatar(victim).unwrap().values[value::HEALTH], health_left, "{fled}, {seen_ago}");
    }
}
