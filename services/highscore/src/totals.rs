//! What a player has done in a game, over all lives.

use std::collections::HashMap;

use sqlx::AnyConnection;
use throng_proto::internal::{Rating, Tally};
use throng_store::{batch, from_json, to_json};

/// By account and game.
pub type AllTotals = HashMap<(String, String), Totals>;

#[derive(Clone, Debug)]
pub struct Totals {
    pub lives: i64,
    pub score: i64,
    pub seconds: i64,
    pub counters: Vec<i64>,
    /// Rated ones.
    pub rounds: i64,
    pub rating: Rating,
}

impl Default for Totals {
    fn default() -> Self {
        Self { lives: 0, score: 0, seconds: 0, counters: Vec::new(), rounds: 0, rating: Rating::NEWCOMER }
    }
}

/// Combines two lists of counters place by place. A game may have gained a counter between them.
pub fn combine(a: &[i64], b: &[i64], with: impl Fn(i64, i64) -> i64) -> Vec<i64> {
    (0..a.len().max(b.len())).map(|at| with(a.get(at).copied().unwrap_or(0), b.get(at).copied().unwrap_or(0))).collect()
}

impl Totals {
    pub fn add(&mut self, tally: &Tally) {
        self.lives += i64::from(tally.lives);
        self.score += i64::from(tally.score);
        self.seconds += i64::from(tally.seconds);
        self.counters =
            combine(&self.counters, &Vec::from_iter(tally.counters.iter().copied().map(i64::from)), |a, b| a + b);
    }

    /// A guest's rating counts only if the account has none, so that merging cannot launder one.
    pub fn absorb(&mut self, guest: &Self) {
        (self.lives, self.score, self.seconds) =
            (self.lives + guest.lives, self.score + guest.score, self.seconds + guest.seconds);
        self.counters = combine(&self.counters, &guest.counters, |a, b| a + b);
        if self.rounds == 0 {
            (self.rounds, self.rating) = (guest.rounds, guest.rating);
        }
    }
}

pub async fn load(database: &mut AnyConnection, accounts: &[&str]) -> sqlx::Result<AllTotals> {
    let select = "SELECT account_id, game, lives, score, seconds, counters, rounds, rating, uncertainty FROM totals WHERE account_id IN ({})";
    let rows =
        batch::read::<(String, String, i64, i64, i64, String, i64, f64, f64)>(database, select, None, accounts).await?;
    let totals =
        rows.into_iter().map(|(account, game, lives, score, seconds, counters, rounds, rating, uncertainty)| {
            let (counters, rating) = (from_json(&counters)?, Rating { rating, uncertainty });
            Ok(((account, game), Totals { lives, score, seconds, counters, rounds, rating }))
        });
    totals.collect()
}

pub async fn save(database: &mut AnyConnection, totals: AllTotals) -> sqlx::Result<()> {
    let upsert = "INSERT INTO totals VALUES {} ON CONFLICT (account_id, game) DO UPDATE SET lives = excluded.lives,
        score = excluded.score, seconds = excluded.seconds, counters = excluded.counters, rounds = excluded.rounds,
        rating = excluded.rating, uncertainty = excluded.uncertainty";
    let rows = totals.iter().map(|(key, totals)| Ok((key, totals, to_json(&totals.counters)?)));
    batch::write(
        database,
        upsert,
        9,
        &rows.collect::<sqlx::Result<Vec<_>>>()?,
        |statement, ((account, game), totals, counters)| {
            let statement =
                statement.bind(account).bind(game).bind(totals.lives).bind(totals.score).bind(totals.seconds);
            statement.bind(counters).bind(totals.rounds).bind(totals.rating.rating).bind(totals.rating.uncertainty)
        },
    )
    .await
}
