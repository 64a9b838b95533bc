//! `throng` alone, as a real process.

use std::collections::HashSet;

use futures_util::future::join_all;
use rustix::process::Signal;
use throng_client::{Api, Player, Transport};
use throng_proto::v1::{CloseReason, LocateRequest, Period};
use tonic::Code;

use crate::support::cluster::ADMIN_TOKEN;
use crate::support::operator::metric;
use crate::support::play::{RICH, TRANSPORTS, admit, closed, join, resumed, score, top, wait_ticks};
use crate::support::process::{Site, command, failure};
use crate::support::{eventually, until};

#[tokio::test]
async fn a_score_reaches_both_boards_and_outlives_a_crash() {
    let mut site = Site::start(RICH).await;
    let mut expected = Vec::new();
    for (transport, name, goal) in
        [(Transport::WebSocket, "<b>Åsa</b> 🛡️", 40), (Transport::WebTransport, "勇者'); --", 3)]
    {
        let mut player = join(&site.api, name, transport).await;
        score(&mut player, goal).await;
        player.leave();
        assert_eq!(closed(&mut player).await, CloseReason::Left);
        expected.push((name.to_owned(), player.life.outcome.unwrap().score));
    }
    expected.sort_by_key(|(_, score)| std::cmp::Reverse(*score));
    until("both are on the board", async || top(&site.api, Period::AllTime).await.len() == 2).await;
    site.restart(Signal::KILL).await;
    for period in [Period::AllTime, Period::Today] {
        assert_eq!(
            top(&site.api, period).await.into_iter().map(|entry| (entry.name, entry.score)).collect::<Vec<_>>(),
            expected
        );
    }
}

#[tokio::test]
async fn ctrl_c_saves_scores_and_rooms_come_back() {
    let mut site = Site::start(RICH).await;
    for transport in TRANSPORTS {
        let mut player = join(&site.api, &format!("{transport:?}"), transport).await;
        score(&mut player, 5).await;
        let (life, before, place) =
            (player.life.clone(), player.replica.own.score, player.replica.avatar().unwrap().position);
        site.restart(Signal::INT).await;
        let board = top(&site.api, Period::Today).await;
        assert!(board.iter().any(|entry| entry.name == format!("{transport:?}") && entry.score >= before), "{board:?}");

        resumed(&mut player).await;
        assert_eq!(player.life, life);
        assert!(player.replica.own.score >= before && player.replica.avatar().unwrap().position.is_within(3.0, place));
        player.leave();
        closed(&mut player).await;
    }
}

#[tokio::test]
async fn players_go_to_the_fullest_room_and_empty_rooms_close() {
    let site =
        Site::start("timeouts.empty_room = '300ms'\ntimeouts.lease = '600ms'\ngames.melee.room.capacity = 3").await;
    let mut players = Vec::new();
    for number in 0..4 {
        players.push(join(&site.api, &format!("p{number}"), Transport::WebSocket).await);
    }
    let rooms: Vec<String> = players.iter().map(|player| player.welcome.room_id.clone()).collect();
    assert!(rooms[0] == rooms[1] && rooms[1] == rooms[2] && rooms[2] != rooms[3]);

    players[0].leave();
    wait_ticks(&mut players[1], 30).await;
    assert_eq!(admit(&site.api, "melee", "next").await.room_id, rooms[0]);

    players[3].leave();
    let request = LocateRequest { resume_token: players[3].welcome.resume_token.clone() };
    let refusal =
        eventually("the room closed", async || site.api.matchmaker().locate(request.clone()).await.err()).await;
    assert_eq!(refusal.code(), Code::NotFound);
}

#[tokio::test]
async fn a_rush_fills_small_rooms_one_by_one_without_crowding_them() {
    let settings = "games.melee.room = { capacity = 4, bots = 0 }";
    let site = Site::start(&format!("admin_token = '{ADMIN_TOKEN}'\ntimeouts.ticket = '10min'\n{settings}")).await;
    let api = Api::new(&site.url, Some(ADMIN_TOKEN)).unwrap();
    admit(&api, "melee", "first").await;
    let guests = join_all((0..119).map(async |_| api.with_token(&api.guest("a", false).await.unwrap().token))).await;
    let rooms = join_all(guests.iter().map(async |guest| guest.join("melee", 0).await.unwrap().room_id)).await;
    assert_eq!(HashSet::<String>::from_iter(rooms).len(), 30);
    let calls = r#"throng_rpcs_total{server="arena-shard",method="throng.internal.Shard/Reserve""#;
    let calls = metric(&site.process, calls).await;
    assert!((30.0..=180.0).contains(&calls), "{calls} calls to reserve 120 seats");
}

