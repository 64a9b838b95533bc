//! Refresh tokens: `SESSION.SECRET`, stored hashed, and replaced as they are used.
//!
//! A token's successor derives from it. So two tabs that refresh at once, or a browser that never got
//! the reply, all arrive at the same one. Any older token is a copy in other hands, and ends the session.

use std::borrow::Borrow;
use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use aws_lc_rs::digest::{SHA256, digest};
use sqlx::{AnyConnection, FromRow};
use throng_service::random_id;
use throng_store::{batch, now_ms};

use crate::accounts;

/// Since the last refresh.
pub const LIFETIME: Duration = Duration::from_secs(365 * 24 * 60 * 60);

pub struct Session {
    pub id: String,
    pub account_id: String,
    /// The one that the browser should hold from now on.
    pub token: String,
    pub offered_guest: String,
}

pub fn hash(text: &str) -> String {
    hex::encode(digest(&SHA256, text.as_bytes()))
}

#[derive(FromRow, Default)]
struct Row {
    id: String,
    account_id: String,
    token_hash: String,
    previous_hash: String,
    salt: String,
    rotated_at_ms: i64,
    offered_guest: String,
}

impl Session {
    /// One that is yet to be started.
    pub fn new(account_id: &str, offered_guest: &str) -> Self {
        let id = random_id::<16>();
        let token = format!("{id}.{}", random_id::<32>());
        Self { id, account_id: account_id.into(), token, offered_guest: offered_guest.into() }
    }

    fn row(&self) -> Row {
        Row {
            id: self.id.clone(),
            account_id: self.account_id.clone(),
            token_hash: hash(&self.token),
            rotated_at_ms: now_ms(),
            offered_guest: self.offered_guest.clone(),
            ..Row::default()
        }
    }
}

async fn save(database: &mut AnyConnection, rows: &[impl Borrow<Row>]) -> sqlx::Result<()> {
    let upsert = "INSERT INTO sessions VALUES {} ON CONFLICT (id) DO UPDATE SET token_hash = excluded.token_hash,
        previous_hash = excluded.previous_hash, salt = excluded.salt, rotated_at_ms = excluded.rotated_at_ms";
    batch::write(database, upsert, 7, rows, |statement, row| {
        let row = row.borrow();
        let statement = statement.bind(&row.id).bind(&row.account_id).bind(&row.token_hash).bind(&row.previous_hash);
        statement.bind(&row.salt).bind(row.rotated_at_ms).bind(&row.offered_guest)
    })
    .await
}

pub async fn start(database: &mut AnyConnection, sessions: &[&Session]) -> sqlx::Result<()> {
    save(database, &Vec::from_iter(sessions.iter().map(|session| session.row()))).await
}

fn id_in(token: &str) -> Option<&str> {
    token.split_once('.').map(|(id, _)| id)
}

/// The session that each token belongs to, if any. Commit even if there is none: it may have just been ended.
pub async fn resume(
    database: &mut AnyConnection,
    tokens: &[Option<&str>],
    rotation: Duration,
) -> sqlx::Result<Vec<Option<Session>>> {
    let ids = Vec::from_iter(tokens.iter().flatten().filter_map(|token| id_in(token)));
    // An update, so that it locks the rows on both databases.
    let lock = "UPDATE sessions SET salt = salt WHERE id IN ({})
        RETURNING id, account_id, token_hash, previous_hash, salt, rotated_at_ms, offered_guest";
    let rows: Vec<Row> = batch::read(database, lock, None, &ids).await?;
    let mut rows: HashMap<String, Row> = rows.into_iter().map(|row| (row.id.clone(), row)).collect();
    let (mut sessions, mut rotated, now) = (Vec::new(), BTreeSet::new(), now_ms());
    for token in tokens {
        let Some((token, row)) = token.and_then(|token| Some((token, rows.get_mut(id_in(token)?)?))) else {
            sessions.push(None);
            continue;
        };
        let (id, shown) = (row.id.clone(), hash(token));
        let successor = |salt: &str| format!("{id}.{}", hash(&format!("{salt}{token}")));
        let token = if shown == row.previous_hash {
            successor(&row.salt)
        } else if shown != row.token_hash {
            end(database, &id).await?;
            rows.remove(&id);
            sessions.push(None);
            continue;
        } else if now - row.rotated_at_ms < rotation.as_millis() as i64 {
            token.into()
        } else {
            (row.previous_hash, row.salt, row.rotated_at_ms) = (shown, random_id::<16>(), now);
            let token = successor(&row.salt);
            row.token_hash = hash(&token);
            rotated.insert(id.clone());
            token
        };
        let (account_id, offered_guest) = (row.account_id.clone(), row.offered_guest.clone());
        sessions.push(Some(Session { id, account_id, token, offered_guest }));
    }
    let rotated = Vec::from_iter(rotated.iter().filter_map(|id| rows.get(id)));
    save(database, &rotated).await?;
    accounts::note_seen(database, &Vec::from_iter(rotated.iter().map(|row| &*row.account_id))).await?;
    Ok(sessions)
}

pub async fn end(database: &mut AnyConnection, id: &str) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM sessions WHERE id = $1").bind(id).execute(database).await.map(drop)
}

pub async fn end_all(database: &mut AnyConnection, account_id: &str) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM sessions WHERE account_id = $1").bind(account_id).execute(database).await.map(drop)
}

pub async fn withdraw_offer(database: &mut AnyConnection, id: &str) -> sqlx::Result<()> {
    sqlx::query("UPDATE sessions SET offered_guest = '' WHERE id = $1").bind(id).execute(database).await.map(drop)
}

pub async fn last_refreshes(database: &mut AnyConnection, account_id: &str) -> sqlx::Result<Vec<i64>> {
    sqlx::query_scalar("SELECT rotated_at_ms FROM sessions WHERE account_id = $1")
        .bind(account_id)
        .fetch_all(database)
        .await
}
