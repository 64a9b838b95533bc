use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use throng_service::Service;
use tokio_util::sync::CancellationToken;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::flags::Flags;
use crate::process::{self, Role};
use crate::settings::Settings;
use crate::telemetry::{LogFormat, Telemetry};
use crate::{Site, backup, reference, replay, scaffold};

/// Runs every service in one process, unless a command is given.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Run some services as part of a cluster, on Redis and PostgreSQL
    Serve {
        #[arg(required = true, value_name = "SERVICE", value_parser = service_parser())]
        services: Vec<Service>,
        #[command(flatten)]
        flags: Box<Flags>,
    },
    /// Load a site with bots, and report what they saw
    Loadtest(throng_loadtest::Options),
    /// Write a crate with a small game, to make your own from
    New(scaffold::Options),
    /// Run a recorded room again, and check that it ends the same
    Replay(replay::Options),
    /// Copy a lone process's database to a file, while it runs
    Backup(backup::Options),
    /// Replace a lone process's database with a backup, while it is stopped
    Restore(backup::Options),
    /// Print every setting, as Markdown
    Settings,
    /// Exit with 0 if the process with this internal address is serving
    Health { address: String },
}

fn service_parser() -> impl TypedValueParser<Value = Service> {
    PossibleValuesParser::new(Service::ALL.map(Service::name))
        .try_map(|name| Service::ALL.into_iter().find(|service| service.name() == name).ok_or("no such service"))
}

pub fn main(site: &Site) -> ExitCode {
    // Each WebSocket is an open file, and many systems start with a limit of 256 or 1,024.
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        eprintln!("warning: could not raise the open-file limit: {error}");
    }
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .on_thread_park(throng_transport::let_messages_gather)
        .build();
    let outcome = runtime.map_err(anyhow::Error::from).and_then(|runtime| {
        let outcome = runtime.block_on(async {
            let mut telemetry = None;
            let start =
                |format, services: &[Service]| Telemetry::start(format, services).map(|it| telemetry = Some(it));
            let outcome = execute(site, Cli::parse(), stop_on_signal()?, start).await;
            if let Some(telemetry) = telemetry {
                telemetry.stop().await;
            }
            outcome
        });
        runtime.shutdown_timeout(Duration::from_secs(1));
        outcome
    });
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

pub async fn run(
    site: &Site,
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    execute(site, Cli::parse_from(arguments), stop, |_, _| Ok(())).await
}

async fn execute(
    site: &Site,
    cli: Cli,
    stop: CancellationToken,
    mut start_telemetry: impl FnMut(LogFormat, &[Service]) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    // An error only means that it is installed already.
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
    if !matches!(cli.command, None | Some(Command::Serve { .. })) {
        start_telemetry(LogFormat::Text, &[])?;
    }
    let mut settings_for = |role: &Role, flags| {
        let settings = Settings::load(flags, site)?;
        start_telemetry(settings.flags.log_format.unwrap_or_default(), role.services()).map(|()| settings)
    };
    match cli.command {
        None => process::run(site, Role::Alone, settings_for(&Role::Alone, cli.flags)?, stop).await,
        Some(Command::Serve { services, flags }) => {
            let role = Role::InCluster(services);
            let settings = settings_for(&role, *flags)?;
            process::run(site, role, settings, stop).await
        }
        Some(Command::Backup(options)) => backup::back_up(site, options).await,
        Some(Command::Restore(options)) => backup::restore(site, options).await,
        Some(Command::Settings) => Ok(std::io::stdout().write_all(reference::page().as_bytes())?),
        Some(Command::New(options)) => scaffold::run(options),
        Some(Command::Replay(options)) => replay::run(site, options, stop).await,
        Some(Command::Health { address }) => check_health(&address).await,
        Some(Command::Loadtest(options)) => {
            let report = throng_loadtest::run(&options, &Settings::load(Flags::default(), site)?.games, stop).await?;
            println!("{report}");
            if options.json {
                println!("{}", report.to_json());
            }
            anyhow::ensure!(report.joined > 0, "no player could join");
            Ok(())
        }
    }
}

async fn check_health(address: &str) -> anyhow::Result<()> {
    let endpoint =
        tonic::transport::Endpoint::from_shared(format!("http://{address}"))?.timeout(Duration::from_secs(2));
    let channel = endpoint.connect().await.with_context(|| format!("nothing answers at {address}"))?;
    let answer = HealthClient::new(channel).check(HealthCheckRequest::default()).await?;
    anyhow::ensure!(answer.get_ref().status() == ServingStatus::Serving, "it is stopping");
    Ok(())
}

/// The first Ctrl-C or SIGTERM stops the process in good order, and a second Ctrl-C at once.
fn stop_on_signal() -> std::io::Result<CancellationToken> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);

    let stop = CancellationToken::new();
    let signalled = stop.clone();
    tokio::spawn(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        signalled.cancel();
        // A terminal's Ctrl-C may arrive twice, when a wrapper passes it on as well.
        let _ =
            tokio::time::timeout(Duration::from_millis(500), async { while interrupt.recv().await.is_some() {} }).await;
        interrupt.recv().await;
        std::process::exit(130);
    });
    Ok(stop)
}
