//! The public calls, which know the caller by its session cookie.

use std::time::Duration;

use sqlx::{Any, Transaction};
use throng_proto::internal::Standing;
use throng_proto::v1::{
    AccountData, AnswerMergeRequest, DeleteAccountRequest, DeleteAccountResponse, ExportAccountRequest, GetSiteRequest,
    Identity, LogOutRequest, LogOutResponse, MergeOffer, RefreshRequest, SignInRequest, Site, auth_server,
};
use throng_service::{
    ADDRESS_HEADER, Access, EMBEDDED_HEADER, ORIGIN_HEADER, OrTryAgain, Refusal, check_ban, clean_name,
};
use tonic::{Request, Response, Status};

use crate::accounts::{self, Account};
use crate::arrivals::{Admitted, Arrival, SignIn, not_signed_in};
use crate::callers::{self, Caller};
use crate::{Auth, cookies, sanctions, sessions};

/// What a call's headers say of its browser.
struct Browser {
    origin: String,
    address_hash: String,
    cookie: cookies::Cookie,
    token: Option<String>,
}

impl Browser {
    fn of<T>(request: &Request<T>) -> Self {
        let header = |name| {
            request.metadata().get(name).map(|value| String::from_utf8_lossy(value.as_bytes())).unwrap_or_default()
        };
        let cookie = if header(EMBEDDED_HEADER).is_empty() { cookies::SESSION } else { cookies::EMBEDDED_SESSION };
        let (origin, address_hash) = (header(ORIGIN_HEADER).into(), header(ADDRESS_HEADER).into());
        Self { origin, address_hash, cookie, token: cookie.read(&header("cookie")) }
    }

    /// Has it hold `token` from now on, or with none, forget its session.
    fn reply<T>(&self, message: T, token: Option<&str>) -> Result<Response<T>, Status> {
        let lifetime = token.map_or(Duration::ZERO, |_| sessions::LIFETIME);
        let cookie = self.cookie.set(token.unwrap_or_default(), lifetime, &self.origin);
        let mut response = Response::new(message);
        response.metadata_mut().insert("set-cookie", cookie.parse().or_try_again()?);
        Ok(response)
    }
}

/// One call, in a transaction of its own.
struct Visit {
    database: Transaction<'static, Any>,
    browser: Browser,
}

impl Visit {
    async fn check_ban(&mut self, account: &Account) -> Result<(), Status> {
        check_ban(&sanctions::standing(&mut self.database, &account.id).await.or_try_again()?)
    }

    async fn reply<T>(self, message: T, token: Option<&str>) -> Result<Response<T>, Status> {
        self.database.commit().await.or_try_again()?;
        self.browser.reply(message, token)
    }
}

impl Auth {
    async fn signed_in<T>(&self, request: &Request<T>) -> Result<(Visit, Caller), Status> {
        let browser = Browser::of(request);
        let mut database = self.database.begin().await.or_try_again()?;
        match self.caller(&mut database, browser.token.as_deref()).await.or_try_again()? {
            Some(caller) => Ok((Visit { database, browser }, caller)),
            None => database.commit().await.or_try_again().and(Err(not_signed_in())),
        }
    }

    async fn identify(&self, browser: Browser, sign_in: Option<SignIn>) -> Result<Response<Identity>, Status> {
        let arrival = Arrival { token: browser.token.clone(), address_hash: browser.address_hash.clone(), sign_in };
        let Admitted { caller: (session, account), standing, mergeable } = self.arrivals.admit(arrival).await?;
        if standing != Standing::default() {
            // While the store is away, nobody joins a party or a room.
            let _ = self.context.renew_standing(&account.id, &standing).await;
        }
        let lifetime = self.context.timeouts.access_token;
        let access = Access { account_id: account.id.clone(), name: account.name.clone(), unranked: account.unranked };
        let identity = Identity {
            token: self.context.keys.sign(access, lifetime),
            token_seconds: lifetime.as_secs() as u32,
            account_id: account.id,
            name: account.name,
            providers: account.logins.into_iter().map(|login| login.provider).collect(),
            merge_offer: mergeable.map(|guest| MergeOffer { guest_account_id: guest.id, guest_name: guest.name }),
        };
        browser.reply(identity, Some(&session.token))
    }
}

#[tonic::async_trait]
impl auth_server::Auth for Auth {
    async fn get_site(&self, _: Request<GetSiteRequest>) -> Result<Response<Site>, Status> {
        Ok(Response::new(Site {
            providers: self.settings.providers.list(),
            privacy_url: self.settings.privacy_url.clone(),
        }))
    }

    async fn sign_in(&self, request: Request<SignInRequest>) -> Result<Response<Identity>, Status> {
        let SignInRequest { name, unranked } = request.get_ref();
        let name = Some(name).filter(|name| !name.trim().is_empty()).map(|name| clean_name(name)).transpose();
        let name = name.map_err(|why| Refusal::Name.with(Status::invalid_argument(why)))?;
        self.identify(Browser::of(&request), Some(SignIn { name, unranked: *unranked })).await
    }

    async fn refresh(&self, request: Request<RefreshRequest>) -> Result<Response<Identity>, Status> {
        self.identify(Browser::of(&request), None).await
    }

    async fn answer_merge(&self, request: Request<AnswerMergeRequest>) -> Result<Response<Identity>, Status> {
        let (mut visit, (session, account)) = self.signed_in(&request).await?;
        visit.check_ban(&account).await?;
        sessions::withdraw_offer(&mut visit.database, &session.id).await.or_try_again()?;
        let guest = callers::mergeable(&mut visit.database, &session.offered_guest).await.or_try_again()?;
        if let Some(guest) = guest.filter(|_| request.get_ref().merge) {
            accounts::remove(&mut visit.database, &guest.id, Some(&account)).await.or_try_again()?;
        }
        visit.database.commit().await.or_try_again()?;
        self.identify(visit.browser, None).await
    }

    async fn log_out(&self, request: Request<LogOutRequest>) -> Result<Response<LogOutResponse>, Status> {
        let (mut visit, (session, account)) = self.signed_in(&request).await?;
        match request.get_ref().everywhere {
            true => sessions::end_all(&mut visit.database, &account.id).await.or_try_again()?,
            false => sessions::end(&mut visit.database, &session.id).await.or_try_again()?,
        }
        visit.reply(LogOutResponse {}, None).await
    }

    async fn export(&self, request: Request<ExportAccountRequest>) -> Result<Response<AccountData>, Status> {
        let (mut visit, (session, Account { id, name, created_at_ms, logins, .. })) = self.signed_in(&request).await?;
        let sessions_seen_at_ms = sessions::last_refreshes(&mut visit.database, &id).await.or_try_again()?;
        let address_hash = sanctions::last_address(&mut visit.database, &id).await.or_try_again()?;
        visit
            .reply(
                AccountData { account_id: id, name, created_at_ms, logins, sessions_seen_at_ms, address_hash },
                Some(&session.token),
            )
            .await
    }

    async fn delete(&self, request: Request<DeleteAccountRequest>) -> Result<Response<DeleteAccountResponse>, Status> {
        let (mut visit, (_, account)) = self.signed_in(&request).await?;
        // Its login would be free to make another.
        visit.check_ban(&account).await?;
        accounts::remove(&mut visit.database, &account.id, None).await.or_try_again()?;
        visit.reply(DeleteAccountResponse {}, None).await
    }
}
