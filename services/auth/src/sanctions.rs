//! Bans and mutes, and the addresses that a ban may bar.

use std::collections::{BTreeMap, HashMap, HashSet};

use sqlx::AnyConnection;
use throng_proto::internal::Standing;
use throng_proto::v1::{ImposeRequest, Sanction, SanctionKind};
use throng_service::{CONSOLE_PAGE, FOREVER_MS};
use throng_store::{batch, now_ms};

use crate::accounts;

/// Takes the hash of each account's address.
pub async fn note_addresses(database: &mut AnyConnection, addresses: BTreeMap<&str, &str>) -> sqlx::Result<()> {
    let upsert = "INSERT INTO last_addresses VALUES {} ON CONFLICT (account_id) DO UPDATE
        SET address_hash = excluded.address_hash WHERE last_addresses.address_hash <> excluded.address_hash";
    let rows = Vec::from_iter(addresses);
    batch::write(database, upsert, 2, &rows, |statement, (account, hash)| statement.bind(*account).bind(*hash)).await
}

/// Empty if none is known.
pub async fn last_address(database: &mut AnyConnection, account_id: &str) -> sqlx::Result<String> {
    let select = sqlx::query_scalar("SELECT address_hash FROM last_addresses WHERE account_id = $1").bind(account_id);
    Ok(select.fetch_optional(database).await?.unwrap_or_default())
}

/// Those of the addresses from which no new guest may come.
pub async fn barred(database: &mut AnyConnection, address_hashes: &[&str]) -> sqlx::Result<HashSet<String>> {
    let select = "SELECT address_hash, address_until_ms FROM sanctions WHERE address_hash IN ({})";
    let rows: Vec<(String, i64)> = batch::read(database, select, None, address_hashes).await?;
    Ok(rows.into_iter().filter(|(_, until_ms)| *until_ms > now_ms()).map(|(hash, _)| hash).collect())
}

/// Of those of the accounts that are under a sanction, by id.
pub async fn standings(database: &mut AnyConnection, account_ids: &[&str]) -> sqlx::Result<HashMap<String, Standing>> {
    let select = "SELECT account_id, kind, until_ms, reason FROM sanctions WHERE account_id IN ({})";
    let rows: Vec<(String, i64, i64, String)> = batch::read(database, select, None, account_ids).await?;
    let mut standings = HashMap::<String, Standing>::new();
    for (account_id, kind, until_ms, reason) in rows.into_iter().filter(|(_, _, until_ms, _)| *until_ms > now_ms()) {
        let standing = standings.entry(account_id).or_default();
        if kind == SanctionKind::Ban as i64 {
            (standing.banned_until_ms, standing.ban_reason) = (until_ms, reason);
        } else if kind == SanctionKind::Mute as i64 {
            (standing.muted_until_ms, standing.mute_reason) = (until_ms, reason);
        }
    }
    Ok(standings)
}

pub async fn standing(database: &mut AnyConnection, account_id: &str) -> sqlx::Result<Standing> {
    Ok(standings(database, &[account_id]).await?.remove(account_id).unwrap_or_default())
}

/// `address_hash` is the address to bar, or empty.
pub async fn impose(database: &mut AnyConnection, request: &ImposeRequest, address_hash: &str) -> sqlx::Result<()> {
    let now = now_ms();
    let after = |seconds| now + i64::from(seconds) * 1000;
    let until_ms = if request.seconds == 0 { FOREVER_MS } else { after(request.seconds) };
    let upsert = "INSERT INTO sanctions VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (account_id, kind) DO UPDATE
        SET reason = $3, at_ms = $4, until_ms = $5, address_hash = $6, address_until_ms = $7";
    sqlx::query(upsert)
        .bind(&request.account_id)
        .bind(i64::from(request.kind))
        .bind(&request.reason)
        .bind(now)
        .bind(until_ms)
        .bind(address_hash)
        .bind(if address_hash.is_empty() { 0 } else { after(request.address_seconds).min(until_ms) })
        .execute(&mut *database)
        .await?;
    // Clearing it as abandoned would end the sanction.
    accounts::keep(database, &request.account_id).await.map(drop)
}

pub async fn lift(database: &mut AnyConnection, account_id: &str, kind: SanctionKind) -> sqlx::Result<()> {
    let delete = sqlx::query("DELETE FROM sanctions WHERE account_id = $1 AND kind = $2");
    delete.bind(account_id).bind(kind as i64).execute(database).await.map(drop)
}

pub async fn list(database: &mut AnyConnection, offset: u32) -> sqlx::Result<Vec<Sanction>> {
    let select = "SELECT account_id, name, kind, reason, at_ms, until_ms, address_until_ms
        FROM sanctions JOIN accounts ON id = account_id WHERE until_ms > $1 ORDER BY at_ms DESC, id, kind LIMIT $2 OFFSET $3";
    let now = now_ms();
    let select = sqlx::query_as(select).bind(now).bind(i64::from(CONSOLE_PAGE)).bind(i64::from(offset));
    let rows: Vec<(String, String, i64, String, i64, i64, i64)> = select.fetch_all(database).await?;
    let sanctions =
        rows.into_iter().map(|(account_id, name, kind, reason, at_ms, until_ms, address_until_ms)| Sanction {
            account_id,
            name,
            kind: kind as i32,
            reason,
            at_ms,
            until_ms: if until_ms == FOREVER_MS { 0 } else { until_ms },
            address_until_ms: if address_until_ms > now { address_until_ms } else { 0 },
        });
    Ok(sanctions.collect())
}
