//! Who is behind a refresh token.

use std::time::Duration;

use sqlx::AnyConnection;
use throng_proto::internal::Standing;

use crate::accounts::{self, Account};
use crate::sessions::{self, Session};
use crate::{Auth, sanctions};

pub type Caller = (Session, Account);

/// The caller that each token stands for, if any. Commit even if there is none, as for [`sessions::resume`].
pub async fn find_all(
    database: &mut AnyConnection,
    tokens: &[Option<&str>],
    rotation: Duration,
) -> sqlx::Result<Vec<Option<Caller>>> {
    let sessions = sessions::resume(database, tokens, rotation).await?;
    let accounts =
        accounts::find_all(database, sessions.iter().flatten().map(|session| &*session.account_id).collect()).await?;
    let caller = |session: Session| accounts.get(&session.account_id).map(|account| (session, account.clone()));
    Ok(sessions.into_iter().map(|session| session.and_then(caller)).collect())
}

impl Auth {
    pub async fn caller(&self, database: &mut AnyConnection, token: Option<&str>) -> sqlx::Result<Option<Caller>> {
        Ok(find_all(database, &[token], self.context.timeouts.refresh_rotation).await?.pop().flatten())
    }
}

/// The guest that a session may merge. One under a sanction would shed it that way.
pub async fn mergeable(database: &mut AnyConnection, guest_id: &str) -> sqlx::Result<Option<Account>> {
    let Some(guest) = accounts::find_guest(database, guest_id).await? else { return Ok(None) };
    Ok((sanctions::standing(database, guest_id).await? == Standing::default()).then_some(guest))
}
