//! What a shard does with good and bad connections, on both transports.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use bytes::Bytes;
use prost::Message;
use throng::Controls;
use throng_client::{Event, Link, Player, Transport};
use throng_proto::v1::{ClientMessage, CloseReason, Hello, client_message, hello};
use throng_sync::Input;
use throng_transport::Payload;
use tokio::net::UdpSocket;

use crate::support::play::{RICH, TRANSPORTS, admit, closed, join, play_until, score};
use crate::support::process::Site;

async fn closed_link(mut link: Link) -> CloseReason {
    loop {
        if let Err(reason) = link.receive().await {
            return reason;
        }
    }
}

#[tokio::test]
async fn a_bad_client_is_cut_off_with_a_reason_and_nobody_else_notices() {
    let site = Site::start(&format!("timeouts.silence = '60s'\n{RICH}")).await;
    let mut bystander = join(&site.api, "bystander", Transport::WebTransport).await;
    let input = Bytes::from(Input::default().encode());
    for transport in TRANSPORTS {
        let offences = [
            (Payload::Packet(Bytes::from_static(b"\x01\x02")), 1, CloseReason::Malformed),
            (Payload::Message(Bytes::from_static(b"\xff\xff\xff")), 1, CloseReason::Malformed),
            (Payload::Packet(vec![0; 1100].into()), 1, CloseReason::Oversized),
            (Payload::Message(vec![0; 9000].into()), 1, CloseReason::Oversized),
            (Payload::Packet(input.clone()), 3000, CloseReason::Flooding),
        ];
        for (payload, times, expected) in offences {
            let mut offender = join(&site.api, "offender", transport).await;
            (0..times).for_each(|_| offender.send(payload.clone()));
            assert_eq!(closed(&mut offender).await, expected, "on {transport:?}");
        }
    }
    let latest = join(&site.api, "latest", Transport::WebSocket).await.replica.tick;
    play_until(&mut bystander, |player, event| {
        assert_ne!(event, Event::Resumed);
        player.replica.tick > latest
    })
    .await;
}

#[tokio::test]
async fn a_connection_needs_a_timely_hello_of_our_protocol() {
    let site = Site::start("timeouts.hello = '1s'").await;
    let endpoint = admit(&site.api, "melee", "a").await.endpoint.unwrap();
    for transport in TRANSPORTS {
        let from_the_future =
            ClientMessage { kind: Some(client_message::Kind::Hello(Hello { protocol: 2, ..Hello::default() })) };
        let openings = [
            (None, CloseReason::TimedOut),
            (Some(b"GET / HTTP/1.1".to_vec()), CloseReason::Malformed),
            (Some(from_the_future.encode_to_vec()), CloseReason::WrongProtocol),
        ];
        for (opening, expected) in openings {
            let mut link = Link::open(&site.api, &endpoint, transport).await.unwrap();
            opening.into_iter().for_each(|bytes| link.send(Payload::Message(bytes.into())));
            assert_eq!(closed_link(link).await, expected, "on {transport:?}");
        }
    }
}

#[tokio::test]
async fn a_replayed_forged_or_expired_ticket_is_refused() {
    let (site, brief) = (Site::start("").await, Site::start("timeouts.ticket = '50ms'").await);
    let refusal = async |site: &Site, admission, transport| Player::enter(&site.api, admission, transport).await.err();
    for transport in TRANSPORTS {
        let admission = admit(&site.api, "melee", "a").await;
        let player = Player::enter(&site.api, admission.clone(), transport).await.unwrap();
        let foreign = admit(&brief.api, "melee", "a").await;
        let access = site.api.guest("a", false).await.unwrap().token;
        for ticket in [
            admission.ticket.clone(),
            foreign.ticket.clone(),
            access,
            player.welcome.resume_token.clone(),
            String::new(),
        ] {
            let admission = throng_proto::v1::Admission { ticket, ..admission.clone() };
            assert_eq!(refusal(&site, admission, transport).await, Some(CloseReason::BadPass));
        }
        tokio::time::sleep(Duration::from_millis(1100)).await;
        assert_eq!(refusal(&brief, foreign, transport).await, Some(CloseReason::BadPass));
    }
}

#[tokio::test]
async fn a_dropped_player_resumes_the_same_fighter_on_either_transport_until_its_time_is_up() {
    let site = Site::start(&format!("timeouts.resume = '2s'\n{RICH}")).await;
    let mut player = join(&site.api, "a", Transport::WebSocket).await;
    score(&mut player, 3).await;
    let (life, before, endpoint) = (player.life.clone(), player.replica.own.score, player.endpoint.clone());
    let pass = hello::Pass::ResumeToken(player.welcome.resume_token.clone());
    let resume = async |transport| Player::connect(&site.api, endpoint.clone(), pass.clone(), transport).await;

    drop(player);
    let mut player = resume(Transport::WebTransport).await.unwrap();
    assert!(player.life == life && player.welcome.score >= before);
    let newest = resume(Transport::WebSocket).await.unwrap();
    assert_eq!(closed(&mut player).await, CloseReason::Replaced);

    drop(newest);
    let board = async || crate::support::play::top(&site.api, throng_proto::v1::Period::AllTime).await.pop();
    assert!(crate::support::eventually("the abandoned life was saved", board).await.score >= before);
    assert_eq!(resume(Transport::WebSocket).await.err(), Some(CloseReason::SeatGone));
}

/// Passes one client's packets to a shard's port and back, and counts those that come back.
async fn counting_relay(shard: u32) -> (u32, Arc<AtomicUsize>) {
    let (socket, count) = (UdpSocket::bind("127.0.0.1:0").await.unwrap(), Arc::new(AtomicUsize::new(0)));
    let relay = (socket.local_addr().unwrap().port().into(), count.clone());
    tokio::spawn(async move {
        let (shard, mut client, mut packet) = (([127, 0, 0, 1], shard as u16).into(), None, [0; 2048]);
        while let Ok((size, from)) = socket.recv_from(&mut packet).await {
            count.fetch_add((from == shard).into(), Relaxed);
            let client = *client.get_or_insert(from);
            socket.send_to(&packet[..size], if from == shard { client } else { shard }).await.unwrap();
        }
    });
    relay
}

#[tokio::test]
async fn acknowledgements_ride_on_frames_and_take_no_packets_of_their_own() {
    let site = Site::start(RICH).await;
    let mut admission = admit(&site.api, "melee", "a").await;
    let endpoint = admission.endpoint.as_mut().unwrap();
    let packets;
    (endpoint.port, packets) = counting_relay(endpoint.port).await;
    let mut player = Player::enter(&site.api, admission, Transport::WebTransport).await.unwrap();
    let mut answer_frames = async |mut left: usize| {
        play_until(&mut player, |player, event| {
            player.hold(Controls::default());
            player.flush();
            left -= usize::from(matches!(event, Event::Frame(_)));
            left == 0
        })
        .await;
        packets.swap(0, Relaxed)
    };
    answer_frames(5).await;
    let packets = answer_frames(15).await;
    assert!(packets < 22, "{packets} packets for 15 frames");
}
