//! What each game keeps of a player. The platform does not read it.

use std::cmp::Reverse;

use sqlx::AnyConnection;
use throng_proto::internal::{Gain, Record};
use throng_store::batch;

use crate::Ledger;
use crate::departures::DEPARTED;

/// Of two with one revision, as after a rewind, the later stays.
pub async fn save(database: &mut AnyConnection, gains: &[Gain]) -> sqlx::Result<()> {
    let mut rows = Vec::from_iter(
        gains.iter().rev().filter_map(|gain| Some((&gain.account_id, &gain.game, gain.record.as_ref()?))),
    );
    rows.sort_by_key(|(account, game, record)| (*account, *game, Reverse(record.revision)));
    rows.dedup_by_key(|(account, game, _)| (*account, *game));
    let upsert = "INSERT INTO records VALUES {} ON CONFLICT (account_id, game)
        DO UPDATE SET revision = excluded.revision, json = excluded.json WHERE excluded.revision >= records.revision";
    batch::write(database, upsert, 4, &rows, |statement, (account, game, record)| {
        statement.bind(*account).bind(*game).bind(record.revision).bind(&record.json)
    })
    .await
}

/// The guest's rows are the caller's to delete.
pub async fn inherit(database: &mut AnyConnection, guest: &str, heir: &str) -> sqlx::Result<()> {
    let copy = "INSERT INTO records SELECT $2, game, revision - $3, json FROM records WHERE account_id = $1 ON CONFLICT DO NOTHING";
    sqlx::query(copy).bind(guest).bind(heir).bind(Record::INHERITED).execute(database).await.map(drop)
}

impl Ledger {
    /// Empty for a player who has none.
    pub async fn record(&self, game: &str, account: &str) -> sqlx::Result<Record> {
        let mut database = self.database.snapshot().await?;
        let account = DEPARTED.successor(&mut database, account).await?.unwrap_or_default();
        let select = sqlx::query_as("SELECT revision, json FROM records WHERE account_id = $1 AND game = $2");
        let row = select.bind(account).bind(game).fetch_optional(&mut *database).await?;
        Ok(row.map(|(revision, json)| Record { revision, json }).unwrap_or_default())
    }
}
