//! The limits of `docs/limits.md` that take a full-size flood to reach. A player stays through each.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use throng_client::{Link, Transport};
use throng_proto::internal::shard_client::ShardClient;
use throng_proto::internal::{AdoptRequest, OpenRequest, Route};
use tokio::time::timeout;
use tonic::Code;

use crate::support::cluster::Cluster;
use crate::support::play::{join, wait_ticks};

/// Nothing that a flood opens times out while it is counted.
const SETTINGS: &str = "timeouts = { hello = '5m', silence = '5m', empty_room = '5m' }\ngames.melee.room.bots = 0";
const HANDSHAKES_PER_WORKER: usize = 4096;

pub async fn run() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let cluster = Cluster::new(SETTINGS).await;
    let (_front, shard) = (cluster.serve_front().await, cluster.serve(&["arena-shard"]).await);
    let mut player = join(&cluster.api, "bystander", Transport::WebTransport).await;
    let mut client = ShardClient::new(cluster.insider.peers.channel(&shard.address).unwrap());
    let (endpoint, token) = (player.endpoint.clone(), player.welcome.resume_token.clone());

    let floods = async {
        // One that is within the limit is read, and found to be no room.
        for (mib, expected) in [(255, Code::InvalidArgument), (1024, Code::OutOfRange)] {
            let route = Route { room_id: "huge".into(), game: "melee".into(), ..Route::default() };
            let status =
                client.adopt(AdoptRequest { route: Some(route), room: vec![0; mib << 20].into() }).await.unwrap_err();
            println!("A saved room of {mib} MiB: {}", status.message());
            assert_eq!(status.code(), expected);
        }

        let most = HANDSHAKES_PER_WORKER * std::thread::available_parallelism().unwrap().get();
        let open = |_| timeout(Duration::from_secs(3), Link::open(&cluster.api, &endpoint, Transport::WebTransport));
        let attempts: Vec<_> = stream::iter(0..most + 2000).map(open).buffer_unordered(500).collect().await;
        let opened = attempts.iter().filter(|attempt| matches!(attempt, Ok(Ok(_)))).count();
        println!("Of {} WebTransport connections that never say hello, {opened} were answered", attempts.len());
        assert!((most * 95 / 100..=most).contains(&opened));
        drop(attempts);

        let mut opened = 0;
        for _ in 0..3000 {
            opened +=
                usize::from(client.open(OpenRequest { game: "melee".into(), ..OpenRequest::default() }).await.is_ok());
        }
        println!("Of 3,000 more rooms, {opened} were opened");
        assert_eq!(opened, 999);
    };
    tokio::select! {
        () = floods => {}
        _ = async { loop { wait_ticks(&mut player, 30).await } } => {}
    }
    wait_ticks(&mut player, 30).await;
    assert_eq!(player.welcome.resume_token, token, "the player had to connect again");
}
