//! Stores results, each exactly once.
//!
//! A life can be reported many times: by retries, as a score so far, or after a rewind. It keeps the
//! best of each number, and totals gain only the difference.

use std::collections::{BTreeMap, HashMap};

use sqlx::AnyConnection;
use throng_proto::internal::{Gain, LifeResult, Record, Tally};
use throng_store::{batch, from_json, to_json};

use crate::ranking::{self, Key};
use crate::totals::{self, combine};
use crate::{Scores, feed, periods, ratings};

#[derive(Clone, Default, PartialEq)]
struct Life {
    score: i64,
    seconds: i64,
    counters: Vec<i64>,
    ended_at_ms: i64,
    placing: i64,
    /// Also once an operator has removed its score, which a repeat must not bring back.
    unranked: bool,
}

impl Life {
    fn with(known: Option<&Self>, result: &LifeResult) -> Self {
        let (fresh, score) = (Self::default(), i64::from(result.score));
        let before = known.unwrap_or(&fresh);
        let counters: Vec<i64> = result.counters.iter().copied().map(i64::from).collect();
        Self {
            score: before.score.max(score),
            seconds: before.seconds.max(result.seconds.into()),
            counters: combine(&before.counters, &counters, i64::max),
            ended_at_ms: if known.is_none() || score > before.score { result.ended_at_ms } else { before.ended_at_ms },
            placing: if before.placing == 0 { result.placing.into() } else { before.placing },
            unranked: before.unranked || result.unranked,
        }
    }

    fn beyond(&self, known: Option<&Self>) -> Tally {
        let before = known.cloned().unwrap_or_default();
        Tally {
            lives: known.is_none().into(),
            score: (self.score - before.score) as u32,
            seconds: (self.seconds - before.seconds) as u32,
            wins: (self.placing == 1 && before.placing == 0).into(),
            counters: combine(&self.counters, &before.counters, |a, b| a - b).into_iter().map(|n| n as u32).collect(),
        }
    }

    /// Only what is ranked counts toward quests, so that nobody is fed by a second account in a private room.
    fn gain(&self, added: Option<&Tally>, result: &LifeResult) -> Option<Gain> {
        let added = added.filter(|_| !result.unranked);
        (added.is_some() || result.record.is_some()).then(|| Gain {
            account_id: result.account_id.clone(),
            game: result.game.clone(),
            at_ms: result.ended_at_ms,
            added: added.cloned(),
            whole_life: added.map(|_| self.beyond(None)),
            record: result.record.clone(),
        })
    }
}

impl Scores {
    /// Returns once all are committed.
    pub async fn store(&self, mut results: Vec<LifeResult>, now_ms: i64) -> sqlx::Result<()> {
        let mut database = self.take_turn().await?;
        follow_departures(&mut database, &mut results).await?;
        let mut lives = known_lives(&mut database, &results).await?;
        let mut totals = totals::load(&mut database, &accounts(&results)).await?;
        let (mut changed, mut boards) = (BTreeMap::new(), BTreeMap::<String, Vec<Key>>::new());
        let mut gains = Vec::new();

        for result in &results {
            let known = lives.get(&result.life_id);
            let life = Life::with(known, result);
            let added = (known != Some(&life)).then(|| life.beyond(known));
            gains.extend(life.gain(added.as_ref(), result));
            let Some(added) = added else { continue };
            let total = totals.entry((result.account_id.clone(), result.game.clone())).or_default();
            total.add(&added);
            let unplaced = known.is_none_or(|before| before.placing == 0);
            if let Some(rating) = ratings::after_round(total.rating, &result.sides).filter(|_| unplaced) {
                (total.rounds, total.rating) = (total.rounds + 1, rating);
            }
            let key = Key { below: -life.score, at_ms: life.ended_at_ms, account_id: result.account_id.clone() };
            let names = periods::PERIODS.map(|period| periods::board(&result.game, period, life.ended_at_ms));
            for board in names.into_iter().filter(|board| !life.unranked && !periods::is_old(board, now_ms)) {
                boards.entry(board).or_default().push(key.clone());
            }
            changed.insert(&result.life_id, (result, life.clone()));
            lives.insert(result.life_id.clone(), life);
        }

        let changed = Vec::from_iter(changed.into_values());
        totals.retain(|(account, game), _| {
            changed.iter().any(|(result, _)| result.account_id == *account && result.game == *game)
        });
        save_lives(&mut database, &changed).await?;
        save_names(
            &mut database,
            changed.iter().map(|(result, _)| (&*result.account_id, &*result.name, result.ended_at_ms)).collect(),
        )
        .await?;
        totals::save(&mut database, totals).await?;
        for (board, candidates) in boards {
            ranking::offer(&mut database, &board, candidates, self.longest_stretch).await?;
        }
        feed::post(&mut database, &gains, now_ms).await?;
        database.commit().await
    }
}

