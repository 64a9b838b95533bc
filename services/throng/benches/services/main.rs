//! Times the services. `cargo bench --bench services [boards] [matching] [joining] [progress] [floods]`.

mod floods;
mod progress;
#[allow(dead_code)]
#[path = "../../tests/suite/support/mod.rs"]
mod support;

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use throng::Random;
use throng_client::{Api, Player, Transport};
use throng_party_queue::{Lobby, Ticket, find_matches};
use throng_proto::internal::results_client::ResultsClient;
use throng_proto::internal::{LifeResult, ReportRequest};
use throng_proto::v1::party_action::Kind;
use throng_proto::v1::{AroundRequest, Nothing, PartyStage, Rounds, TopRequest};
use throng_store::{Transaction, now_ms};

use self::support::cluster::{ADMIN_TOKEN, Cluster};
use self::support::friend::{Friend, plan};
use self::support::play::TRANSPORTS;
use self::support::process::Site;

const BOARD_PLAYERS: u32 = 1_000_000;
const TICKETS: u32 = 100_000;

async fn time(what: &str, runs: usize, mut run: impl AsyncFnMut() -> Duration) {
    let mut times = Vec::new();
    for _ in 0..runs {
        times.push(run().await);
    }
    times.sort_unstable();
    println!("{what}: median {:.1?}, p99 {:.1?}, of {runs}", times[runs / 2], times[(runs * 99).div_ceil(100) - 1]);
}

async fn timed<T>(work: impl Future<Output = T>) -> Duration {
    let began = Instant::now();
    work.await;
    began.elapsed()
}

