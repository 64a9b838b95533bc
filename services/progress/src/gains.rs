//! Applies highscore's feed. The number of the last batch is kept in the same transaction, so each counts once.

use std::collections::HashMap;

use throng_proto::internal::{Gain, GainBatch, Record};
use throng_store::DAY_MS;

use crate::departures::DEPARTED;
use crate::seasons::Running;
use crate::{Ledger, careers, records};

const FED: &str = "SELECT fed FROM progress_turn";

impl Ledger {
    /// The number of the last batch that is applied.
    pub async fn fed(&self) -> sqlx::Result<i64> {
        sqlx::query_scalar(FED).fetch_one(self.database.pool().await?).await
    }

    pub async fn apply(&self, batches: Vec<GainBatch>, now_ms: i64) -> sqlx::Result<()> {
        let mut database = self.take_turn().await?;
        let fed: i64 = sqlx::query_scalar(FED).fetch_one(&mut *database).await?;
        let Some(last) = batches.last().map(|batch| batch.number).filter(|last| *last > fed) else { return Ok(()) };
        let mut gains =
            Vec::from_iter(batches.into_iter().filter(|batch| batch.number > fed).flat_map(|batch| batch.gains));

        let heirs = DEPARTED.heirs(&mut database, &accounts(&gains)).await?;
        for gain in &mut gains {
            if let Some(heir) = heirs.get(&gain.account_id) {
                gain.account_id = heir.clone();
                gain.record.iter_mut().for_each(Record::inherit);
            }
        }
        gains.retain(|gain| !gain.account_id.is_empty());
        records::save(&mut database, &gains).await?;

        gains.retain(|gain| gain.added.is_some());
        let mut careers = careers::load(&mut database, &accounts(&gains)).await?;
        let (mut season, mut dailies) = (Running::load(&mut database, &self.rules, now_ms).await?, HashMap::new());
        for mut gain in gains {
            // A shard whose clock is far ahead must not end seasons, or move a player past today's quests.
            gain.at_ms = gain.at_ms.min(now_ms);
            let (career, day) = (careers.entry(gain.account_id.clone()).or_default(), gain.at_ms.div_euclid(DAY_MS));
            career.count(&self.rules, dailies.entry(day).or_insert_with(|| self.rules.dailies(day)), &gain);
            if let Some(season) = &mut season {
                season.turn_if_over(&mut database, gain.at_ms).await?;
                if let share @ 1.. = season.push(&gain) {
                    *career.shares.entry(season.number).or_default() += share;
                }
                season.turn_if_over(&mut database, gain.at_ms).await?;
            }
        }
        if let Some(season) = season {
            season.save(&mut database).await?;
        }
        careers::save(&mut database, &careers).await?;
        sqlx::query("UPDATE progress_turn SET fed = $1").bind(last).execute(&mut *database).await?;
        database.commit().await
    }
}

fn accounts(gains: &[Gain]) -> Vec<&str> {
    gains.iter().map(|gain| gain.account_id.as_str()).collect()
}