fn accounts(results: &[LifeResult]) -> Vec<&str> {
    results.iter().map(|result| result.account_id.as_str()).collect()
}

/// A late result follows a merge, and does not revive a deleted account.
async fn follow_departures(database: &mut AnyConnection, results: &mut Vec<LifeResult>) -> sqlx::Result<()> {
    let select = "SELECT departed.account_id, heir_id, COALESCE(name, '') FROM departed
        LEFT JOIN players ON players.account_id = heir_id WHERE departed.account_id IN ({})";
    for (gone, heir, name) in
        batch::read::<(String, String, String)>(database, select, None, &accounts(results)).await?
    {
        for result in results.iter_mut().filter(|result| result.account_id == gone) {
            (result.account_id, result.name) = (heir.clone(), name.clone());
            result.record.iter_mut().for_each(Record::inherit);
        }
    }
    results.retain(|result| !result.account_id.is_empty());
    Ok(())
}

async fn known_lives(database: &mut AnyConnection, results: &[LifeResult]) -> sqlx::Result<HashMap<String, Life>> {
    let ids: Vec<&str> = results.iter().map(|result| result.life_id.as_str()).collect();
    let select =
        "SELECT life_id, score, seconds, counters, ended_at_ms, place, unranked FROM results WHERE life_id IN ({})";
    let rows = batch::read::<(String, i64, i64, String, i64, i64, i64)>(database, select, None, &ids).await?;
    let lives = rows.into_iter().map(|(id, score, seconds, counters, ended_at_ms, placing, unranked)| {
        Ok((
            id,
            Life { score, seconds, counters: from_json(&counters)?, ended_at_ms, placing, unranked: unranked != 0 },
        ))
    });
    lives.collect()
}

async fn save_lives(database: &mut AnyConnection, lives: &[(&LifeResult, Life)]) -> sqlx::Result<()> {
    let upsert = "INSERT INTO results VALUES {} ON CONFLICT (life_id) DO UPDATE SET score = excluded.score,
        seconds = excluded.seconds, counters = excluded.counters, ended_at_ms = excluded.ended_at_ms, place = excluded.place";
    let rows = lives.iter().map(|(result, life)| Ok((result, life, to_json(&life.counters)?)));
    batch::write(
        database,
        upsert,
        9,
        &rows.collect::<sqlx::Result<Vec<_>>>()?,
        |statement, (result, life, counters)| {
            let statement = statement
                .bind(&result.life_id)
                .bind(&result.account_id)
                .bind(&result.game)
                .bind(life.score)
                .bind(life.seconds);
            statement.bind(counters).bind(life.ended_at_ms).bind(i64::from(life.unranked)).bind(life.placing)
        },
    )
    .await
}

/// Boards show the name under which each account last played. Each row is an account, a name and a time.
pub async fn save_names(database: &mut AnyConnection, mut names: Vec<(&str, &str, i64)>) -> sqlx::Result<()> {
    names.sort_by_key(|(account, _, at_ms)| (*account, std::cmp::Reverse(*at_ms)));
    names.dedup_by_key(|(account, ..)| *account);
    let upsert = "INSERT INTO players VALUES {} ON CONFLICT (account_id) DO UPDATE
        SET name = excluded.name, named_at_ms = excluded.named_at_ms WHERE excluded.named_at_ms >= players.named_at_ms";
    batch::write(database, upsert, 3, &names, |statement, (account, name, at_ms)| {
        statement.bind(*account).bind(*name).bind(*at_ms)
    })
    .await
}
