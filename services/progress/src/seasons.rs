//! The shared goal. A season ends when its total reaches the goal or its time is up, and the next one starts.

use std::collections::BTreeSet;

use sqlx::AnyConnection;
use throng_proto::internal::Gain;
use throng_proto::v1::{Reward, Season};
use throng_store::{DAY_MS, from_json, to_json};

use crate::Ledger;
use crate::careers::Careers;
use crate::rulebook::{Quest, Rulebook};

/// The running season. Its terms are the quest file's present ones, so that an operator can tune them.
pub struct Running<'a> {
    terms: &'a [(Quest, u32)],
    pub number: u32,
    started_at_ms: i64,
    total: u64,
    stored: bool,
}

impl<'a> Running<'a> {
    /// None if the site has no seasons.
    pub async fn load(database: &mut AnyConnection, rules: &'a Rulebook, now_ms: i64) -> sqlx::Result<Option<Self>> {
        let select = sqlx::query_as("SELECT number, started_at_ms, total FROM seasons ORDER BY number DESC LIMIT 1");
        let row: Option<(i64, i64, i64)> = select.fetch_optional(database).await?;
        let ((number, started_at_ms, total), terms) = (row.unwrap_or((1, now_ms, 0)), &rules.seasons[..]);
        let season = Self { terms, number: number as u32, started_at_ms, total: total as u64, stored: row.is_some() };
        Ok((!terms.is_empty()).then_some(season))
    }

    fn terms(&self) -> &'a (Quest, u32) {
        &self.terms[(self.number - 1) as usize % self.terms.len()]
    }

    fn ends_at_ms(&self) -> i64 {
        self.started_at_ms + i64::from(self.terms().1) * DAY_MS
    }

    fn is_over(&self, at_ms: i64) -> bool {
        self.total >= self.terms().0.goal || at_ms >= self.ends_at_ms()
    }

    pub fn describe(&self) -> Season {
        let (Quest { title, goal, pays, item, .. }, _) = self.terms().clone();
        Season { number: self.number, title, total: self.total, goal, ends_at_ms: self.ends_at_ms(), pays, item }
    }

    /// Returns what the gain added.
    pub fn push(&mut self, gain: &Gain) -> u64 {
        let share = self.terms().0.count_after(0, gain);
        self.total += share;
        share
    }

    pub async fn turn_if_over(&mut self, database: &mut AnyConnection, at_ms: i64) -> sqlx::Result<()> {
        if self.is_over(at_ms) {
            let at_ms = at_ms.max(self.started_at_ms);
            let outcome = Season { ends_at_ms: self.ends_at_ms().min(at_ms), ..self.describe() };
            self.write(database, &to_json(&outcome)?).await?;
            (self.number, self.started_at_ms, self.total) = (self.number + 1, at_ms, 0);
        }
        Ok(())
    }

    pub async fn save(&self, database: &mut AnyConnection) -> sqlx::Result<()> {
        self.write(database, "").await
    }

    async fn write(&self, database: &mut AnyConnection, outcome: &str) -> sqlx::Result<()> {
        let upsert = "INSERT INTO seasons VALUES ($1, $2, $3, $4)
            ON CONFLICT (number) DO UPDATE SET total = excluded.total, outcome = excluded.outcome";
        let upsert = sqlx::query(upsert).bind(i64::from(self.number)).bind(self.started_at_ms);
        upsert.bind(self.total as i64).bind(outcome).execute(database).await.map(drop)
    }
}

/// None while it runs.
pub async fn outcome(database: &mut AnyConnection, number: u32) -> sqlx::Result<Option<Season>> {
    let select = sqlx::query_scalar("SELECT outcome FROM seasons WHERE number = $1 AND outcome <> ''");
    let json: Option<String> = select.bind(i64::from(number)).fetch_optional(database).await?;
    json.as_deref().map(from_json).transpose()
}

/// Closes the careers' shares in seasons that are over, and pays for those that reached their goal.
pub async fn settle(database: &mut AnyConnection, careers: &mut Careers) -> sqlx::Result<()> {
    for number in BTreeSet::from_iter(careers.values().flat_map(|career| career.shares.keys().copied())) {
        let Some(Season { title, total, goal, pays, item, ends_at_ms, .. }) = outcome(database, number).await? else {
            continue;
        };
        let reward = Reward { key: format!("season/{number}"), title, paid: pays, item, at_ms: ends_at_ms };
        for career in careers.values_mut() {
            if career.shares.remove(&number).is_some() && total >= goal {
                career.pay(reward.clone());
            }
        }
    }
    Ok(())
}

impl Ledger {
    /// Starts the first season, or ends one whose time is up. Call it only once all results from before
    /// `now_ms` are applied, so that they count for the season that they were played in.
    pub async fn turn_season(&self, now_ms: i64) -> sqlx::Result<()> {
        let seen = Running::load(&mut *self.database.pool().await?.acquire().await?, &self.rules, now_ms).await?;
        let Some(seen) = seen else { return Ok(()) };
        metrics::gauge!("throng_season_reached").set(seen.total as f64 / seen.terms().0.goal as f64);
        if seen.stored && !seen.is_over(now_ms) {
            return Ok(());
        }
        let mut database = self.take_turn().await?;
        if let Some(mut season) = Running::load(&mut database, &self.rules, now_ms).await? {
            season.turn_if_over(&mut database, now_ms).await?;
            season.save(&mut database).await?;
        }
        database.commit().await
    }
}
