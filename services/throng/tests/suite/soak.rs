//! A cluster under players who come and go in every game, with a process killed or restarted each minute.
//! `scripts/soak` runs it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::future::{join_all, try_join_all};
use rustix::process::Signal;
use throng::{Action, Controls, Random};
use throng_client::{Api, Event, Player, Transport};
use throng_proto::v1::{GameInfo, GetCatalogRequest, GetProgressRequest, ListGamesRequest, Outcome};
use throng_service::Service;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::support::cluster::{ADMIN_TOKEN, Cluster, Member};
use crate::support::friend::Friend;
use crate::support::operator::{COUNTING_SEASON, metric, put};
use crate::support::play::TRANSPORTS;
use crate::support::{free_port, until};

const VISITORS_PER_GAME: usize = 4;
const ACCOUNTS_PER_VISITOR: usize = 3;
/// Small rooms that soon close, so that they keep opening on both shards.
const SETTINGS: &str = "timeouts = { access_token = '12h', empty_room = '2s' }
    [games]
    melee = { room = { bots = 4, capacity = 2 }, arena.min_side = 900 }
    cells.room = { bots = 3, capacity = 2 }
    snakes.room = { bots = 3, capacity = 2 }
    hexes.room = { bots = 3, capacity = 2 }
    seance.room.capacity = 2
    team-melee.room.fill_seconds = 2
    bubbles = { room.fill_seconds = 2, players = 5 }";
/// A kill rewinds its rooms by up to this much, and so can undo a life that was not yet shown as saved.
const REWIND: Duration = Duration::from_secs(3);

/// Each life that a player saw end, and when.
type Seen = Arc<Mutex<BTreeMap<String, (Outcome, Instant)>>>;

async fn visit(api: &Api, game: &GameInfo, transport: Transport, random: &mut Random, seen: &Seen) -> Option<()> {
    let seat = async {
        if game.rounds.is_some() { api.apart().queue(&game.name, 0).await } else { api.join(&game.name, 0).await }
    };
    let admission = timeout(Duration::from_secs(30), seat).await.ok()?.ok()?;
    let mut player = Player::enter(api, admission, transport).await.ok()?;
    let leaves_at = Instant::now() + Duration::from_secs(5 + u64::from(random.below(35)));
    // Some just close the tab.
    let polite = random.chance(0.8);
    while let Ok(Ok(event)) = timeout(Duration::from_secs(30), player.next()).await {
        if let Some(outcome) = player.life.outcome.clone().filter(|_| event == Event::Life && !game.unscored) {
            seen.lock().unwrap().insert(player.life.id.clone(), (outcome, Instant::now()));
        }
        match Instant::now() >= leaves_at {
            true if polite => player.leave(),
            true => break,
            false if player.life.outcome.as_ref().is_some_and(|outcome| outcome.saved) => player.respawn(0),
            false if random.chance(0.2) => {
                player.hold(Controls { heading: random.angle().coarse(), moving: true, ..Controls::default() });
                (!game.actions.is_empty()).then(|| player.act(Action { aim: random.angle(), ..Action::default() }));
            }
            false => {}
        }
    }
    api.progress().get(GetProgressRequest {}).await.ok().map(drop)
}

/// Returns how many visits it made, and how many of them a call failed in.
async fn keep_visiting(
    accounts: Vec<Api>,
    game: GameInfo,
    number: usize,
    seen: Seen,
    stop: CancellationToken,
) -> [usize; 2] {
    let (mut random, [mut visits, mut failures]) = (Random::new(number as u64), [0, 0]);
    while !stop.is_cancelled() {
        let (api, transport) = (&accounts[visits % accounts.len()], TRANSPORTS[visits % 2]);
        visits += 1;
        if visit(api, &game, transport, &mut random, &seen).await.is_none() {
            failures += 1;
            sleep(Duration::from_secs(2)).await;
        }
    }
    [visits, failures]
}

