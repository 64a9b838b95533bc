//! The faults of `docs/reliability.md`, on real processes.
//!
//! In CI they run small, and assert outcomes. `scripts/faults` sets `FULL_SIZE`, and they then run with
//! 500 players and the default time-outs, and check and print the times too.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use rustix::process::Signal;
use throng_client::{Api, Player, Transport};
use throng_loadtest::Report;
use tokio::time::sleep;
use tonic::Code;

use crate::support::cluster::{BACK_END, Cluster, Member, QUICK};
use crate::support::crowd::Crowd;
use crate::support::play::{admit, closed};
use crate::support::servers::{Cable, Redis, redis_url};
use crate::support::{eventually, until};

/// Lives end often, so that results are always on their way.
const DEADLY: &str = "[games.melee]\nroom.bots = 0\narena.spacing = 300\narena.min_side = 300\nstrike.damage = 200
    strike.arc_degrees = 360\nstrike.reach = 4\nfighter.protection_seconds = 0\n";

fn full_size() -> bool {
    std::env::var_os("FULL_SIZE").is_some()
}

/// A fault's stated length, or in CI, a few of the shortened leases.
async fn outage(seconds: u64) {
    sleep(Duration::from_secs(if full_size() { seconds } else { 3 })).await;
}

fn figure(name: &str, milliseconds: f64, limit: f64) {
    if full_size() {
        println!("FIGURE {name}: {milliseconds:.0} ms");
        assert!(milliseconds <= limit, "{name} is over {limit} ms");
    }
}

/// A crowd in one room on the shard `host`, and a `spare` shard.
struct Scene {
    cluster: Cluster,
    host: Member,
    spare: Member,
    /// The host's own way to Redis.
    hosts_cable: Cable,
    others: Vec<Member>,
    crowd: Option<Crowd>,
    room: String,
    players: u32,
}

impl Scene {
    async fn set() -> Self {
        let cluster = Cluster::new(&format!("{}{DEADLY}", if full_size() { "" } else { QUICK })).await;
        let (hosts_cable, players) = (Cable::to(cluster.cable.port).await, if full_size() { 500 } else { 16 });
        let host = cluster.serve(&["arena-shard", "--redis-url", &redis_url(hosts_cable.port)]).await;
        let mut others = Vec::new();
        for service in BACK_END.into_iter().chain(["gateway"]) {
            others.push(cluster.serve(&[service]).await);
        }
        cluster.ready().await;
        let crowd = Some(Crowd::gather(&cluster.url, players).await);
        let (spare, room) = (cluster.serve(&["arena-shard"]).await, cluster.open_rooms("melee").await.remove(0));
        outage(5).await;
        Self { cluster, host, spare, hosts_cable, others, crowd, room, players }
    }

    async fn room_is_on_the_spare(&self) {
        until("the room is routed to the spare", async || {
            self.cluster.route(&self.room).await.shard_id == self.spare.id
        })
        .await;
        until("the spare runs the room", async || self.cluster.runs(&self.spare, &self.room).await).await;
    }

    async fn time_to_join(&self) -> f64 {
        let began = Instant::now();
        assert_eq!(admit(&self.cluster.api, "melee", "late").await.room_id, self.room, "the room is found again");
        began.elapsed().as_secs_f64() * 1000.0
    }

    async fn everyone_plays(&self) {
        let listed = async || self.cluster.api.matchmaker().list_games(throng_proto::v1::ListGamesRequest {}).await;
        sleep(Duration::from_secs(2)).await;
        until("everyone plays", async || {
            listed().await.is_ok_and(|listed| listed.get_ref().games[0].players == self.players)
        })
        .await;
    }

    async fn leave(&mut self) -> Report {
        self.everyone_plays().await;
        let report = self.crowd.take().unwrap().leave().await;
        println!(
            "FIGURE dropped {}, lives {}, longest gap {} ms",
            report.dropped,
            report.lives.len(),
            report.frame_gap_ms_max
        );
        assert_eq!((report.joined, report.failed), (self.players, 0));
        assert!(report.lives.len() as u32 > self.players, "no life ended");
        report
    }

