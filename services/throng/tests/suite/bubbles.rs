//! Bubbles' matches.

use clap::Parser;
use futures_util::future::join_all;
use rustix::process::Signal;
use serde_json::Value;
use throng::testing::{Harness, check};
use throng::{Action, Angle, Phase, PlayerId, World};
use throng_client::{Event, Player, Transport};
use throng_games::Bubbles;
use throng_games::bubbles::shot::{MAX_LEAN, UP, trace};
use throng_games::bubbles::{Face, action, bubble, event, kind, power, stage, value};
use throng_proto::internal::{Entrant, Rating};
use tokio_util::sync::CancellationToken;

use crate::support::cluster::{Cluster, QUICK};
use crate::support::crowd::Arguments;
use crate::support::friend::Friend;
use crate::support::play::{play_until, sit};
use crate::support::process::Site;
use crate::support::table::{Table, entrant, game};
use crate::support::{eventually, until};

const NO_CEILING: &str = "ceiling = { heat_seconds = 600, final_seconds = 600 }\n";
const NO_CLOCK: &str = "shot_seconds = 600\n";
const NO_EVENTS: &str = "events.gap_seconds = 3600\n";
const BRISK: &str = "opening_rows = 8\nbreak_seconds = 1\nceiling = { heat_seconds = 2, final_seconds = 2 }
events = { gap_seconds = 1, seconds = 2 }\npower.bubbles = 4\nshot_seconds = 2\n";

fn start<const N: usize>(settings: &[&str]) -> (Harness, [PlayerId; N]) {
    let mut game = Harness::new::<Bubbles>(&format!("players = {N}\n{}", settings.concat()));
    let players = game.join_together(&["a", "b", "c", "d", "e"][..N]).try_into().unwrap();
    (game, players)
}

fn referee(world: &World) -> [u32; 4] {
    world.entity(world.all(kind::REFEREE)[0]).unwrap().values
}

fn told(game: &Harness, player: PlayerId) -> Value {
    serde_json::from_str(&game.player(player).private).unwrap()
}

fn face_in(private: &str) -> Option<Face> {
    Face::decode(&hex::decode(serde_json::from_str::<Value>(private).ok()?["face"].as_str()?).ok()?)
}

fn face(game: &Harness, player: PlayerId) -> Face {
    face_in(&game.player(player).private).unwrap()
}

/// Each aim, with how many bubbles it would clear.
fn aims(face: Face) -> impl Iterator<Item = (u32, Angle)> {
    (-MAX_LEAN..MAX_LEAN).step_by(700).map(move |lean| {
        let (aim, mut board) = (UP + Angle(lean as u16), face.board);
        (board.land(trace(&face.board, aim).slot, face.loaded).total(), aim)
    })
}

fn shoot(game: &mut Harness, player: PlayerId, aim: Angle) {
    game.act(player, action::SHOOT, aim);
    game.run(12);
}

fn shoot_well(game: &mut Harness, player: PlayerId) {
    let (_, aim) = aims(face(game, player)).max_by_key(|(cleared, _)| *cleared).unwrap();
    shoot(game, player, aim);
}

fn run_until(game: &mut Harness, done: impl Fn(&Harness) -> bool) {
    for _ in 0..20_000 {
        if done(game) {
            return;
        }
        game.run(1);
    }
    panic!("it never happened");
}

#[test]
fn it_passes_the_check() {
    check::<Bubbles>(&format!("players = 5\n{BRISK}"));
}

#[test]
fn a_shot_lands_where_its_angle_says_and_the_ceiling_waits_for_it() {
    let (mut game, [a, ..]) = start::<4>(&[NO_CLOCK, NO_EVENTS, "ceiling.heat_seconds = 2"]);
    let (before, aim) = (face(&game, a), UP + Angle(9000));
    game.run(70);
    assert_eq!((face(&game, a), told(&game, a)["rowsDue"].as_u64()), (before, Some(1)));

    // The second comes before the cannon is loaded.
    game.act(a, action::SHOOT, aim);
    shoot(&mut game, a, UP);
    let (after, mut expected) = (face(&game, a), before.board);
    expected.land(trace(&before.board, aim).slot, before.loaded);
    assert_eq!((after.shots, after.loaded, &after.board.rows[1..]), (1, before.next, &expected.rows[..12]));
    assert_eq!(Face::decode(game.avatar(a).data.as_ref().unwrap()), Some(after));

    game.act(a, action::SWAP, UP);
    game.run(1);
    assert_eq!((face(&game, a).loaded, face(&game, a).next), (after.next, after.loaded));
}

