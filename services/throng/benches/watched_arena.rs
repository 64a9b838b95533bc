//! The server's side of `scripts/bad-link`: the reference crowd on a real site, which prints the truth of each tick.
//!
//! Its arguments are the crowd's size, its profile and the site's port, and then flags for the site. Node has no WebTransport, so
//! it also carries probes' connections. Each line of input is `PROBE join UDP_PORT` or `PROBE send HEX`.

use std::collections::HashMap;
use std::process::Stdio;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use prost::Message;
use serde::{Deserialize, Serialize};
use serde_json::json;
use throng::{Decision, Descriptor, Game, PlayerId, Random, Sight, Site, World};
use throng_client::{Api, Link, Transport};
use throng_games::melee::{Melee, Settings, value};
use throng_proto::v1::{ClientMessage, Endpoint, Hello, client_message, hello};
use throng_transport::Payload;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

const ADMIN_TOKEN: &str = "only-for-this-benchmark";
const CROWD: &str = include_str!("../../../loadtest/reference-crowd.toml");

/// Printed on a thread of their own, so that the room does not wait when their reader pauses.
static TRUTHS: LazyLock<mpsc::UnboundedSender<serde_json::Value>> = LazyLock::new(|| {
    let (sender, mut truths) = mpsc::unbounded_channel();
    std::thread::spawn(move || {
        std::iter::from_fn(|| truths.blocking_recv()).for_each(|truth| println!("truth {truth}"))
    });
    sender
});

#[derive(Clone, Serialize, Deserialize)]
struct Watched(Melee);

impl Game for Watched {
    const NAME: &'static str = Melee::NAME;
    const DEFAULTS: &'static str = Melee::DEFAULTS;
    type Settings = Settings;

    fn describe(settings: &Settings) -> Descriptor {
        Melee::describe(settings)
    }

    fn new(world: &mut World, settings: &Settings) -> Self {
        Self(Melee::new(world, settings))
    }

    fn join(&mut self, world: &mut World, settings: &Settings, player: PlayerId) {
        self.0.join(world, settings, player);
    }

    fn leave(&mut self, world: &mut World, settings: &Settings, player: PlayerId) {
        self.0.leave(world, settings, player);
    }

    fn tick(&mut self, world: &mut World, settings: &Settings) {
        self.0.tick(world, settings);
        let fighters = world.avatars().into_iter().filter_map(|(_, id)| {
            let fighter = world.entity(id)?;
            Some((id.index(), fighter.position.x, fighter.position.y, fighter.values[value::HEALTH]))
        });
        let strikes = world.players().flat_map(|(id, player)| player.actions.iter().map(move |_| id.index()));
        let at_ms = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1000.0;
        let truth = json!({ "atMs": at_ms, "fighters": Vec::from_iter(fighters), "strikes": Vec::from_iter(strikes) });
        drop(TRUTHS.send(truth));
    }

    fn bot(sight: &Sight, settings: &Settings, random: &mut Random) -> Decision {
        Melee::bot(sight, settings, random)
    }
}

async fn carry(
    api: Api,
    probe: String,
    port: u32,
    mut outgoing: mpsc::UnboundedReceiver<Payload>,
) -> anyhow::Result<()> {
    let admission = api.with_token(&api.guest(&format!("Probe {probe}"), true).await?.token).join("melee", 0).await?;
    let endpoint = Endpoint { port, ..admission.endpoint.unwrap_or_default() };
    let mut link = Link::open(&api, &endpoint, Transport::WebTransport).await?;
    let hello = Hello {
        protocol: throng_proto::PROTOCOL,
        pass: Some(hello::Pass::Ticket(admission.ticket)),
        ..Hello::default()
    };
    link.send(Payload::Message(
        ClientMessage { kind: Some(client_message::Kind::Hello(hello)) }.encode_to_vec().into(),
    ));
    loop {
        tokio::select! {
            Some(payload) = outgoing.recv() => link.send(payload),
            payload = link.receive() => {
                let payload = payload.map_err(|reason| anyhow::anyhow!("probe {probe} was cut off: {reason:?}"))?;
                println!("{probe} {}", hex::encode(payload.to_tagged()));
            }
        }
    }
}

async fn serve_probes(url: String) -> anyhow::Result<()> {
    let ((typed, mut lines), mut probes) = (mpsc::unbounded_channel(), HashMap::new());
    std::thread::spawn(move || std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| typed.send(line)));
    let mut carried = tokio::task::JoinSet::new();
    while let Some(line) = lines.recv().await {
        match Vec::from_iter(line.split(' '))[..] {
            [probe, "join", port] => {
                let (sender, outgoing) = mpsc::unbounded_channel();
                probes.insert(probe.to_owned(), sender);
                carried.spawn(carry(Api::new(&url, Some(ADMIN_TOKEN))?, probe.into(), port.parse()?, outgoing));
            }
            [probe, "send", bytes] => {
                Payload::from_tagged(hex::decode(bytes)?.into()).map(|payload| probes[probe].send(payload));
            }
            _ => anyhow::bail!("cannot read {line:?}"),
        }
        if let Some(ended) = carried.try_join_next() {
            return ended?;
        }
    }
    Ok(())
}

/// In the server's process, the bots' CPU time would count as the shard's, and overload it.
async fn run_crowd(url: &str, players: &str, profile: &str) -> anyhow::Result<()> {
    while tokio::net::TcpStream::connect(url.trim_start_matches("http://")).await.is_err() {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    // Bots would not be on the server's machine, so they get only the time that it leaves. With `nice`, their core
    // would still look busy, and the system would crowd the room onto the other.
    let mut crowd = tokio::process::Command::new("chrt");
    crowd.args(["--idle", "0"]).arg(std::env::current_exe()?).stdin(Stdio::null()).kill_on_drop(true);
    crowd.args(["loadtest", "--admin-token", ADMIN_TOKEN, "--url", url, "--seconds=600"]);
    Ok(crowd.args(["--players", players, "--profile", profile]).status().await.map(drop)?)
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let (site, stop) = (Site::new("Watched").game::<Watched>(), CancellationToken::new());
    if arguments.first().is_some_and(|word| word == "loadtest") {
        return site.run(std::env::args(), stop).await;
    }
    let [players, profile, port, flags @ ..] = &arguments[..] else {
        println!("Run scripts/bad-link.");
        return Ok(());
    };
    let folder = tempfile::TempDir::new()?;
    let (url, token) = (format!("http://127.0.0.1:{port}"), format!("--admin-token={ADMIN_TOKEN}"));
    // The fallen start again far off, so a pile that fights never fills.
    let config = folder.path().join("throng.toml");
    std::fs::write(
        &config,
        if profile == "pileup" { CROWD.replace("damage = 25", "damage = 0") } else { CROWD.into() },
    )?;
    let server =
        ["throng", &token, "--config", &config.to_string_lossy(), "--data-dir", &folder.path().to_string_lossy()]
            .map(String::from);
    tokio::select! {
        outcome = site.run(server.iter().chain(flags), stop) => outcome,
        outcome = run_crowd(&url, players, profile) => outcome,
        outcome = serve_probes(url.clone()) => outcome,
    }
}