    /// Nobody was dropped, and the database has exactly the lives that players had, with their scores.
    async fn nothing_was_lost(&mut self) -> Report {
        let report = self.leave().await;
        assert_eq!(report.dropped, 0, "{:?}", report.drop_reasons);
        let complete = async || Some(self.cluster.results().await).filter(|stored| stored.len() >= report.lives.len());
        let stored = eventually("every result was saved", complete).await;
        assert_eq!(stored.len(), report.lives.len());
        self.each_result_counts_once().await;
        for (life, seen) in &report.lives {
            assert!(
                seen.score.is_none_or(|score| stored[life] == score),
                "{life} was {seen:?}, and is {}",
                stored[life]
            );
        }
        report
    }

    /// After a rewind: all came back, every score called saved is, and no life appeared from nowhere.
    async fn all_came_back(&mut self) -> Report {
        let report = self.leave().await;
        assert!(report.resumes >= self.players);
        assert!(
            report.drop_reasons.keys().all(|reason| reason.contains("earlier life or a lower score")),
            "{:?}",
            report.drop_reasons
        );
        let stored = self.cluster.results().await;
        assert!(report.lives.values().any(|seen| seen.saved.is_some()));
        assert!(report.lives.iter().all(|(life, seen)| stored.get(life).copied() >= seen.saved));
        assert!(stored.keys().all(|life| report.lives.contains_key(life)));
        self.each_result_counts_once().await;
        report
    }

