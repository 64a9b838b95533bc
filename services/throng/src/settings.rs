//! Settings come from flags, then `THRONG_*` variables, then the file, then the defaults.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use throng_auth::{ProviderSettings, Providers};
use throng_room::{Chat, ConfiguredGame, GameEntry, SettingsError, SettingsFile};
use throng_service::Timeouts;

use crate::Site;
use crate::flags::Flags;

pub fn configure_games(
    file: &mut SettingsFile<'_>,
    games: &[GameEntry],
    chat: Chat,
) -> Result<Vec<Arc<ConfiguredGame>>, SettingsError> {
    let mut tables = file.take("games")?;
    let configured =
        games.iter().map(|game| game.configure(tables.take(game.name)?, chat)).collect::<Result<_, _>>()?;
    tables.expect_empty(&games.iter().map(|game| game.name).collect::<Vec<_>>().join(", ")).map(|()| configured)
}

pub struct Settings {
    pub flags: Flags,
    pub timeouts: Timeouts,
    pub providers: Providers,
    pub games: Vec<Arc<ConfiguredGame>>,
    /// Those that players are offered: all of them, unless a replay is shown.
    pub on_offer: Vec<Arc<ConfiguredGame>>,
}

impl Settings {
    pub fn load(flags: Flags, site: &Site) -> anyhow::Result<Self> {
        let (name, text) = read_text(flags.config.as_deref())?;
        let mut file = SettingsFile::parse(&name, &text)?;
        let timeouts = file.take("timeouts")?.read()?;
        let providers = Providers::new(with_variables(file.take("login")?.read()?))?;
        let mut rest = file.clone();
        rest.take("games")?;
        let mut flags = flags.or(rest.read()?);
        let configured = configure_games(&mut file, &site.games, flags.chat.unwrap_or_default())?;
        anyhow::ensure!(
            flags.simulate_loss.is_none_or(|loss| (0.0..=100.0).contains(&loss)),
            "the simulated loss is a percentage, from 0 to 100"
        );

        let secrets = [
            ("secret", &flags.secret, 32),
            ("previous secret", &flags.previous_secret, 32),
            ("shop token", &flags.shop_token, 32),
            ("admin token", &flags.admin_token, 16),
        ];
        for (what, value, length) in secrets {
            anyhow::ensure!(
                value.as_ref().is_none_or(|value| value.len() >= length),
                "the {what} must have at least {length} characters; `openssl rand -hex 32` makes a good one"
            );
        }
        // Part of such a password would be taken for the host, and show in errors.
        for url in [&flags.redis_url, &flags.database_url].into_iter().flatten() {
            let after_host = url.split_once("://").and_then(|(_, rest)| rest.split_once(['/', '?', '#']));
            anyhow::ensure!(
                after_host.is_none_or(|(_, after)| !after.contains('@')),
                "a password in a URL must have / ? # and @ written as %2F %3F %23 and %40"
            );
        }
        check_tls(&mut flags)?;
        let web_page =
            |text: &String| url::Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        for url in [&flags.public_url, &flags.region_url, &flags.privacy_url].into_iter().flatten() {
            web_page(url).with_context(|| format!("{url:?} must start with https:// or http://"))?;
        }
        for url in [&mut flags.public_url, &mut flags.region_url] {
            *url = url.as_ref().and_then(web_page).map(|url| url.origin().ascii_serialization());
        }
        for portal in flags.portals.iter_mut().flatten() {
            *portal = origin_of(portal).with_context(|| {
                format!("the portal {portal:?} is not an origin such as https://games.example.com, with no wildcard")
            })?;
        }
        Ok(Self { flags, timeouts, providers, on_offer: configured.clone(), games: configured })
    }
}

/// Apps have schemes of their own, such as `capacitor://localhost`.
fn origin_of(text: &str) -> Option<String> {
    let url = url::Url::parse(text.trim()).ok()?;
    let plain = |host: &str| host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_[]:".contains(c));
    let host = &url[url::Position::BeforeHost..url::Position::AfterPort];
    (url.has_host() && plain(host)).then(|| format!("{}://{host}", url.scheme()))
}

/// A file's name and text; with no file, both are empty.
pub fn read_text(path: Option<&Path>) -> anyhow::Result<(String, String)> {
    let name = path.map(|path| path.display().to_string()).unwrap_or_default();
    let text = path.map(std::fs::read_to_string).transpose();
    Ok((name.clone(), text.with_context(|| format!("cannot read {name} as UTF-8 text"))?.unwrap_or_default()))
}

fn check_tls(flags: &mut Flags) -> anyhow::Result<()> {
    let (files, acme) = (flags.tls_certificate.is_some(), flags.domain.is_some());
    anyhow::ensure!(files == flags.tls_key.is_some(), "--tls-certificate and --tls-key go together");
    anyhow::ensure!(
        !(files && acme),
        "pass --domain to get a certificate, or --tls-certificate to bring one, not both"
    );
    anyhow::ensure!(
        files || acme || flags.redirect_listen.is_none(),
        "--redirect-listen needs --domain or --tls-certificate"
    );
    anyhow::ensure!(flags.domain.as_ref().is_none_or(|names| !names.is_empty()), "the list of domains is empty");
    for name in flags.domain.iter_mut().flatten() {
        *name = match url::Host::parse(name.trim().trim_end_matches('.')) {
            Ok(url::Host::Domain(domain)) if !domain.contains('*') => domain,
            _ => anyhow::bail!("{name:?} is not a domain such as play.example.com, with no scheme, port or wildcard"),
        };
    }
    Ok(())
}

/// `THRONG_LOGIN_GOOGLE_CLIENT_ID` is `client_id` under `[login.google]`, and so on.
fn with_variables(mut providers: BTreeMap<String, ProviderSettings>) -> BTreeMap<String, ProviderSettings> {
    type Field = fn(&mut ProviderSettings) -> &mut Option<String>;
    let fields: [(&str, Field); 4] = [
        ("_CLIENT_ID", |provider| &mut provider.client_id),
        ("_CLIENT_SECRET", |provider| &mut provider.client_secret),
        ("_ISSUER", |provider| &mut provider.issuer),
        ("_TITLE", |provider| &mut provider.title),
    ];
    for (variable, value) in
        std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
    {
        for (suffix, field) in fields {
            if let Some(name) = variable
                .strip_prefix("THRONG_LOGIN_")
                .and_then(|rest| rest.strip_suffix(suffix))
                .filter(|_| !value.is_empty())
            {
                *field(providers.entry(name.to_lowercase().replace('_', "-")).or_default()) = Some(value.clone());
            }
        }
    }
    providers
}
