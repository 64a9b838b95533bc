//! Boards are named `GAME/all`, `GAME/day/N` and `GAME/week/N`, counted in UTC from 1970.

use throng_proto::v1::Period;
use throng_store::DAY_MS;

pub const PERIODS: [Period; 3] = [Period::Today, Period::ThisWeek, Period::AllTime];
/// How long a day's or a week's board is kept once it is over.
const KEPT_MS: i64 = 7 * DAY_MS;

/// A period's name, length and first start. 1970 began on a Thursday, and weeks begin on Mondays.
fn calendar(period: Period) -> Option<(&'static str, i64, i64)> {
    match period {
        Period::AllTime => None,
        Period::Today => Some(("day", DAY_MS, 0)),
        Period::ThisWeek => Some(("week", 7 * DAY_MS, -3 * DAY_MS)),
    }
}

pub fn board(game: &str, period: Period, at_ms: i64) -> String {
    match calendar(period) {
        None => format!("{game}/all"),
        Some((name, length, start)) => format!("{game}/{name}/{}", (at_ms - start).div_euclid(length)),
    }
}

pub fn ends_at_ms(board: &str) -> Option<i64> {
    let mut parts = board.rsplit('/');
    let (number, name): (i64, _) = (parts.next()?.parse().ok()?, parts.next()?);
    let (_, length, start) = PERIODS.into_iter().filter_map(calendar).find(|(known, ..)| *known == name)?;
    Some(start + (number + 1) * length)
}

pub fn is_old(board: &str, now_ms: i64) -> bool {
    ends_at_ms(board).is_some_and(|end| end + KEPT_MS < now_ms)
}
