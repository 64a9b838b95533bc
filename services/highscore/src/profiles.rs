use throng_proto::internal::Rating;
use throng_proto::v1::{Best, GameRecord, PastResult, Profile};
use throng_store::from_json;

use crate::ranking::Ranking;
use crate::{Scores, periods, totals};

impl Scores {
    pub async fn profile(&self, account_id: &str, results: i64, now_ms: i64) -> sqlx::Result<Profile> {
        let mut database = self.database.snapshot().await?;
        let name = sqlx::query_scalar("SELECT name FROM players WHERE account_id = $1").bind(account_id);
        let mut profile =
            Profile { name: name.fetch_optional(&mut *database).await?.unwrap_or_default(), ..Profile::default() };

        for ((_, game), totals) in totals::load(&mut database, &[account_id]).await? {
            let mut bests = Vec::new();
            for period in periods::PERIODS {
                let board = periods::board(&game, period, now_ms);
                if let Some((key, rank)) = Ranking::open(&mut database, &board).await?.find(account_id).await? {
                    bests.push(Best {
                        period: period.into(),
                        score: -key.below as u32,
                        rank: rank as u32,
                        achieved_at_ms: key.at_ms,
                    });
                }
            }
            profile.games.push(GameRecord {
                game,
                bests,
                lives: totals.lives as u64,
                score: totals.score as u64,
                seconds: totals.seconds as u64,
                counters: totals.counters.iter().map(|count| *count as u64).collect(),
                rating: (totals.rounds > 0).then(|| totals.rating.rating.round() as i32),
            });
        }
        profile.games.sort_by(|a, b| a.game.cmp(&b.game));

        let select = "SELECT game, score, counters, seconds, ended_at_ms, unranked, place FROM results
            WHERE account_id = $1 ORDER BY ended_at_ms DESC LIMIT $2";
        let rows: Vec<(String, i64, String, i64, i64, i64, i64)> =
            sqlx::query_as(select).bind(account_id).bind(results).fetch_all(&mut *database).await?;
        for (game, score, counters, seconds, ended_at_ms, unranked, placing) in rows {
            profile.results.push(PastResult {
                game,
                score: score as u32,
                counters: from_json(&counters)?,
                seconds: seconds as u32,
                ended_at_ms,
                unranked: unranked != 0,
                placing: placing as u32,
            });
        }
        Ok(profile)
    }

    pub async fn ratings(&self, game: &str, accounts: &[&str]) -> sqlx::Result<Vec<Rating>> {
        let totals = totals::load(&mut *self.database.pool().await?.acquire().await?, accounts).await?;
        Ok(accounts
            .iter()
            .map(|account| {
                totals.get(&(account.to_string(), game.into())).map_or(Rating::NEWCOMER, |totals| totals.rating)
            })
            .collect())
    }
}