/// As auth makes them: the time, and then random digits.
fn account(player: u32) -> String {
    format!("{:012x}{:020x}", u64::from(player) * 1000, u64::from(player).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// Most scores are low, so that the bottom of the board is ties of tens of thousands.
fn result(life: u32, player: u32) -> LifeResult {
    let score = (1.0 / Random::new(life.into()).between(0.0001, 1.0).powf(1.2)) as u32;
    let (life_id, account_id, name) =
        (format!("{}-{life:x}", account(life % 200)), account(player), format!("Player {player}"));
    LifeResult {
        life_id,
        account_id,
        name,
        game: "melee".into(),
        score,
        counters: vec![score, 1],
        ended_at_ms: now_ms(),
        ..LifeResult::default()
    }
}

/// Through a real highscore process and a gateway, as shards and browsers reach them.
async fn boards(name: &str, sqlite: bool) {
    let (cluster, folder) = (Cluster::new("").await, tempfile::TempDir::new().unwrap());
    let url =
        if sqlite { format!("sqlite://{}/scores?mode=rwc", folder.path().display()) } else { cluster.postgres.url() };
    let process = cluster.serve(&["gateway", "highscore", "--database-url", &url]).await;
    let (shard, api) = (
        ResultsClient::new(cluster.insider.peers.channel(&process.address).unwrap()),
        Api::new(&cluster.url, Some(ADMIN_TOKEN)).unwrap(),
    );
    let report = async |results: Vec<LifeResult>| {
        while shard.clone().report(ReportRequest { results: results.clone() }).await.is_err() {}
    };

    let filling = stream::iter((0..BOARD_PLAYERS).step_by(500))
        .for_each_concurrent(2, |first| report((first..first + 500).map(|life| result(life, life)).collect()));
    println!("{name}: filled at {:.0} results a second", f64::from(BOARD_PLAYERS) / timed(filling).await.as_secs_f64());
    // 200 rooms, each with a few results at a time; half from new players.
    let lives = (BOARD_PLAYERS..BOARD_PLAYERS + 60_000).step_by(4);
    let from_rooms = |first: u32| {
        report(
            (first..first + 4)
                .map(|life| {
                    result(life, if life % 2 == 0 { life } else { Random::new(life.into()).below(BOARD_PLAYERS) })
                })
                .collect(),
        )
    };
    println!(
        "{name}: stored {:.0} results a second on the full board",
        60_000.0 / timed(stream::iter(lives).for_each_concurrent(200, from_rooms)).await.as_secs_f64()
    );

    let top = async |offset| {
        api.highscore()
            .top(TopRequest { game: "melee".into(), offset, ..TopRequest::default() })
            .await
            .unwrap()
            .into_inner()
    };
    let size = top(0).await.size;
    for (place, offset) in [("first", 0), ("middle", size / 2), ("last", size - 1)] {
        let around = AroundRequest {
            game: "melee".into(),
            account_id: top(offset).await.entries.remove(0).account_id,
            reach: 5,
            ..AroundRequest::default()
        };
        assert_eq!(api.highscore().around(around.clone()).await.unwrap().get_ref().rank, offset + 1);
        time(&format!("{name}: page at the {place} place of {size}"), 300, async || timed(top(offset)).await).await;
        time(&format!("{name}: around the {place} place"), 300, async || {
            timed(api.highscore().around(around.clone())).await
        })
        .await;
    }
}

async fn matching() {
    let cluster = Cluster::new("[games.team-melee.room]\nfill_seconds = 3600").await;
    let (mut random, now, store) = (Random::new(1), now_ms(), &cluster.insider.store);
    let tickets = (0..TICKETS).map(|number| Ticket {
        party_id: format!("{number:08}"),
        size: [1, 1, 1, 1, 2, 2, 3, 4, 5][random.below(9) as usize],
        rating: (0..4).map(|_| random.between(0.0, 750.0)).sum::<f32>() as i32,
        since_ms: now - i64::from(random.below(14_000)),
    });
    for chunk in Vec::from_iter(tickets).chunks(1000) {
        let ranks =
            chunk.iter().map(|ticket| ("benchmark".into(), ticket.to_member(), Some(ticket.since_ms))).collect();
        store.commit(&Transaction { ranks, ..Transaction::default() }).await.unwrap();
    }
    let (lobby, rounds) = (
        Lobby::new(cluster.insider.clone(), Box::new(Arc::clone(&cluster.insider))),
        Rounds { teams: 2, team_size: 5, fill_seconds: 15 },
    );
    let tickets = lobby.tickets("benchmark").await.unwrap();
    println!("{} tickets make {} matches", tickets.len(), find_matches(&tickets, rounds, now).len());
    time("a pass, matching alone", 20, async || timed(async { find_matches(&tickets, rounds, now) }).await).await;
    time("a pass, with reading the queue from Redis", 20, async || {
        timed(async { find_matches(&lobby.tickets("benchmark").await.unwrap(), rounds, now) }).await
    })
    .await;

    let _processes = (cluster.serve_front().await, cluster.serve(&["party-queue", "arena-shard"]).await);
    cluster.ready().await;
    let offer = async || {
        let mut friends = join_all((0..10).map(|_| Friend::new(&cluster.api, ""))).await;
        join_all(friends.iter().map(|friend| friend.create(plan("team-melee")))).await;
        join_all(friends[1..].iter().map(Friend::start)).await;
        tokio::time::sleep(Duration::from_millis(random.below(100).into())).await;
        let last = friends[0].api.clone();
        let took = timed(async {
            tokio::join!(
                last.act(Kind::Start(Nothing {})),
                join_all(friends.iter_mut().map(|friend| friend.sees_stage(PartyStage::ReadyCheck)))
            )
        })
        .await;
        for friend in &friends {
            friend.act(Kind::Leave(Nothing {})).await;
        }
        took
    };
    time("from the tenth ticket until all ten see the offer", 100, offer).await;
}

async fn joining() {
    let site = Site::start("").await;
    for transport in TRANSPORTS {
        let play = async || {
            let (began, api) = (Instant::now(), Api::new(&site.url, None).unwrap());
            let admission = api.with_token(&api.guest("", true).await.unwrap().token).join("melee", 0).await.unwrap();
            let mut player = Player::enter(&api, admission, transport).await.unwrap();
            player.next().await.unwrap();
            let took = began.elapsed();
            player.leave();
            tokio::time::sleep(Duration::from_millis(u64::from(began.elapsed().subsec_nanos() % 50))).await;
            took
        };
        time(
            &format!(
                "a new guest's Play to first frame on {}",
                if transport == Transport::WebSocket { "WebSocket" } else { "WebTransport" }
            ),
            200,
            play,
        )
        .await;
    }
}

#[tokio::main]
async fn main() {
    let named: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let wanted = |name: &str| named.is_empty() || named.iter().any(|named| named == name);
    if wanted("joining") {
        joining().await;
    }
    if wanted("matching") {
        matching().await;
    }
    if wanted("progress") {
        progress::run("SQLite", true).await;
        progress::run("PostgreSQL", false).await;
    }
    if wanted("floods") {
        floods::run().await;
    }
    if wanted("boards") {
        boards("SQLite", true).await;
        boards("PostgreSQL", false).await;
    }
}