    async fn each_result_counts_once(&self) {
        let excess = "SELECT CAST((SELECT SUM(lives) FROM totals) - COUNT(*) AS BIGINT),
            CAST((SELECT SUM(score) FROM totals) - SUM(score) AS BIGINT) FROM results";
        let database = self.cluster.postgres.database().await;
        assert_eq!(
            sqlx::query_as::<_, (i64, i64)>(excess).fetch_one(database.pool().await.unwrap()).await.unwrap(),
            (0, 0)
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn sigterm_to_the_shard() {
    let mut scene = Scene::set().await;
    assert!(scene.host.process.stop(Signal::TERM).await.success());
    scene.room_is_on_the_spare().await;
    let report = scene.nothing_was_lost().await;
    assert!(report.resumes >= scene.players && report.rewound_ms_max == 0.0);
    figure("longest gap between frames", report.frame_gap_ms_max, 500.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn every_process_restarted_in_turn() {
    let mut scene = Scene::set().await;
    let members = scene.others.iter_mut().chain([&mut scene.host, &mut scene.spare]);
    for (member, service) in members.zip(BACK_END.into_iter().chain(["gateway", "arena-shard", "arena-shard"])) {
        assert!(member.process.stop(Signal::TERM).await.success());
        *member = scene.cluster.serve(&[service]).await;
        sleep(Duration::from_millis(1500)).await;
    }
    scene.nothing_was_lost().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn sigkill_to_the_shard() {
    let mut scene = Scene::set().await;
    let checkpoint = scene.cluster.insider.directory.checkpoint(&scene.room).await.unwrap().unwrap();
    println!("FIGURE checkpoint: {} bytes", prost::Message::encoded_len(&checkpoint));
    scene.host.process.stop(Signal::KILL).await;
    scene.room_is_on_the_spare().await;
    let report = scene.all_came_back().await;
    figure("until all play again", report.frame_gap_ms_max, 6000.0);
    figure("play lost", report.rewound_ms_max, 3000.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_shard_frozen_and_resumed() {
    let mut scene = Scene::set().await;
    scene.host.process.signal(Signal::STOP);
    tokio::join!(outage(20), scene.room_is_on_the_spare());
    scene.host.process.signal(Signal::CONT);
    until("the old copy is given up", async || !scene.cluster.runs(&scene.host, &scene.room).await).await;
    scene.room_is_on_the_spare().await;
    scene.all_came_back().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn redis_killed_and_back_empty() {
    let mut scene = Scene::set().await;
    let api = scene.cluster.api.with_token(&scene.cluster.api.guest("late", false).await.unwrap().token);
    scene.cluster.redis.process.stop(Signal::KILL).await;
    let refusal = api.join("melee", 0).await.unwrap_err();
    assert!(refusal.code() == Code::Unavailable && refusal.message().contains("Try again"), "{refusal}");
    outage(30).await;
    scene.cluster.redis = Redis::start_on(scene.cluster.redis.port, &[]).await;
    figure("from its return to a join", scene.time_to_join().await, 5000.0);
    outage(5).await;
    assert!(!scene.cluster.runs(&scene.spare, &scene.room).await);
    scene.nothing_was_lost().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn redis_fails_over_to_a_replica_that_missed_a_handover() {
    let mut scene = Scene::set().await;
    let primary = scene.cluster.redis.port.to_string();
    let replica = Redis::start_on(crate::support::free_port(), &["--replicaof", "127.0.0.1", &primary]).await;
    until("the replica has the route", async || replica.command(&["KEYS", "*route*"]).contains(&scene.room)).await;
    replica.command(&["REPLICAOF", "NO", "ONE"]);
    assert!(scene.host.process.stop(Signal::TERM).await.success());
    scene.room_is_on_the_spare().await;
    let (epoch, third) = (scene.cluster.route(&scene.room).await.epoch, scene.cluster.serve(&["arena-shard"]).await);

    scene.cluster.cable.plug_into(Some(replica.port));
    scene.cluster.redis.process.stop(Signal::KILL).await;
    outage(10).await;
    scene.room_is_on_the_spare().await;
    assert_eq!(scene.cluster.route(&scene.room).await.epoch, epoch, "it was never restored from the stale checkpoint");
    assert!(!scene.cluster.runs(&third, &scene.room).await);
    scene.nothing_was_lost().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn one_shard_alone_loses_redis() {
    let mut scene = Scene::set().await;
    scene.hosts_cable.plug_into(None);
    outage(30).await;
    assert!(scene.cluster.runs(&scene.host, &scene.room).await && !scene.cluster.runs(&scene.spare, &scene.room).await);
    scene.hosts_cable.plug_into(Some(scene.cluster.cable.port));
    scene.nothing_was_lost().await;
    assert_eq!(scene.cluster.route(&scene.room).await.shard_id, scene.host.id);
}

#[tokio::test(flavor = "multi_thread")]
async fn postgres_away_with_a_handover_meanwhile() {
    let mut scene = Scene::set().await;
    scene.cluster.postgres.halt().await;
    outage(15).await;
    assert!(scene.host.process.stop(Signal::TERM).await.success());
    outage(15).await;
    scene.cluster.postgres.resume(&[]).await;
    scene.room_is_on_the_spare().await;
    scene.nothing_was_lost().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn joins_at_once_through_two_matchmakers() {
    let (joins, capacity) = if full_size() { (200, 50) } else { (60, 5) };
    let cluster = Cluster::new(&format!("{QUICK}[games.melee.room]\nbots = 0\ncapacity = {capacity}")).await;
    let shards = [cluster.serve(&["arena-shard"]).await, cluster.serve(&["arena-shard"]).await];
    let _others = (cluster.serve(&["matchmaker"]).await, cluster.serve_front().await);
    cluster.ready().await;
    let loads = async || {
        let processes = cluster.insider.directory.processes().await.unwrap();
        Vec::from_iter(processes.into_iter().filter_map(|process| process.shard))
    };
    // Until each has measured itself, one can seem busier than all these rooms would make it.
    let even = async || matches!(&loads().await[..], [a, b] if a.cpu.min(b.cpu) > 0.0 && (a.cpu - b.cpu).abs() < 0.005);
    until("the shards are equally idle", even).await;
    let guest = async |number: u32| {
        cluster.api.with_token(&cluster.api.guest(&format!("Pupil {number}"), true).await.unwrap().token)
    };
    let guests: Vec<Api> = join_all((0..joins).map(guest)).await;
    let enter =
        async |api: &Api| Player::enter(api, api.join("melee", 0).await.unwrap(), Transport::WebSocket).await.unwrap();
    let mut players = join_all(guests.iter().map(enter)).await;

    let mut rooms: HashMap<String, Vec<u32>> = HashMap::new();
    players
        .iter()
        .for_each(|player| rooms.entry(player.welcome.room_id.clone()).or_default().push(player.welcome.player));
    assert_eq!(rooms.values().map(Vec::len).collect::<Vec<_>>(), vec![capacity; joins as usize / capacity]);
    let room_counts = async || Vec::from_iter(loads().await.iter().map(|load| load.rooms as usize));
    until("the shards report the rooms", async || room_counts().await.iter().sum::<usize>() == rooms.len()).await;
    assert!(room_counts().await.iter().all(|rooms| *rooms > 0), "both shards are used");

    players.iter_mut().for_each(Player::leave);
    join_all(players.iter_mut().map(closed)).await;
    until("no room is left", async || room_counts().await == vec![0; shards.len()]).await;
    until("none is listed", async || cluster.open_rooms("melee").await.is_empty()).await;
}
