//! A service's memory of the accounts that auth has merged or deleted, so that what comes late finds its heir.

use std::collections::HashMap;

use sqlx::{AnyConnection, AssertSqlSafe};

use crate::{DAY_MS, batch};

/// Longer than anything can come late.
const REMEMBERED_MS: i64 = 90 * DAY_MS;

/// A table of an account, its heir and a time. The heir of a deleted account is empty.
pub struct Departures {
    pub table: &'static str,
}

impl Departures {
    /// The heir of each of these that has gone.
    pub async fn heirs(
        &self,
        database: &mut AnyConnection,
        accounts: &[&str],
    ) -> sqlx::Result<HashMap<String, String>> {
        let select = format!("SELECT account_id, heir_id FROM {} WHERE account_id IN ({{}})", self.table);
        Ok(batch::read_spliced::<(String, String)>(database, &select, None, accounts).await?.into_iter().collect())
    }

    /// The account itself or its heir, or none if it was deleted.
    pub async fn successor(&self, database: &mut AnyConnection, account: &str) -> sqlx::Result<Option<String>> {
        let heir = self.heirs(database, &[account]).await?.remove(account);
        Ok(Some(heir.unwrap_or_else(|| account.into())).filter(|account| !account.is_empty()))
    }

    /// Returns the account's heir in the end, since that may have gone too, or none if this was known already.
    pub async fn note(
        &self,
        database: &mut AnyConnection,
        (gone, heir): (&str, &str),
        now_ms: i64,
    ) -> sqlx::Result<Option<String>> {
        let heir = self.successor(database, heir).await?.unwrap_or_default();
        let insert = self.statement("INSERT INTO {} VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        if insert.bind(gone).bind(&heir).bind(now_ms).execute(&mut *database).await?.rows_affected() == 0 {
            return Ok(None);
        }
        self.statement("UPDATE {} SET heir_id = $2 WHERE heir_id = $1")
            .bind(gone)
            .bind(&heir)
            .execute(database)
            .await?;
        Ok(Some(heir))
    }

    /// Forgets up to `most` old ones.
    pub fn forgetting(&self, now_ms: i64, most: i64) -> batch::Statement {
        self.statement("DELETE FROM {} WHERE account_id IN (SELECT account_id FROM {} WHERE at_ms < $1 LIMIT $2)")
            .bind(now_ms - REMEMBERED_MS)
            .bind(most)
    }

    fn statement(&self, sql: &'static str) -> batch::Statement {
        sqlx::query(AssertSqlSafe(sql.replace("{}", self.table)))
    }
}