/// Resident kB and open files.
fn usage(member: &Member) -> [f64; 2] {
    let folder = format!("/proc/{}", member.process.id());
    let status = std::fs::read_to_string(format!("{folder}/status")).unwrap();
    let resident = status.split("RssAnon:").nth(1).unwrap().split_whitespace().next().unwrap();
    [resident.parse().unwrap(), std::fs::read_dir(format!("{folder}/fd")).unwrap().count() as f64]
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "it takes 30 minutes"]
async fn nothing_is_lost_or_doubled_and_nothing_grows() {
    let minutes: usize = std::env::var("MINUTES").map_or(30, |minutes| minutes.parse().unwrap());
    let folder = tempfile::TempDir::new().unwrap();
    let cluster =
        Cluster::new(&format!("quests = {:?}\n{SETTINGS}", put(&folder, "quests.toml", COUNTING_SEASON))).await;
    let second_gateway = format!("127.0.0.1:{}", free_port());
    let victim = async |service: Service| {
        let listen = if service == Service::Gateway { &second_gateway } else { "127.0.0.1:0" };
        cluster.serve(&[service.name(), "--listen", listen]).await
    };
    // One of each service lives throughout, so that growth would show.
    let (mut lasting, mut victims) = (Vec::new(), Vec::new());
    for service in Service::ALL {
        lasting.push(cluster.serve(&[service.name()]).await);
        victims.push(victim(service).await);
    }
    cluster.ready().await;
    let games = cluster.api.matchmaker().list_games(ListGamesRequest {}).await.unwrap().into_inner().games;
    let gateways =
        [cluster.url.clone(), format!("http://{second_gateway}")].map(|url| Api::new(&url, Some(ADMIN_TOKEN)).unwrap());
    let (seen, stop) = (Seen::default(), CancellationToken::new());
    let mut visitors = Vec::new();
    for number in 0..games.len() * VISITORS_PER_GAME {
        let accounts = join_all(
            [(); ACCOUNTS_PER_VISITOR].map(async |()| Friend::new(&gateways[number % 2], "Visitor").await.api),
        );
        let game = games[number / VISITORS_PER_GAME].info.clone().unwrap();
        visitors.push(tokio::spawn(keep_visiting(accounts.await, game, number, seen.clone(), stop.clone())));
    }

    let (mut series, mut rewinds) = (BTreeMap::<String, Vec<f64>>::new(), Vec::new());
    let shard = Service::ALL.iter().position(|service| *service == Service::ArenaShard).unwrap();
    // Shards have every other turn.
    let turns = (0..Service::ALL.len()).filter(|at| *at != shard).flat_map(|at| [shard, at]).cycle();
    for (minute, at) in turns.take(minutes).enumerate() {
        sleep(Duration::from_secs(60)).await;
        for (service, member) in Service::ALL.iter().zip(&lasting) {
            for (what, amount) in ["kB", "files"].iter().zip(usage(member)) {
                series.entry(format!("{} {what}", service.name())).or_default().push(amount);
            }
        }
        let keys = cluster.redis.command(&["DBSIZE"]).replace(|c: char| !c.is_ascii_digit(), "");
        series.entry("Redis keys".into()).or_default().push(keys.parse().unwrap());
        let signal = if (minute / 2 + minute / 12) % 2 == 0 { Signal::KILL } else { Signal::TERM };
        println!(
            "minute {}: {signal:?} to {}; {} lives seen to end",
            minute + 1,
            Service::ALL[at].name(),
            seen.lock().unwrap().len()
        );
        rewinds.extend((at == shard && signal == Signal::KILL).then(Instant::now));
        victims[at].process.stop(signal).await;
        victims[at] = victim(Service::ALL[at]).await;
    }
    stop.cancel();
    let counts = try_join_all(visitors).await.unwrap();
    let [visits, failures] = [0, 1].map(|at| counts.iter().map(|counts| counts[at]).sum::<usize>());
    until("every room has closed", async || {
        metric(&lasting[shard].process, "throng_rooms ").await + metric(&victims[shard].process, "throng_rooms ").await
            == 0.0
    })
    .await;

    let (stored, seen) = (cluster.results().await, seen.lock().unwrap().clone());
    let mut undone = 0;
    for (life, (outcome, at)) in
        seen.iter().filter(|(life, (outcome, _))| stored.get(*life).is_none_or(|score| *score < outcome.score))
    {
        assert!(
            !outcome.saved && rewinds.iter().any(|kill| *at <= *kill + REWIND && *kill <= *at + REWIND),
            "{life} was lost: {outcome:?}"
        );
        undone += 1;
    }
    let database = cluster.postgres.database().await;
    let totals = sqlx::query_as("SELECT SUM(lives)::BIGINT, SUM(score)::BIGINT FROM totals");
    let totals: (i64, i64) = totals.fetch_one(database.pool().await.unwrap()).await.unwrap();
    assert_eq!(totals, (stored.len() as i64, stored.values().copied().map(i64::from).sum()));
    let season = async || cluster.api.progress().get_catalog(GetCatalogRequest {}).await.ok()?.into_inner().season;
    until("the season has counted each life once", async || {
        season().await.is_some_and(|season| season.total == stored.len() as u64)
    })
    .await;
    println!(
        "{visits} visits, {failures} with a failed call; {} results, {} seen to end, {undone} rewound before they were saved",
        stored.len(),
        seen.len()
    );

    let mut growing = Vec::new();
    for (name, samples) in &series {
        let thirds = Vec::from_iter(
            samples.chunks(minutes.div_ceil(3)).map(|third| third.iter().sum::<f64>() / third.len() as f64),
        );
        println!("{name:>20}: {thirds:8.0?}");
        growing.extend((thirds[2] > thirds[1] * 1.1 + 3.0).then_some(name));
    }
    assert!(growing.is_empty(), "{growing:?} grew by over a tenth from the middle third to the last");
}