#[tokio::test]
async fn a_certificate_is_renewed_without_dropping_anyone() {
    let site = Site::start(&format!("timeouts.certificate = '1s'\n{RICH}")).await;
    let mut first = join(&site.api, "first", Transport::WebTransport).await;
    let old = first.endpoint.certificate_hashes.clone();
    let renewed = async || {
        Some(admit(&site.api, "melee", "later").await)
            .filter(|seat| !old.contains(&seat.endpoint.as_ref().unwrap().certificate_hashes[0]))
    };
    let admission = eventually("both certificates were replaced", renewed).await;
    Player::enter(&site.api, admission, Transport::WebTransport).await.unwrap();
    wait_ticks(&mut first, 90).await;
    assert_eq!(first.endpoint.certificate_hashes, old, "it never had to reconnect");
}

#[tokio::test]
async fn the_client_is_served_and_nothing_else() {
    let site = Site::start("").await;
    let get = async |path: &str| reqwest::get(format!("{}{path}", site.url)).await.unwrap();
    let page = get("/").await;
    assert_eq!(page.headers()["content-type"], "text/html");
    assert_eq!([get("/healthz").await.status(), get("/readyz").await.status()], [200, 200]);
    for path in ["/secret", "/%2e%2e/Cargo.toml", "/throng.internal.Shard/Open"] {
        assert_eq!(get(path).await.status(), 404, "{path}");
    }
}

#[tokio::test]
async fn a_mistake_at_start_gets_one_line_that_says_what_to_do() {
    let site = Site::start("").await;
    let config = Site::config(&site.folder);
    let (config, bad) = (config.to_str().unwrap(), site.folder.path().join("bad.toml"));
    std::fs::write(&bad, "# Ours\n[games.mele]\n").unwrap();
    let cases: [(&[&str], &str); 5] = [
        (&["--config", config], "is in use: stop the program that has it, or pass --listen"),
        (&["--config", config, "--listen", "127.0.0.1:0"], "pass another --data-dir"),
        (&["--config", bad.to_str().unwrap()], "line 2: games.mele is unknown; expected melee, cells"),
        (&["--secret", "short"], "at least 32 characters"),
        (&["serve", "auth", "--redis-url", "redis://127.0.0.1"], "set THRONG_SECRET"),
    ];
    for (arguments, expected) in cases {
        let printed = failure(arguments).await;
        assert!(printed.contains(expected) && printed.lines().count() == 1, "{printed}");
    }
}

#[tokio::test]
async fn the_load_test_ends_with_its_figures() {
    let site = Site::start(include_str!("../../../../loadtest/reference-crowd.toml")).await;
    for (profile, transport) in [("busy", "webtransport"), ("bot", "websocket")] {
        let flags = [
            "loadtest",
            "--url",
            &site.url,
            "--players",
            "8",
            "--seconds",
            "2",
            "--json",
            "--profile",
            profile,
            "--transport",
            transport,
        ];
        let printed = String::from_utf8(command(&flags).output().await.unwrap().stdout).unwrap();
        let figures: serde_json::Value = serde_json::from_str(printed.lines().last().unwrap()).unwrap();
        assert_eq!(["joined", "failed", "dropped", "rooms"].map(|name| figures[name].as_u64().unwrap()), [8, 0, 0, 1]);
        for name in [
            "join_ms_p99",
            "ticks_per_s",
            "frames_per_s",
            "frame_gap_ms_max",
            "down_bytes_per_player_s",
            "generator_cpu",
        ] {
            assert!(figures[name].as_f64().unwrap() > 0.0, "{name}");
        }
    }
    assert_eq!(top(&site.api, Period::AllTime).await, [], "load tests stay off the boards");
}
