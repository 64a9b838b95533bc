use std::sync::Arc;
use std::time::Duration;

use throng_proto::internal::accounts_client::AccountsClient;
use throng_proto::internal::{GetRecordRequest, KeepRequest, NotePartyRequest, Record, careers_server};
use throng_proto::v1::{
    BuyRequest, Catalog, Done, ExportProgressRequest, GetCatalogRequest, GetProgressRequest, GrantRequest,
    GrantResponse, PlayerProgress, ProgressData, Slot, WearRequest, progress_server, shop_server,
};
use throng_service::{Access, Context, OrTryAgain, OutfitPass, Refusal, Service, same_secret, try_again};
use throng_store::now_ms;
use tonic::{Code, Request, Response, Status};

use crate::departures::DEPARTED;
use crate::follower::Follower;
use crate::shop::no_account;
use crate::{Event, Ledger};

const OUTFIT_PASS_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_ID_BYTES: usize = 128;

type Answer<T> = Result<Response<T>, Status>;

pub struct Calls {
    pub ledger: Ledger,
    pub follower: Follower,
    pub shop_token: Option<String>,
    pub context: Arc<Context>,
}

impl Calls {
    fn caller<T>(&self, request: &Request<T>) -> Result<String, Status> {
        Access::of(request, &self.context.keys).map(|access| access.account_id)
    }

    async fn show(&self, account_id: String) -> Answer<PlayerProgress> {
        let progress = self.ledger.progress(&account_id, now_ms()).await.or_try_again()?;
        let pass = OutfitPass { account_id, codes: self.ledger.outfit(&progress.worn) };
        Ok(Response::new(PlayerProgress {
            outfit_pass: self.context.keys.sign(pass, OUTFIT_PASS_LIFETIME),
            ..progress
        }))
    }

    fn check_shop_token<T>(&self, request: &Request<T>) -> Result<(), Status> {
        let shown = request.metadata().get("authorization").and_then(|value| value.as_bytes().strip_prefix(b"Bearer "));
        let right =
            self.shop_token.as_ref().zip(shown).is_some_and(|(token, shown)| same_secret(token.as_bytes(), shown));
        right
            .then_some(())
            .ok_or_else(|| Refusal::ShopToken.with(Status::unauthenticated("That is not the shop token.")))
    }

    /// Has auth keep the buyer's account for good. One that it does not know may have been merged.
    async fn secure_account(&self, account_id: &str) -> Result<(), Status> {
        let keep = async |auth| AccountsClient::new(auth).keep(KeepRequest { account_id: account_id.into() }).await;
        match self.context.peers.call(Service::Auth, keep).await {
            Err(status) if status.code() == Code::NotFound => {}
            kept => return kept.map(drop),
        }
        self.follower.catch_up().await.accounts.then_some(()).ok_or_else(try_again)?;
        let mut database = self.ledger.database.snapshot().await.or_try_again()?;
        let heir = DEPARTED.successor(&mut database, account_id).await.or_try_again()?;
        heir.filter(|heir| heir != account_id).map(drop).ok_or_else(no_account)
    }
}

#[tonic::async_trait]
impl progress_server::Progress for Calls {
    async fn get_catalog(&self, _: Request<GetCatalogRequest>) -> Answer<Catalog> {
        self.ledger.catalog(now_ms()).await.map(Response::new).or_try_again()
    }

    async fn get(&self, request: Request<GetProgressRequest>) -> Answer<PlayerProgress> {
        let account_id = self.caller(&request)?;
        self.follower.catch_up().await;
        self.show(account_id).await
    }

    async fn buy(&self, request: Request<BuyRequest>) -> Answer<PlayerProgress> {
        let account_id = self.caller(&request)?;
        self.ledger.buy(&account_id, &request.get_ref().item, now_ms()).await?;
        self.show(account_id).await
    }

    async fn wear(&self, request: Request<WearRequest>) -> Answer<PlayerProgress> {
        let (account_id, WearRequest { slot, item }) = (self.caller(&request)?, request.get_ref());
        let slot = Slot::try_from(*slot).map_err(|_| Status::invalid_argument("There is no such slot."))?;
        self.ledger.wear(&account_id, slot, item).await?;
        self.show(account_id).await
    }

    async fn export(&self, request: Request<ExportProgressRequest>) -> Answer<ProgressData> {
        let account_id = self.caller(&request)?;
        self.follower.catch_up().await;
        self.ledger.export(&account_id, now_ms()).await.map(Response::new).or_try_again()
    }
}

#[tonic::async_trait]
impl shop_server::Shop for Calls {
    async fn grant(&self, request: Request<GrantRequest>) -> Answer<GrantResponse> {
        self.check_shop_token(&request)?;
        let order = request.get_ref();
        let plain =
            |id: &String| (1..=MAX_ID_BYTES).contains(&id.len()) && id.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        if ![&order.order_id, &order.account_id].into_iter().all(plain) {
            return Err(Status::invalid_argument(
                "An order's id and an account's have 1 to 128 printable ASCII characters.",
            ));
        }
        self.ledger.item(&order.item)?;
        self.secure_account(&order.account_id).await?;
        let repeated = self.ledger.grant(order).await?;
        tracing::info!(order.order_id, order.account_id, order.item, repeated, "the shop granted an item");
        Ok(Response::new(GrantResponse { repeated }))
    }
}

#[tonic::async_trait]
impl careers_server::Careers for Calls {
    async fn get_record(&self, request: Request<GetRecordRequest>) -> Answer<Record> {
        let (caught, GetRecordRequest { game, account_id }) = (self.follower.catch_up().await, request.get_ref());
        (caught.results && caught.accounts).then_some(()).ok_or_else(try_again)?;
        self.ledger.record(game, account_id).await.map(Response::new).or_try_again()
    }

    async fn note_party(&self, request: Request<NotePartyRequest>) -> Answer<Done> {
        for account_id in &request.get_ref().account_ids {
            self.ledger.note(account_id, Event::Party, now_ms()).await?;
        }
        Ok(Response::new(Done {}))
    }
}
