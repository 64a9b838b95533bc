//! `throng replay`.

use std::net::SocketAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::Args;
use throng_room::{Chat, Replay, SettingsFile};
use tokio_util::sync::CancellationToken;

use crate::Site;
use crate::flags::Flags;
use crate::process::{self, Role};
use crate::settings::Settings;

#[derive(Args)]
pub struct Options {
    file: PathBuf,
    /// Then show it to browsers
    #[arg(long)]
    serve: bool,
    /// Where to show it [default: 127.0.0.1:8080]
    #[arg(long, env = "THRONG_LISTEN", value_name = "ADDR")]
    listen: Option<SocketAddr>,
}

pub async fn run(site: &Site, Options { file, serve, listen }: Options, stop: CancellationToken) -> anyhow::Result<()> {
    let replay = Replay::decode(&std::fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?)?;
    let entry = site.games.iter().find(|game| game.name == replay.game);
    let entry = entry.with_context(|| format!("it is a replay of {:?}, which this program lacks", replay.game))?;
    let game = entry.configure(SettingsFile::parse("the replay's settings", &replay.settings)?, Chat::Off)?;

    let mut verdict = throng_room::Verdict::default();
    let panicked = catch_unwind(AssertUnwindSafe(|| replay.run(&game, &mut verdict)))
        .map(|ran| ran.map(|()| false))
        .unwrap_or(Ok(true))?;
    let outcome = match (panicked, verdict.same_end) {
        (true, _) => "the rules panicked",
        (false, Some(true)) => "it ends in the recorded state",
        (false, Some(false)) => {
            "it does not end in the recorded state: the rules have changed, or are not deterministic"
        }
        (false, None) => "the panic that was recorded did not happen",
    };
    let summary = format!("after {} ticks of {}, {outcome}", verdict.ticks, replay.game);
    if !serve && (panicked || verdict.same_end == Some(false)) {
        bail!(summary);
    }
    println!("Replayed: {summary}");
    if !serve {
        return Ok(());
    }
    ensure!(verdict.ticks > 0, "there is nothing to show");

    let folder = tempfile::TempDir::new()?;
    let mut settings =
        Settings::load(Flags { listen, data_dir: Some(folder.path().into()), ..Flags::default() }, site)?;
    settings.on_offer = vec![replay.screening(&game, &verdict)];
    // Those who only watch do not keep a room open.
    settings.timeouts.empty_room = Duration::from_secs(24 * 60 * 60);
    process::run(site, Role::Alone, settings, stop).await
}
