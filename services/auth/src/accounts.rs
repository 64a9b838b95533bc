use std::collections::{BTreeSet, HashMap};

use sqlx::AnyConnection;
use throng_proto::v1::LinkedLogin;
use throng_service::random_id;
use throng_store::{batch, now_ms};

use crate::outbox;

#[derive(Clone)]
pub struct Account {
    pub id: String,
    pub name: String,
    pub unranked: bool,
    pub created_at_ms: i64,
    /// None for a guest.
    pub logins: Vec<LinkedLogin>,
}

/// Who a provider says that someone is.
pub struct Login<'a> {
    pub provider: &'a str,
    pub issuer: &'a str,
    pub subject: &'a str,
}

impl Account {
    /// A guest's, which is yet to be created.
    pub fn new(name: Option<String>, unranked: bool) -> Self {
        let name = name.unwrap_or_else(|| format!("Guest {}", rand::random_range(1000..10_000)));
        // Ids that start with the time keep new and recent players together in every index that they are in.
        let id = format!("{:012x}{}", now_ms(), random_id::<10>());
        Self { id, name, unranked, created_at_ms: now_ms(), logins: Vec::new() }
    }
}

pub async fn create(database: &mut AnyConnection, accounts: &[&Account]) -> sqlx::Result<()> {
    batch::write(database, "INSERT INTO accounts VALUES {}", 6, accounts, |statement, account| {
        let (kept, seen_at_ms) = (0i64, account.created_at_ms);
        let statement = statement.bind(&account.id).bind(&account.name).bind(i64::from(account.unranked));
        statement.bind(kept).bind(account.created_at_ms).bind(seen_at_ms)
    })
    .await
}

/// By id.
pub async fn find_all(database: &mut AnyConnection, ids: BTreeSet<&str>) -> sqlx::Result<HashMap<String, Account>> {
    let select = "SELECT id, name, unranked, created_at_ms, COALESCE(provider, ''), COALESCE(subject, '')
        FROM accounts LEFT JOIN logins ON account_id = id WHERE id IN ({}) ORDER BY provider";
    let rows: Vec<(String, String, i64, i64, String, String)> =
        batch::read(database, select, None, &Vec::from_iter(ids)).await?;
    let mut found = HashMap::new();
    for (id, name, unranked, created_at_ms, provider, subject) in rows {
        let account = Account { id: id.clone(), name, unranked: unranked != 0, created_at_ms, logins: Vec::new() };
        let login = (!provider.is_empty()).then_some(LinkedLogin { provider, subject });
        found.entry(id).or_insert(account).logins.extend(login);
    }
    Ok(found)
}

pub async fn find(database: &mut AnyConnection, id: &str) -> sqlx::Result<Option<Account>> {
    Ok(find_all(database, [id].into()).await?.remove(id))
}

pub async fn note_seen(database: &mut AnyConnection, ids: &[&str]) -> sqlx::Result<()> {
    let update = "UPDATE accounts SET seen_at_ms = CAST($1 AS BIGINT) WHERE id IN ({})";
    batch::change(database, update, Some(&now_ms().to_string()), ids).await
}

pub async fn find_guest(database: &mut AnyConnection, id: &str) -> sqlx::Result<Option<Account>> {
    if id.is_empty() { Ok(None) } else { Ok(find(database, id).await?.filter(|account| account.logins.is_empty())) }
}

pub async fn rename(database: &mut AnyConnection, id: &str, name: &str) -> sqlx::Result<()> {
    sqlx::query("UPDATE accounts SET name = $2 WHERE id = $1").bind(id).bind(name).execute(database).await.map(drop)
}

pub async fn owner(database: &mut AnyConnection, login: &Login<'_>) -> sqlx::Result<Option<String>> {
    let select = sqlx::query_scalar("SELECT account_id FROM logins WHERE issuer = $1 AND subject = $2");
    select.bind(login.issuer).bind(login.subject).fetch_optional(database).await
}

pub async fn link(database: &mut AnyConnection, id: &str, login: &Login<'_>) -> sqlx::Result<()> {
    let insert = sqlx::query("INSERT INTO logins VALUES ($1, $2, $3, $4)").bind(login.issuer).bind(login.subject);
    insert.bind(login.provider).bind(id).execute(&mut *database).await?;
    keep(database, id).await.map(drop)
}

/// Spares an account from being cleared as abandoned. Returns whether there is one.
pub async fn keep(database: &mut AnyConnection, id: &str) -> sqlx::Result<bool> {
    Ok(sqlx::query("UPDATE accounts SET kept = 1 WHERE id = $1").bind(id).execute(database).await?.rows_affected() > 0)
}

/// Removes an account with its logins and sessions, and leaves what other services have of it to `heir`.
pub async fn remove(database: &mut AnyConnection, id: &str, heir: Option<&Account>) -> sqlx::Result<()> {
    if sqlx::query("DELETE FROM accounts WHERE id = $1").bind(id).execute(&mut *database).await?.rows_affected() > 0 {
        outbox::post_departure(database, id, heir).await?;
    }
    Ok(())
}
