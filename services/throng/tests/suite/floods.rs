//! Limits on how many, tried just below and far above. `benches/services/floods.rs` has those too heavy for a test.

use std::net::SocketAddr;

use futures_util::{SinkExt, StreamExt};
use throng_client::{Event, Transport};
use throng_proto::internal::results_client::ResultsClient;
use throng_proto::internal::shard_client::ShardClient;
use throng_proto::internal::shard_console_client::ShardConsoleClient;
use throng_proto::internal::{Group, LifeResult, OpenRequest, ReportRequest, ReserveRequest};
use throng_proto::v1::{AnnounceRequest, ExportResultsRequest, ListRoomsRequest, Period, TopRequest};
use throng_transport::{CLOSE_CODE_BASE, read_streams};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::timeout;
use tokio_tungstenite::connect_async;
use tokio_tungstenite::tungstenite::Message;
use tonic::Code;

use crate::support::cluster::Cluster;
use crate::support::operator::metric;
use crate::support::play::{join, play_until, wait_ticks};
use crate::support::process::Site;
use crate::support::table::entrant;
use crate::support::{PATIENCE, eventually, until};

const CONNECTIONS_BY_ADDRESS: usize = 4096;

async fn connect(site: &Site, from: &str) -> TcpStream {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(SocketAddr::new(from.parse().unwrap(), 0)).unwrap();
    socket.connect(site.url["http://".len()..].parse().unwrap()).await.unwrap()
}

async fn is_served(stream: &mut TcpStream) -> bool {
    stream.write_all(b"GET /healthz HTTP/1.1\r\nhost: a\r\n\r\n").await.is_ok()
        && stream.read(&mut [0; 512]).await.is_ok_and(|bytes| bytes > 0)
}

// Only Linux answers on all of 127.0.0.0/8.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn one_address_holds_only_so_many_connections_unless_it_is_a_proxy() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let site =
        Site::start("trusted_proxies = ['127.0.0.3']\ntimeouts.request = '10m'\ngames.melee.room.bots = 0").await;
    for (from, expected) in [("127.0.0.3", CONNECTIONS_BY_ADDRESS + 500), ("127.0.0.2", CONNECTIONS_BY_ADDRESS)] {
        let mut held = Vec::new();
        for _ in 0..CONNECTIONS_BY_ADDRESS + 500 {
            let mut stream = connect(&site, from).await;
            held.extend(is_served(&mut stream).await.then_some(stream));
        }
        assert_eq!(held.len(), expected, "from {from}");
        wait_ticks(&mut join(&site.api, "bystander", Transport::WebSocket).await, 3).await;
    }
    assert_eq!(metric(&site.process, "throng_refusals_total{reason=\"connections\"").await, 500.0);
    until("its places are free again", async || is_served(&mut connect(&site, "127.0.0.2").await).await).await;
}

fn http2_frame(kind: u8, flags: u8, stream: u32, body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32).to_be_bytes()[1..], &[kind, flags], &stream.to_be_bytes(), body].concat()
}

