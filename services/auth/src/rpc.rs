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
use crate::sessions::{self, Session};
use crate::{Auth, cookies, sanctions};

/// One call, in its transaction.
struct Visit {
    database: Transaction<'static, Any>,
    origin: String,
    address_hash: String,
    cookie: cookies::Cookie,
}

type Caller = (Session, Account);

impl Visit {
    async fn unbanned(&mut self, account: &Account) -> Result<Standing, Status> {
        let standing = sanctions::standing(&mut self.database, &account.id).await.or_try_again()?;
        check_ban(&standing).map(|()| standing)
    }

    /// The guest that a session may merge. One under a sanction would shed it that way.
    async fn mergeable(&mut self, guest_id: &str) -> Result<Option<Account>, Status> {
        let Some(guest) = accounts::find_guest(&mut self.database, guest_id).await.or_try_again()? else {
            return Ok(None);
        };
        let standing = sanctions::standing(&mut self.database, guest_id).await.or_try_again()?;
        Ok((standing == Standing::default()).then_some(guest))
    }

    /// Commits, and has the browser hold `token` from now on, or with none, forget its session.
    async fn reply<T>(self, message: T, token: Option<&str>) -> Result<Response<T>, Status> {
        self.database.commit().await.or_try_again()?;
        let lifetime = token.map_or(Duration::ZERO, |_| sessions::LIFETIME);
        let cookie = self.cookie.set(token.unwrap_or_default(), lifetime, &self.origin);
        let mut response = Response::new(message);
        response.metadata_mut().insert("set-cookie", cookie.parse().or_try_again()?);
        Ok(response)
    }
}

impl Auth {
    async fn visit<T>(&self, request: &Request<T>) -> Result<(Visit, Option<Caller>), Status> {
        let header = |name| {
            request.metadata().get(name).map(|value| String::from_utf8_lossy(value.as_bytes())).unwrap_or_default()
        };
        let cookie = if header(EMBEDDED_HEADER).is_empty() { cookies::SESSION } else { cookies::EMBEDDED_SESSION };
        let token = cookie.read(&header("cookie"));
        let mut database = self.database.begin().await.or_try_again()?;
        let caller = self.caller(&mut database, token.as_deref()).await.or_try_again()?;
        Ok((
            Visit {
                database,
                origin: header(ORIGIN_HEADER).into(),
                address_hash: header(ADDRESS_HEADER).into(),
                cookie,
            },
            caller,
        ))
    }

    pub(crate) async fn caller(
        &self,
        database: &mut sqlx::AnyConnection,
        token: Option<&str>,
    ) -> sqlx::Result<Option<Caller>> {
        let Some(session) = sessions::resume(database, token, self.context.timeouts.refresh_rotation).await? else {
            return Ok(None);
        };
        Ok(accounts::find(database, &session.account_id).await?.map(|account| (session, account)))
    }

    async fn signed_in<T>(&self, request: &Request<T>) -> Result<(Visit, Caller), Status> {
        match self.visit(request).await? {
            (visit, Some(caller)) => Ok((visit, caller)),
            (visit, None) => {
                visit.database.commit().await.or_try_again()?;
                Err(Status::unauthenticated("You are not signed in."))
            }
        }
    }

    async fn identify(&self, mut visit: Visit, (session, account): Caller) -> Result<Response<Identity>, Status> {
        let standing = visit.unbanned(&account).await?;
        sanctions::note_address(&mut visit.database, &account.id, &visit.address_hash).await.or_try_again()?;
        let guest = visit.mergeable(&session.offered_guest).await?;
        let lifetime = self.context.timeouts.access_token;
        let access = Access { account_id: account.id.clone(), name: account.name.clone(), unranked: account.unranked };
        let identity = Identity {
            token: self.context.keys.sign(access, lifetime),
            token_seconds: lifetime.as_secs() as u32,
            account_id: account.id.clone(),
            name: account.name,
            providers: account.logins.into_iter().map(|login| login.provider).collect(),
            merge_offer: guest.map(|guest| MergeOffer { guest_account_id: guest.id, guest_name: guest.name }),
        };
        let reply = visit.reply(identity, Some(&session.token)).await?;
        if standing != Standing::default() {
            // While the store is away, nobody joins a party or a room.
            let _ = self.context.renew_standing(&account.id, &standing).await;
        }
        Ok(reply)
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
        let (mut visit, caller) = self.visit(&request).await?;
        let caller = match caller {
            Some((session, mut account)) => {
                if let Some(name) = name.filter(|name| *name != account.name) {
                    accounts::rename(&mut visit.database, &account.id, &name).await.or_try_again()?;
                    account.name = name;
                }
                (session, account)
            }
            None => {
                if sanctions::bars(&mut visit.database, &visit.address_hash).await.or_try_again()? {
                    let barred = "New guests from your network cannot play just now. Log in, or try again later.";
                    return Err(Refusal::BarredAddress.with(Status::permission_denied(barred)));
                }
                let account = accounts::create(&mut visit.database, name, *unranked).await.or_try_again()?;
                (sessions::start(&mut visit.database, &account.id, "").await.or_try_again()?, account)
            }
        };
        self.identify(visit, caller).await
    }

    async fn refresh(&self, request: Request<RefreshRequest>) -> Result<Response<Identity>, Status> {
        let (visit, caller) = self.signed_in(&request).await?;
        self.identify(visit, caller).await
    }

    async fn answer_merge(&self, request: Request<AnswerMergeRequest>) -> Result<Response<Identity>, Status> {
        let (mut visit, (mut session, account)) = self.signed_in(&request).await?;
        let offered = sessions::withdraw_offer(&mut visit.database, &mut session).await.or_try_again()?;
        let guest = visit.mergeable(&offered).await?;
        if let Some(guest) = guest.filter(|_| request.get_ref().merge) {
            accounts::remove(&mut visit.database, &guest.id, Some(&account)).await.or_try_again()?;
        }
        self.identify(visit, (session, account)).await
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
        visit.unbanned(&account).await?;
        accounts::remove(&mut visit.database, &account.id, None).await.or_try_again()?;
        visit.reply(DeleteAccountResponse {}, None).await
    }
}
