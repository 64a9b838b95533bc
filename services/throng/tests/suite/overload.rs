//! A shard with more to do than it has time for.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use throng::{Decision, Descriptor, Game, PlayerId, Random, Sight, World};
use throng_arena_shard::Strain;
use throng_client::{Player, Transport};
use throng_transport::TICK;

use crate::support::cluster::{Cluster, QUICK};
use crate::support::play::{admit, play_until};
use crate::upgrades::Build;

static TOILING: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Serialize, Deserialize)]
struct Heavy {}

impl Game for Heavy {
    const NAME: &'static str = "heavy";
    const DEFAULTS: &'static str = "";
    type Settings = Self;

    fn describe(_: &Self) -> Descriptor {
        Descriptor::default()
    }

    fn new(_: &mut World, _: &Self) -> Self {
        Self {}
    }

    fn join(&mut self, _: &mut World, _: &Self, _: PlayerId) {}

    fn tick(&mut self, _: &mut World, _: &Self) {
        let began = Instant::now();
        while TOILING.load(Relaxed) && began.elapsed() < Duration::from_millis(31) {
            std::hint::spin_loop();
        }
    }

    fn bot(_: &Sight, _: &Self, _: &mut Random) -> Decision {
        Decision::default()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_room_whose_ticks_are_nearly_too_slow_thins_its_frames() {
    let cluster = Cluster::new(QUICK).await;
    let (_front, shard) = (cluster.serve_front().await, Build::start::<Heavy>(&cluster).await);
    let admission = admit(&cluster.api, "heavy", "a").await;
    let mut player = Player::enter(&cluster.api, admission, Transport::WebTransport).await.unwrap();
    for toiling in [true, false] {
        TOILING.store(toiling, Relaxed);
        play_until(&mut player, |player, _| player.replica.own.thinned == toiling).await;
    }
    shard.stop().await;
}

/// Whether a room whose ticks take 12 ms ever thins, if it is paused for so long before each tick.
fn thins(pause_ms: impl Fn(u32) -> u64) -> bool {
    let (mut strain, mut behind, took) = (Strain::default(), Duration::ZERO, Duration::from_millis(12));
    (0..300).any(|tick| {
        let late = behind + Duration::from_millis(pause_ms(tick));
        strain.note_tick(late, took);
        behind = (late + took).saturating_sub(TICK);
        strain.is_high()
    })
}

#[test]
fn a_room_thins_if_it_is_paused_again_and_again_but_not_for_one_pause() {
    for pause_ms in [50, 130, 190, 2000] {
        assert!(!thins(|tick| if tick == 100 { pause_ms } else { 0 }), "{pause_ms} ms");
    }
    assert!(thins(|_| 18));
    assert!(thins(|tick| if tick % 3 == 0 { 60 } else { 0 }), "as under a container's CPU limit");
}
