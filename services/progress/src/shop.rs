//! Changes to one career: buying, wearing, an event, and the operator's grants.

use sqlx::{Any, Transaction};
use throng_proto::v1::{GrantRequest, Item, Slot};
use throng_service::OrTryAgain;
use tonic::Status;

use crate::career::Career;
use crate::departures::DEPARTED;
use crate::{Event, Ledger, careers};

/// A career in the writers' turn.
struct Open {
    database: Transaction<'static, Any>,
    account: String,
    career: Career,
}

impl Open {
    async fn commit(mut self) -> Result<(), Status> {
        careers::save(&mut self.database, [(&self.account, &self.career)]).await.or_try_again()?;
        self.database.commit().await.or_try_again()
    }
}

pub fn no_account() -> Status {
    Status::not_found("There is no such account.")
}

impl Ledger {
    async fn open(&self, account: &str) -> sqlx::Result<Option<Open>> {
        let mut database = self.take_turn().await?;
        let Some(account) = DEPARTED.successor(&mut database, account).await? else { return Ok(None) };
        let career = careers::load_one(&mut database, &account).await?;
        Ok(Some(Open { database, account, career }))
    }

    /// A guest's token outlives its merge by some minutes, and must not spend what the account has.
    async fn open_own(&self, account: &str) -> Result<Open, Status> {
        let open = self.open(account).await.or_try_again()?.filter(|open| open.account == account);
        open.ok_or_else(|| Status::unauthenticated("Sign in again."))
    }

    pub(crate) fn item(&self, id: &str) -> Result<&Item, Status> {
        self.rules.item(id).ok_or_else(|| Status::not_found("There is no such item."))
    }

    pub async fn buy(&self, account: &str, item: &str, now_ms: i64) -> Result<(), Status> {
        let item = self.item(item)?;
        if item.price == 0 {
            return Err(Status::failed_precondition("That item is not for sale."));
        }
        let mut open = self.open_own(account).await?;
        match open.career.buy(&self.rules, item, now_ms) {
            true => open.commit().await,
            false => Err(Status::failed_precondition(format!("You do not have enough {}.", self.rules.currency))),
        }
    }

    /// An empty id takes off what is in the slot.
    pub async fn wear(&self, account: &str, slot: Slot, item: &str) -> Result<(), Status> {
        let item = (!item.is_empty()).then(|| self.item(item)).transpose()?;
        if item.is_some_and(|item| item.slot() != slot) {
            return Err(Status::invalid_argument("That item is not worn there."));
        }
        let mut open = self.open_own(account).await?;
        if item.is_some_and(|item| !open.career.owns(&item.id)) {
            return Err(Status::failed_precondition("You do not own that item."));
        }
        open.career.wear(&self.rules, slot, item);
        open.commit().await
    }

    pub async fn note(&self, account: &str, event: Event, now_ms: i64) -> Result<(), Status> {
        let Some(mut open) = self.open(account).await.or_try_again()? else { return Ok(()) };
        open.career.note(&self.rules, event, now_ms);
        if open.career.unsaved.is_empty() { Ok(()) } else { open.commit().await }
    }

    /// Returns whether the order had been carried out before.
    pub async fn grant(&self, GrantRequest { order_id, account_id, item }: &GrantRequest) -> Result<bool, Status> {
        self.item(item)?;
        let mut open = self.open(account_id).await.or_try_again()?.ok_or_else(no_account)?;
        let earlier = sqlx::query_as("SELECT account_id, item FROM orders WHERE order_id = $1").bind(order_id);
        match earlier.fetch_optional(&mut *open.database).await.or_try_again()? as Option<(String, String)> {
            Some((account, granted)) if account == open.account && granted == *item => return Ok(true),
            Some(_) => return Err(Status::already_exists("That order id was used for another account or item.")),
            None => {}
        }
        let insert =
            sqlx::query("INSERT INTO orders VALUES ($1, $2, $3)").bind(order_id).bind(&open.account).bind(item);
        insert.execute(&mut *open.database).await.or_try_again()?;
        open.career.grant(item);
        open.commit().await.map(|()| false)
    }
}
