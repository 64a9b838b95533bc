//! The two legs of the authorization code flow.

use std::collections::HashMap;

use throng_proto::internal::{LoginRequest, Redirect, login_server};
use throng_service::{OrTryAgain, random_id};
use throng_store::now_ms;
use tonic::{Request, Response, Status};
use url::Url;

use crate::accounts::{self, Account, Login};
use crate::providers::{Attempt, Provider};
use crate::sessions::{self, Session, hash};
use crate::{Auth, cookies};

fn parameters(query: &str) -> HashMap<String, String> {
    url::form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

/// Where `next` leads, if that is on our own origin, and otherwise the front page.
fn own_path(origin: &str, next: Option<&String>) -> String {
    let ours = |next: &String| {
        let (site, url) = Url::parse(origin).and_then(|site| Ok((site.origin(), site.join(next)?))).ok()?;
        // A browser reads a path that starts with two slashes as another host.
        (url.origin() == site && url.path().starts_with('/') && !url.path().starts_with("//"))
            .then(|| url[url::Position::BeforePath..].to_owned())
    };
    next.and_then(ours).unwrap_or("/".into())
}

fn attempt_id(provider: &Provider, state: &str, browser: &str) -> String {
    hash(&[&provider.name, state, browser].map(hash).concat())
}

fn provider_failed(provider: &Provider, error: &anyhow::Error) -> Status {
    tracing::warn!(provider = provider.name, error = ?format!("{error:#}"), "a login failed");
    // Not UNAVAILABLE, which would have the gateway spend the attempt again on another replica.
    Status::aborted(format!("{} did not answer, or did not confirm the login. Try again in a moment.", provider.title))
}

impl Auth {
    fn provider(&self, request: &LoginRequest) -> Result<(&Provider, String), Status> {
        let provider = self.settings.providers.get(&request.provider);
        let provider = provider.ok_or_else(|| Status::not_found("This site has no such way to log in."))?;
        Ok((provider, format!("{}/login/{}/callback", request.origin, provider.name)))
    }

    /// Deleting it is what makes a callback work only once.
    async fn take_attempt(&self, id: &str) -> sqlx::Result<Option<(String, String, String)>> {
        let mut transaction = self.database.begin().await?;
        let take = sqlx::query_as(
            "DELETE FROM login_attempts WHERE id = $1 AND expires_at_ms > $2 RETURNING verifier, nonce, next_path",
        );
        let attempt = take.bind(id).bind(now_ms()).fetch_optional(&mut *transaction).await?;
        transaction.commit().await.map(|()| attempt)
    }

    /// Always starts a new session, so that one which was planted in the browser gains nothing.
    async fn log_in(&self, login: &Login<'_>, token: Option<&str>) -> sqlx::Result<Session> {
        let mut database = self.database.begin().await?;
        let caller = self.caller(&mut database, token).await?;
        if let Some((session, _)) = &caller {
            sessions::end(&mut database, &session.id).await?;
        }
        let (account_id, offered_guest) = match (accounts::owner(&mut database, login).await?, caller) {
            (Some(owner), Some((_, guest))) if guest.logins.is_empty() => (owner, guest.id),
            (Some(owner), Some((session, same))) if same.id == owner => (owner, session.offered_guest),
            (Some(owner), _) => (owner, String::new()),
            (None, caller) => {
                // Another identity from the same provider is another person at the same computer.
                let linkable =
                    caller.filter(|(_, account)| account.logins.iter().all(|had| had.provider != login.provider));
                let (id, offered_guest) = match linkable {
                    Some((session, account)) => (account.id, session.offered_guest),
                    None => {
                        let account = Account::new(None, false);
                        accounts::create(&mut database, &[&account]).await?;
                        (account.id, String::new())
                    }
                };
                accounts::link(&mut database, &id, login).await?;
                (id, offered_guest)
            }
        };
        crate::outbox::post_login(&mut database, &account_id).await?;
        let session = Session::new(&account_id, &offered_guest);
        sessions::start(&mut database, &[&session]).await?;
        database.commit().await.map(|()| session)
    }
}

#[tonic::async_trait]
impl login_server::Login for Auth {
    async fn begin(&self, request: Request<LoginRequest>) -> Result<Response<Redirect>, Status> {
        let (request, lifetime) = (request.into_inner(), self.context.timeouts.login);
        let (provider, redirect_url) = self.provider(&request)?;
        let attempt =
            Attempt { redirect_url, state: random_id::<16>(), verifier: random_id::<32>(), nonce: random_id::<16>() };
        let location = provider.authorization_url(&attempt).await.map_err(|error| provider_failed(provider, &error))?;

        // Kept if there is one, so that logins begun in two tabs both work.
        let browser = cookies::BROWSER
            .read(&request.cookies)
            .filter(|kept| hex::decode(kept).is_ok_and(|bytes| bytes.len() == 16));
        let browser = browser.unwrap_or_else(random_id::<16>);
        let mut transaction = self.database.begin().await.or_try_again()?;
        sqlx::query("INSERT INTO login_attempts VALUES ($1, $2, $3, $4, $5)")
            .bind(attempt_id(provider, &attempt.state, &browser))
            .bind(attempt.verifier)
            .bind(attempt.nonce)
            .bind(own_path(&request.origin, parameters(&request.query).get("next")))
            .bind(now_ms() + lifetime.as_millis() as i64)
            .execute(&mut *transaction)
            .await
            .or_try_again()?;
        transaction.commit().await.or_try_again()?;
        let cookie = cookies::BROWSER.set(&browser, lifetime.max(std::time::Duration::from_secs(1)), &request.origin);
        Ok(Response::new(Redirect { location: location.into(), set_cookies: vec![cookie] }))
    }

    async fn finish(&self, request: Request<LoginRequest>) -> Result<Response<Redirect>, Status> {
        let request = request.into_inner();
        let ((provider, redirect_url), mut answer) = (self.provider(&request)?, parameters(&request.query));
        let (state, browser) = (answer.remove("state").unwrap_or_default(), cookies::BROWSER.read(&request.cookies));
        let attempt =
            self.take_attempt(&attempt_id(provider, &state, &browser.unwrap_or_default())).await.or_try_again()?;
        let stale = "This login has expired, was used already, or began in another browser. Start it again.";
        let (verifier, nonce, location) = attempt.ok_or_else(|| Status::failed_precondition(stale))?;
        let code = answer.remove("code").ok_or_else(|| match answer.get("error").map(String::as_str) {
            Some("access_denied") => Status::permission_denied(format!(
                "You did not allow the login with {}. Nothing has changed.",
                provider.title
            )),
            error => provider_failed(provider, &anyhow::anyhow!("it answered {error:?}")),
        })?;

        let subject = provider.subject(&Attempt { redirect_url, state, verifier, nonce }, code).await;
        let subject = subject.map_err(|error| provider_failed(provider, &error))?;
        let login = Login { provider: &provider.name, issuer: &provider.issuer, subject: &subject };
        let session = self.log_in(&login, cookies::SESSION.read(&request.cookies).as_deref()).await.or_try_again()?;
        let cookie = cookies::SESSION.set(&session.token, sessions::LIFETIME, &request.origin);
        Ok(Response::new(Redirect { location, set_cookies: vec![cookie] }))
    }
}