#[test]
fn a_big_clear_goes_to_the_chosen_rival_and_lands_after_their_next_miss() {
    let (mut game, [a, b, c, d]) = start(&[NO_CEILING, NO_CLOCK, NO_EVENTS]);
    let before = face(&game, c).board;
    game.send(a, r#"{"target":2}"#);
    while face(&game, c).incoming == 0 {
        shoot_well(&mut game, a);
    }
    let hit = face(&game, c);
    assert_eq!((hit.board, face(&game, b).incoming, face(&game, d).incoming), (before, 0, 0));
    shoot(&mut game, c, aims(hit).find(|(cleared, _)| *cleared == 0).unwrap().1);
    let count = |face: Face| face.board.slots().iter().filter(|held| **held != bubble::EMPTY).count();
    assert_eq!(count(face(&game, c)), count(hit) + 1 + usize::from(hit.incoming.min(5)));
}

#[test]
fn each_power_up_does_what_it_says() {
    let peaceful = "attack.most = 0\npower.bubbles = 1\ncolours = 2\nshort_shot_seconds = 500";
    let (mut game, [a, b, ..]) = start::<4>(&[NO_CEILING, NO_CLOCK, NO_EVENTS, peaceful]);
    game.send(a, r#"{"target":1}"#);
    let mut untried = Vec::from_iter(power::BOMB..=power::STONES);
    while !untried.is_empty() {
        shoot_well(&mut game, a);
        let (before, incoming) = (face(&game, a), face(&game, b).incoming);
        game.act(a, action::POWER, UP);
        game.run(1);
        let after = face(&game, a);
        let under =
            |player, spell: usize| told(&game, player)["spells"][spell].as_u64() > Some(game.world().now().into());
        let worked = match before.power {
            power::BOMB => after.loaded == bubble::BOMB,
            power::WILD => after.loaded == bubble::WILD,
            power::TRIM => after.board.depth() == before.board.depth().saturating_sub(3).max(1),
            power::SHIELD => under(a, 2),
            power::FOG => under(b, 0),
            power::RUSH => under(b, 1) && told(&game, b)["clock"] == 500 * 30,
            power::STONES => face(&game, b).incoming == (incoming + 4).min(30),
            _ => after == before,
        };
        assert!(worked && after.power == power::NONE, "power {}", before.power);
        untried.retain(|power| *power != before.power);
    }
    assert!(game.heard(b).contains(&"\"a fogged your board.\""));
}

#[test]
fn events_shorten_the_clock_hand_out_specials_and_fine_a_shot_on_red() {
    let begun = |wanted: u32| {
        let (mut game, [a, ..]) =
            start::<4>(&[NO_CEILING, NO_CLOCK, "opening_rows = 2\nevents = { gap_seconds = 1, seconds = 4 }"]);
        run_until(&mut game, |game| referee(game.world())[value::EVENT] == wanted);
        let before = face(&game, a);
        (game, a, before)
    };
    let (mut game, a, before) = begun(event::HURRY);
    game.run(100);
    assert_eq!(face(&game, a).shots, before.shots + 1);

    let (mut game, a, _) = begun(event::CARNIVAL);
    (0..2).for_each(|_| shoot(&mut game, a, UP));
    assert!(face(&game, a).loaded.max(face(&game, a).next) >= bubble::BOMB);

    for (light, fine) in [(event::GREEN, 0), (event::AMBER, 0), (event::RED, 1)] {
        let (mut game, a, before) = begun(light);
        shoot(&mut game, a, UP);
        assert_eq!(face(&game, a).board.drops, before.board.drops + fine);
    }
}

#[test]
fn those_who_go_out_together_are_placed_by_score_and_the_best_stay_in() {
    // By the first shot that the clock forces, the ceiling has put everyone over the line.
    let doomed =
        "shot_seconds = 5\nopening_rows = 12\nceiling = { heat_seconds = 1, final_seconds = 1, least_seconds = 1 }";
    let (mut game, players) = start::<5>(&[NO_EVENTS, doomed]);
    for (player, thousands) in players.into_iter().zip([20, 50, 10, 30, 40]) {
        game.world_mut().add_score(player, thousands * 1000);
    }
    let placings = |game: &Harness| players.map(|player| game.outcome(player).map(|outcome| outcome.placing));
    run_until(&mut game, |game| referee(game.world())[value::STAGE] == stage::BREAK);
    assert_eq!(placings(&game), [Some(4), None, Some(5), None, None]);
    let boards = [1, 3, 4].map(|at| face(&game, players[at]).board);
    assert!(boards.iter().all(|board| *board == boards[0] && board.depth() == 12));
    assert!(game.player(players[0]).following.is_some_and(|finalist| game.player(finalist).is_alive()));

    run_until(&mut game, |game| game.world().round().unwrap().phase == Phase::Over);
    assert_eq!(placings(&game), [4, 1, 5, 3, 2].map(Some));
    assert!(game.outcome(players[1]).unwrap().score >= 50_000 + 1500 + 4 * 150);
}

#[test]
fn a_full_match_gives_each_placing_once_and_rates_its_people() {
    let mut table = Table::new::<Bubbles>(BRISK, 5);
    let entrants = ["stays", "leaves"].map(|name| Entrant { rating: Some(Rating::NEWCOMER), ..entrant(name) });
    for seat in table.room.reserve(entrants.into(), &mut table.clients).unwrap() {
        table.connect(seat, false);
    }
    table.run(100);
    table.say(1, throng_proto::v1::client_message::Kind::Leave(Default::default()));
    while table.room.world().round().unwrap().phase != Phase::Over {
        table.tick();
    }
    table.run(6);
    let boards = table.clients.0[0].replica.entities.values().filter(|seen| seen.entity.kind == kind::BOARD);
    let mut placings = Vec::from_iter(boards.map(|seen| seen.entity.values[value::PLACING]));
    placings.sort_unstable();
    assert_eq!(placings, Vec::from_iter(1..=25));

    let results = table.room.unsent_results(9);
    let [stayed, left] = ["stays", "leaves"].map(|name| results.iter().find(|result| result.name == name).unwrap());
    assert_eq!((left.placing, left.score, left.sides.len(), stayed.sides.len()), (25, 0, 25, 25));
    let ahead = stayed.sides.iter().filter(|side| side.placing < stayed.placing).count() as u32;
    assert!(ahead == stayed.placing - 1 && stayed.score >= (25 - stayed.placing) * 150);
    assert!(table.clients.0[0].frames.len() < table.room.world().now() as usize / 3);
}

fn stage_of(player: &Player) -> Option<u32> {
    let referee = player.replica.entities.values().find(|seen| seen.entity.kind == kind::REFEREE);
    referee.map(|seen| seen.entity.values[value::STAGE])
}

#[tokio::test(flavor = "multi_thread")]
async fn a_match_survives_a_handover_in_each_stage() {
    let calm = format!("players = 4\nbreak_seconds = 0\nroom.fill_seconds = 3600\n{NO_CEILING}{NO_CLOCK}{NO_EVENTS}");
    let cluster = Cluster::new(&format!("{QUICK}[games.bubbles]\n{calm}")).await;
    let (mut host, _front) = (cluster.serve(&["arena-shard"]).await, cluster.serve_front().await);
    cluster.ready().await;
    let enter = async |name| {
        let api = Friend::new(&cluster.api, name).await.api;
        let admission = eventually("a match was found", async || api.apart().queue("bubbles", 0).await.ok()).await;
        Player::enter(&api, admission, Transport::WebTransport).await.unwrap()
    };
    let mut players = join_all(["a", "b", "c", "d"].map(enter)).await;
    let mut player = players.remove(0);
    let rivals = Vec::from_iter(players.into_iter().map(sit));
    let own = |player: &Player| face_in(&player.replica.own.private);
    let shoot = async |player: &mut Player| {
        let (shots, loaded_at) = (own(player).unwrap().shots, player.replica.tick + 12);
        play_until(player, |player, _| player.replica.tick >= loaded_at).await;
        player.act(Action { kind: action::SHOOT, aim: UP, ..Action::default() });
        play_until(player, |player, _| own(player).is_some_and(|face| face.shots == shots + 1)).await;
    };

    for (stage, leavers) in [(stage::HEAT, &rivals[..1]), (stage::FINAL, &rivals[1..])] {
        play_until(&mut player, |player, _| stage_of(player) == Some(stage) && own(player).is_some()).await;
        shoot(&mut player).await;
        let (before, life, path) = (own(&player), player.life.id.clone(), player.endpoint.websocket_path.clone());
        let moving = async {
            let spare = cluster.serve(&["arena-shard"]).await;
            assert!(std::mem::replace(&mut host, spare).process.stop(Signal::TERM).await.success());
        };
        let moved = |player: &mut Player, _: Event| player.endpoint.websocket_path != path && own(player).is_some();
        tokio::join!(moving, play_until(&mut player, moved));
        play_until(&mut player, |player, _| stage_of(player).is_some()).await;
        assert_eq!((own(&player), &player.life.id, stage_of(&player)), (before, &life, Some(stage)));
        shoot(&mut player).await;
        leavers.iter().for_each(CancellationToken::cancel);
    }
    play_until(&mut player, |player, _| player.life.outcome.as_ref().is_some_and(|outcome| outcome.saved)).await;
    let outcome = player.life.outcome.unwrap();
    assert_eq!((outcome.placing, cluster.results().await[&player.life.id]), (1, outcome.score));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_load_test_plays_rounds_and_queues_again() {
    let sudden = "players = 2\nopening_rows = 12\nbreak_seconds = 0\nshot_seconds = 1\nceiling.final_seconds = 1";
    let site = Site::start(&format!("[games.bubbles]\nroom.fill_seconds = 3600\n{sudden}")).await;
    let flags = ["", "--url", &site.url, "--players", "2", "--seconds", "300", "--game", "bubbles", "--profile", "bot"];
    let (options, stop, rules) =
        (Arguments::parse_from(flags).options, CancellationToken::new(), [game::<Bubbles>("")]);
    let two_matches = async {
        let database = site.sqlite();
        let count = sqlx::query_scalar::<_, i64>;
        let results = async || count("SELECT COUNT(*) FROM results").fetch_one(database.pool().await.unwrap()).await;
        until("two matches were played", async || results().await.is_ok_and(|count| count >= 4)).await;
        stop.cancel();
    };
    let (report, ()) = tokio::join!(throng_loadtest::run(&options, &rules, stop.clone()), two_matches);
    let report = report.unwrap();
    assert!((report.joined, report.dropped) == (2, 0) && report.lives.len() >= 4, "{report}");
}