#[tokio::test]
async fn calls_beyond_256_on_one_connection_are_refused() {
    const HEADERS: u8 = 1;
    const RESET: u8 = 3;
    const SETTINGS: u8 = 4;
    const REFUSED_STREAM: u32 = 7;
    const END_OF_HEADERS: u8 = 4;
    let site = Site::start("").await;
    // POST and http from the static table, and then a path, a host and a type. No body follows, so each call waits.
    let headers = b"\x83\x86\x04\x1f/throng.v1.Matchmaker/ListGames\x01\x01a\x0f\x10\x14application/grpc-web";
    let calls = |numbers: std::ops::Range<u32>| {
        Vec::from_iter(numbers.flat_map(|call| http2_frame(HEADERS, END_OF_HEADERS, 1 + 2 * call, headers)))
    };
    let opening = [b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".to_vec(), http2_frame(SETTINGS, 0, 0, &[]), calls(0..300)];
    let mut stream = connect(&site, "127.0.0.1").await;
    stream.write_all(&opening.concat()).await.unwrap();

    let mut refused = Vec::new();
    while refused.len() < 300 - 256 {
        let mut head = [0; 9];
        timeout(PATIENCE, stream.read_exact(&mut head)).await.unwrap().unwrap();
        let mut body = vec![0; u32::from_be_bytes([0, head[0], head[1], head[2]]) as usize];
        stream.read_exact(&mut body).await.unwrap();
        if head[3] == RESET && body == REFUSED_STREAM.to_be_bytes() {
            refused.push(u32::from_be_bytes(head[5..].try_into().unwrap()) / 2);
        }
    }
    assert_eq!(refused, Vec::from_iter(256..300));

    // One who goes on loses the connection, maybe while still writing.
    let _ = stream.write_all(&calls(300..10_000)).await;
    let _ = timeout(PATIENCE, stream.read_to_end(&mut Vec::new())).await.expect("it was never closed");
    assert!(is_served(&mut connect(&site, "127.0.0.1").await).await);
}

#[tokio::test]
async fn an_export_has_every_result_up_to_its_limit_and_then_the_newest() {
    let cluster = Cluster::new("").await;
    let _front = cluster.serve_front().await;
    let guest = eventually("a guest signed in", async || cluster.api.guest("a", false).await.ok()).await;
    let api = cluster.api.with_token(&guest.token);
    let export = async || Some(api.highscore().export(ExportResultsRequest {}).await.ok()?.into_inner().results);
    eventually("highscore answers", export).await;
    let (database, now_ms) = (cluster.postgres.database().await, throng_store::now_ms());
    for (first, last) in [(1, 65_000), (65_001, 100_000)] {
        let insert = "INSERT INTO results SELECT 'life ' || n, $1, 'team-melee', n, 600, '[100000,1000]', $2 + n, 0, 10
            FROM generate_series($3::BIGINT, $4::BIGINT) n";
        let insert = sqlx::query(insert).bind(&guest.account_id).bind(now_ms).bind(first).bind(last);
        insert.execute(database.pool().await.unwrap()).await.unwrap();
        let scores = export().await.unwrap().into_iter().map(|result| i64::from(result.score));
        assert!(scores.eq((last - 64_999..=last).rev()));
    }
}

#[tokio::test]
async fn pages_of_boards_and_of_rooms_are_cut_to_their_limits() {
    let cluster = Cluster::new("timeouts.ticket = '5m'").await;
    let (front, shard) = (cluster.serve_front().await, cluster.serve(&["arena-shard"]).await);
    cluster.ready().await;
    let channel = |address| cluster.insider.peers.channel(address).unwrap();
    let result = |number: u32| LifeResult {
        life_id: number.to_string(),
        account_id: number.to_string(),
        game: "melee".into(),
        score: number,
        ..LifeResult::default()
    };
    let report = ReportRequest { results: (1..=300).map(result).collect() };
    ResultsClient::new(channel(&front[0].address)).report(report).await.unwrap();
    for (limit, expected) in [(100, 100), (u32::MAX, 100)] {
        let top = TopRequest { game: "melee".into(), period: Period::AllTime.into(), limit, offset: 0 };
        assert_eq!(cluster.api.highscore().top(top).await.unwrap().get_ref().entries.len(), expected);
    }

    for (more, expected) in [(49, 49), (51, 50)] {
        for _ in 0..more {
            let open = OpenRequest { game: "seance".into(), ..OpenRequest::default() };
            let mut shard = ShardClient::new(channel(&shard.address));
            let room_id = shard.open(open).await.unwrap().into_inner().room_id;
            shard
                .reserve(ReserveRequest { room_id, groups: vec![Group { entrants: vec![entrant("a")] }] })
                .await
                .unwrap();
        }
        let list = ListRoomsRequest { game: "seance".into(), ..ListRoomsRequest::default() };
        let listed = async || cluster.api.matchmaker().list_rooms(list.clone()).await.unwrap().get_ref().rooms.len();
        until("they are listed", async || listed().await == expected).await;
    }
}

#[tokio::test]
async fn a_token_for_events_is_read_up_to_2_kib() {
    let site = Site::start("").await;
    for (bytes, code) in [(2048, Code::Unauthenticated), (2049, Code::InvalidArgument), (30_000, Code::InvalidArgument)]
    {
        let (mut socket, _) = connect_async(format!("{}/events", site.url.replacen("http", "ws", 1))).await.unwrap();
        socket.send(Message::text("a".repeat(bytes))).await.unwrap();
        match socket.next().await.unwrap() {
            Ok(Message::Close(Some(frame))) => assert_eq!(u16::from(frame.code), CLOSE_CODE_BASE + code as u16),
            // With bytes unread, the close can be a reset.
            other => assert!(other.is_err() && bytes > 2048, "{other:?}"),
        }
    }
}

#[test]
fn a_webtransport_handshake_is_read_up_to_8_kib() {
    // A request's HEADERS frame, of 9,000 bytes, of which only so much has come.
    let begun = |bytes: usize| [&[1, 0x80, 0, 0x23, 0x28][..], &vec![0; bytes - 5]].concat();
    let outcomes = [8192, 8193, 500_000].map(|bytes| read_streams([(0, &begun(bytes)[..])].into_iter()).is_ok());
    assert_eq!(outcomes, [true, false, false]);
}

#[tokio::test]
async fn a_webtransport_client_that_reads_no_messages_is_closed_once_they_pile_up() {
    let cluster = Cluster::new("timeouts.silence = '5m'\ngames.melee.room.bots = 0").await;
    let (_front, shard) = (cluster.serve_front().await, cluster.serve(&["arena-shard"]).await);
    let mut player = join(&cluster.api, "a", Transport::WebTransport).await;
    let mut console = ShardConsoleClient::new(cluster.insider.peers.channel(&shard.address).unwrap());
    // The client acknowledges nothing until it plays on, so the first lot overfills the window and has to wait.
    for (messages, closed) in [(12, false), (400, true)] {
        for _ in 0..messages {
            console.announce(AnnounceRequest { text: "a".repeat(10_000), room_id: String::new() }).await.unwrap();
        }
        let mut heard = 0;
        play_until(&mut player, |_, event| {
            heard += usize::from(matches!(event, Event::Notice(_)));
            heard == messages || event == Event::Resumed
        })
        .await;
        assert_eq!(heard < messages, closed);
    }
}
