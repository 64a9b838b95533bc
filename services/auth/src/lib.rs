//! Guests, OAuth login, tokens and names. `docs/accounts.md` describes the flows.

mod accounts;
mod arrivals;
mod callers;
mod console;
mod cookies;
mod login;
mod outbox;
mod providers;
mod rpc;
mod sanctions;
mod sessions;

use std::sync::Arc;

use throng_proto::internal::accounts_server::AccountsServer;
use throng_proto::internal::auth_console_server::AuthConsoleServer;
use throng_proto::internal::login_server::LoginServer;
use throng_proto::v1::auth_server::AuthServer;
use throng_service::{Context, OrTryAgain};
use throng_store::{Database, now_ms};
use tonic::service::Routes;

use self::arrivals::Arrivals;
pub use self::providers::{ProviderSettings, Providers};

pub struct AuthSettings {
    pub providers: Providers,
    pub privacy_url: String,
}

struct Auth {
    context: Arc<Context>,
    database: Database,
    arrivals: Arrivals,
    settings: AuthSettings,
}

pub fn mount(context: &Arc<Context>, database: &Database, settings: AuthSettings, routes: Routes) -> Routes {
    let database = database.for_service("auth", sqlx::migrate!());
    let arrivals = Arrivals::new(database.clone(), context.timeouts.refresh_rotation);
    let auth = Arc::new(Auth { context: context.clone(), database, arrivals, settings });
    tokio::spawn(context.draining.clone().run_until_cancelled_owned(auth.clone().keep_tidy()));
    let routes =
        routes.add_service(AuthServer::from_arc(auth.clone())).add_service(LoginServer::from_arc(auth.clone()));
    routes.add_service(AuthConsoleServer::from_arc(auth.clone())).add_service(AccountsServer::from_arc(auth))
}

impl Auth {
    async fn keep_tidy(self: Arc<Self>) {
        loop {
            // It is logged, and the next round tries again.
            let _ = self.clear_expired().await.or_try_again();
            tokio::time::sleep(self.context.timeouts.cleanup).await;
        }
    }

    async fn clear_expired(&self) -> sqlx::Result<()> {
        let mut transaction = self.database.begin().await?;
        for (delete, kept_ms) in [
            ("DELETE FROM sessions WHERE rotated_at_ms < $1", sessions::LIFETIME.as_millis() as i64),
            ("DELETE FROM login_attempts WHERE expires_at_ms < $1", 0),
            ("DELETE FROM sanctions WHERE until_ms < $1", 0),
            ("DELETE FROM console_actions WHERE at_ms < $1", console::ACTIONS_KEPT_MS),
        ] {
            sqlx::query(delete).bind(now_ms() - kept_ms).execute(&mut *transaction).await?;
        }
        outbox::forget_old_logins(&mut transaction).await?;
        transaction.commit().await
    }
}
