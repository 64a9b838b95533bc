//! Progress: how fast it works off a backlog, and then how fast it answers a player.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use throng_client::Api;
use throng_proto::internal::ReportRequest;
use throng_proto::internal::results_client::ResultsClient;
use throng_proto::v1::{GetCatalogRequest, GetProgressRequest, WearRequest};
use throng_service::Access;

use crate::support::cluster::{ADMIN_TOKEN, Cluster};
use crate::support::operator::{COUNTING_SEASON, put};
use crate::support::until;
use crate::{account, result, time, timed};

const PLAYERS: u32 = 25_000;
const RESULTS: u32 = 4 * PLAYERS;

pub async fn run(name: &str, sqlite: bool) {
    let (cluster, folder) = (Cluster::new("").await, tempfile::TempDir::new().unwrap());
    let url =
        if sqlite { format!("sqlite://{}/all?mode=rwc", folder.path().display()) } else { cluster.postgres.url() };
    let front = cluster.serve(&["gateway", "auth", "highscore", "--database-url", &url]).await;
    let shard = ResultsClient::new(cluster.insider.peers.channel(&front.address).unwrap());
    let report = async |lives: std::ops::Range<u32>| {
        let results = lives.map(|life| result(life, life % PLAYERS)).collect();
        shard.clone().report(ReportRequest { results }).await.unwrap();
    };
    stream::iter((0..RESULTS).step_by(500)).for_each(|first| report(first..first + 500)).await;

    let quests = put(&folder, "quests.toml", COUNTING_SEASON);
    let _progress = cluster.serve(&["progress", "--database-url", &url, "--quests", &quests]).await;
    let api = Api::new(&cluster.url, Some(ADMIN_TOKEN)).unwrap();
    let counted =
        async || Some(api.progress().get_catalog(GetCatalogRequest {}).await.ok()?.into_inner().season?.total);
    until("it has begun", async || counted().await > Some(0)).await;
    let left = u64::from(RESULTS) - counted().await.unwrap();
    let took = timed(until("it has caught up", async || counted().await == Some(RESULTS.into()))).await;
    println!("{name}: applied {:.0} results a second", left as f64 / took.as_secs_f64());

    let access = Access { account_id: account(0), name: String::new(), unranked: false };
    let api = api.with_token(&cluster.insider.keys.sign(access, Duration::from_secs(600)));
    let mut lives = (RESULTS..).step_by(PLAYERS as usize);
    time(&format!("{name}: Get, just after a result"), 100, async || {
        let life = lives.next().unwrap();
        report(life..life + 1).await;
        timed(async { api.progress().get(GetProgressRequest {}).await.unwrap() }).await
    })
    .await;
    time(&format!("{name}: Wear"), 100, async || {
        timed(async { api.progress().wear(WearRequest::default()).await.unwrap() }).await
    })
    .await;
    time(&format!("{name}: GetCatalog"), 100, async || timed(counted()).await).await;
}
