//! Accounts that auth has merged or deleted.

use sqlx::AnyConnection;
use throng_store::{Departures, batch};

use crate::career::Career;
use crate::{Ledger, careers, records};

pub const DEPARTED: Departures = Departures { table: "progress_departed" };

impl Ledger {
    /// Gives all that an account has to its heir, or with none, erases it. Applying it again changes nothing.
    pub async fn depart(&self, gone: &str, heir: &str, now_ms: i64) -> sqlx::Result<()> {
        let mut database = self.take_turn().await?;
        let Some(heir) = DEPARTED.note(&mut database, (gone, heir), now_ms).await? else { return Ok(()) };
        if !heir.is_empty() {
            self.merge(&mut database, gone, &heir).await?;
        }
        for delete in [
            "DELETE FROM careers WHERE account_id = $1",
            "DELETE FROM rewards WHERE account_id = $1",
            "DELETE FROM records WHERE account_id = $1",
            "DELETE FROM orders WHERE account_id = $1",
        ] {
            sqlx::query(delete).bind(gone).execute(&mut *database).await?;
        }
        database.commit().await
    }

    async fn merge(&self, database: &mut AnyConnection, guest: &str, heir: &str) -> sqlx::Result<()> {
        // Saved first, so that their rewards for seasons are in the table too.
        let settled = careers::load(database, &[guest, heir]).await?;
        careers::save(database, &settled).await?;
        let new_to_heir = "UPDATE rewards SET account_id = $2 WHERE account_id = $1
            AND reward_key NOT IN (SELECT reward_key FROM rewards WHERE account_id = $2) RETURNING paid";
        let earned: Vec<i64> = sqlx::query_scalar(new_to_heir).bind(guest).bind(heir).fetch_all(&mut *database).await?;
        let mut merged = Career { unsaved: Vec::new(), ..settled[heir].clone() };
        merged.absorb(&self.rules, settled[guest].clone(), earned.iter().sum::<i64>() as u64);
        careers::save(database, [(&heir.to_owned(), &merged)]).await?;
        let orders = sqlx::query("UPDATE orders SET account_id = $2 WHERE account_id = $1").bind(guest).bind(heir);
        orders.execute(&mut *database).await?;
        records::inherit(database, guest, heir).await
    }

    pub(crate) async fn forget_old_departures(&self, now_ms: i64) -> sqlx::Result<()> {
        batch::delete_in_turns(|| self.take_turn(), |most| DEPARTED.forgetting(now_ms, most)).await
    }
}
