//! What a player keeps between matches: quests, cosmetics, a share in the season, and each game's record.
//! `docs/progress.md` has the rules.

mod career;
mod careers;
mod departures;
mod entries;
mod follower;
mod gains;
mod quest_file;
mod records;
mod rpc;
mod rulebook;
mod seasons;
mod shop;
mod view;

use std::sync::Arc;

use sqlx::{Any, Transaction};
use throng_proto::internal::careers_server::CareersServer;
use throng_proto::v1::progress_server::ProgressServer;
use throng_proto::v1::shop_server::ShopServer;
use throng_service::Context;
use throng_store::Database;
use tonic::service::Routes;

use self::follower::Follower;
pub use self::rulebook::{Event, Rulebook};

/// The service's tables. Calls that depend on the date are given the time.
#[derive(Clone)]
pub struct Ledger {
    database: Database,
    rules: Arc<Rulebook>,
}

impl Ledger {
    pub fn new(database: &Database, rules: Rulebook) -> Self {
        Self { database: database.for_service("progress", sqlx::migrate!()), rules: rules.into() }
    }

    async fn take_turn(&self) -> sqlx::Result<Transaction<'static, Any>> {
        let mut transaction = self.database.begin().await?;
        sqlx::query("UPDATE progress_turn SET fed = fed").execute(&mut *transaction).await?;
        Ok(transaction)
    }
}

/// With no token, the shop is shut.
pub fn mount(
    context: &Arc<Context>,
    database: &Database,
    rules: Rulebook,
    shop_token: Option<String>,
    routes: Routes,
) -> Routes {
    metrics::counter!("throng_rewards_total").increment(0);
    let ledger = Ledger::new(database, rules);
    let follower = Follower::start(context, ledger.clone());
    let calls = Arc::new(rpc::Calls { ledger, follower, shop_token, context: context.clone() });
    let routes = routes.add_service(ProgressServer::from_arc(calls.clone()));
    routes.add_service(ShopServer::from_arc(calls.clone())).add_service(CareersServer::from_arc(calls))
}
