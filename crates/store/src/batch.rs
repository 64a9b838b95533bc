//! Statements for many rows at once, in SQL that both databases read. Only `$n` is ever spliced in.

use sqlx::any::{AnyArguments, AnyRow};
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, AssertSqlSafe, FromRow, Transaction};

/// SQLite's time to parse `$n` parameters grows with the square of their number.
const ROWS_AT_ONCE: usize = 50;
const DELETED_PER_TURN: i64 = 2000;

pub type Statement = Query<'static, Any, AnyArguments>;

fn parameters(first: usize, count: usize) -> String {
    (first..first + count).map(|number| format!("${number}")).collect::<Vec<_>>().join(",")
}

/// Runs `sql` with its `{}` replaced by rows of `width` values, which `bind` supplies.
pub async fn write<T>(
    database: &mut AnyConnection,
    sql: &'static str,
    width: usize,
    rows: &[T],
    bind: impl Fn(Statement, &T) -> Statement,
) -> sqlx::Result<()> {
    for rows in rows.chunks(ROWS_AT_ONCE) {
        let values: Vec<String> =
            (0..rows.len()).map(|row| format!("({})", parameters(1 + row * width, width))).collect();
        let statement = sqlx::query(AssertSqlSafe(sql.replace("{}", &values.join(","))));
        rows.iter().fold(statement, &bind).execute(&mut *database).await?;
    }
    Ok(())
}

/// Runs `sql` with its `{}` replaced by a list of keys. `scope`, if given, is `$1`.
pub async fn read<T>(
    database: &mut AnyConnection,
    sql: &'static str,
    scope: Option<&str>,
    keys: &[&str],
) -> sqlx::Result<Vec<T>>
where
    T: for<'r> FromRow<'r, AnyRow>,
{
    read_spliced(database, sql, scope, keys).await
}

/// As [`read`], for a statement that returns nothing.
pub async fn change(
    database: &mut AnyConnection,
    sql: &'static str,
    scope: Option<&str>,
    keys: &[&str],
) -> sqlx::Result<()> {
    read_spliced::<()>(database, sql, scope, keys).await.map(drop)
}

/// Only for statements that this crate puts together.
pub(crate) async fn read_spliced<T>(
    database: &mut AnyConnection,
    sql: &str,
    scope: Option<&str>,
    keys: &[&str],
) -> sqlx::Result<Vec<T>>
where
    T: for<'r> FromRow<'r, AnyRow>,
{
    let mut found = Vec::new();
    for keys in keys.chunks(ROWS_AT_ONCE) {
        let list = parameters(1 + usize::from(scope.is_some()), keys.len());
        // Not kept prepared: a plan made while a table was small would scan it once it is large.
        let statement: Statement = sqlx::query(AssertSqlSafe(sql.replace("{}", &list))).persistent(false);
        let statement = scope.iter().chain(keys).fold(statement, |statement, key| statement.bind(*key));
        for row in statement.fetch_all(&mut *database).await? {
            found.push(T::from_row(&row)?);
        }
    }
    Ok(found)
}

/// Runs a statement that deletes up to so many rows until none is left, so that other writers never wait long.
pub async fn delete_in_turns<Turn: Future<Output = sqlx::Result<Transaction<'static, Any>>>>(
    take_turn: impl Fn() -> Turn,
    delete: impl Fn(i64) -> Statement,
) -> sqlx::Result<()> {
    loop {
        let mut database = take_turn().await?;
        if delete(DELETED_PER_TURN).execute(&mut *database).await?.rows_affected() == 0 {
            return Ok(());
        }
        database.commit().await?;
    }
}
