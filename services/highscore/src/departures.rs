//! Accounts that auth has merged or deleted.

use throng_proto::internal::AccountEvent;
use throng_store::Departures;

use crate::ranking::{self, Key, Ranking};
use crate::results::save_names;
use crate::{Scores, totals};

pub const DEPARTED: Departures = Departures { table: "departed" };

impl Scores {
    /// Gives all that an account has to its heir, or with none, erases it. Applying an event again, or
    /// two in the wrong order, comes to the same.
    pub async fn depart(&self, event: &AccountEvent, now_ms: i64) -> sqlx::Result<()> {
        let (mut database, gone) = (self.take_turn().await?, event.account_id.as_str());
        let Some(heir) = DEPARTED.note(&mut database, (gone, &event.heir_id), now_ms).await? else { return Ok(()) };

        let entries = sqlx::query_as("SELECT board, below, at_ms FROM entries WHERE account_id = $1").bind(gone);
        for (board, below, at_ms) in entries.fetch_all(&mut *database).await? as Vec<(String, i64, i64)> {
            let key = Key { below, at_ms, account_id: gone.into() };
            Ranking::open(&mut database, &board).await?.remove(&key, self.longest_stretch).await?;
            if !heir.is_empty() {
                ranking::offer(
                    &mut database,
                    &board,
                    vec![Key { account_id: heir.clone(), ..key }],
                    self.longest_stretch,
                )
                .await?;
            }
        }
        if !heir.is_empty() {
            let mut merged = totals::load(&mut database, &[&heir]).await?;
            for ((_, game), guests) in totals::load(&mut database, &[gone]).await? {
                merged.entry((heir.clone(), game)).or_default().absorb(&guests);
            }
            totals::save(&mut database, merged).await?;
            save_names(&mut database, vec![(&heir, &event.heir_name, 0)]).await?;
            sqlx::query("UPDATE results SET account_id = $2 WHERE account_id = $1")
                .bind(gone)
                .bind(&heir)
                .execute(&mut *database)
                .await?;
        }
        for delete in [
            "DELETE FROM results WHERE account_id = $1",
            "DELETE FROM totals WHERE account_id = $1",
            "DELETE FROM players WHERE account_id = $1",
        ] {
            sqlx::query(delete).bind(gone).execute(&mut *database).await?;
        }
        database.commit().await
    }
}
