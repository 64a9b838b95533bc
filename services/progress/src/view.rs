//! What players are shown.

use sqlx::AnyConnection;
use throng_proto::v1::{self, Catalog, GrantRequest, PlayerProgress, ProgressData, QuestKind};
use throng_store::DAY_MS;

use crate::career::{Career, daily_key};
use crate::rulebook::Quest;
use crate::seasons::{self, Running};
use crate::{Ledger, careers};

impl Ledger {
    pub async fn catalog(&self, now_ms: i64) -> sqlx::Result<Catalog> {
        let mut database = self.database.snapshot().await?;
        let season = Running::load(&mut database, &self.rules, now_ms).await?.map(|season| season.describe());
        let last_season =
            seasons::outcome(&mut database, season.as_ref().map_or(0, |season| season.number - 1)).await?;
        Ok(Catalog { currency: self.rules.currency.clone(), items: self.rules.items.clone(), season, last_season })
    }

    /// Without the outfit pass.
    pub async fn progress(&self, account: &str, now_ms: i64) -> sqlx::Result<PlayerProgress> {
        Ok(self.describe(&careers::load_one(&mut *self.database.snapshot().await?, account).await?, now_ms))
    }

    pub async fn export(&self, account: &str, now_ms: i64) -> sqlx::Result<ProgressData> {
        let database: &mut AnyConnection = &mut *self.database.snapshot().await?;
        let career = careers::load_one(database, account).await?;
        let rewards = [career.unsaved.clone(), careers::rewards(database, account).await?].concat();
        let records = sqlx::query_as("SELECT game, json FROM records WHERE account_id = $1").bind(account);
        let records: Vec<(String, String)> = records.fetch_all(&mut *database).await?;
        let orders =
            sqlx::query_as("SELECT order_id, account_id, item FROM orders WHERE account_id = $1").bind(account);
        let orders = orders.fetch_all(database).await?.into_iter();
        Ok(ProgressData {
            progress: Some(PlayerProgress { rewards, ..self.describe(&career, now_ms) }),
            records: records.into_iter().collect(),
            orders: orders.map(|(order_id, account_id, item)| GrantRequest { order_id, account_id, item }).collect(),
        })
    }

    /// The codes of the items, at most one a slot even if the quest file has moved some.
    pub(crate) fn outfit(&self, worn: &[String]) -> Vec<u32> {
        let mut items = Vec::from_iter(worn.iter().filter_map(|id| self.rules.item(id)));
        items.sort_by_key(|item| item.slot);
        items.dedup_by_key(|item| item.slot);
        items.iter().map(|item| item.code).collect()
    }

    fn describe(&self, career: &Career, now_ms: i64) -> PlayerProgress {
        let (rules, today) = (&self.rules, now_ms.div_euclid(DAY_MS));
        let shown = |kind: QuestKind, key: &str, quest: &Quest| {
            let (Quest { id, game, title, goal, pays, item, .. }, done) = (quest.clone(), career.done.contains(key));
            let count = if done { goal } else { career.counts.get(key).copied().unwrap_or(0).min(goal) };
            v1::Quest { id, kind: kind.into(), game, title, count, goal, done, pays, item }
        };
        let teaching = rules.teaching.iter().map(|step| shown(QuestKind::Teaching, &step.id, step));
        let daily =
            rules.dailies(today).into_iter().map(|quest| shown(QuestKind::Daily, &daily_key(today, quest), quest));
        let hidden = rules.hidden.iter().map(|quest| shown(QuestKind::Hidden, &quest.id, quest));
        let (found, left): (Vec<_>, Vec<_>) = hidden.partition(|quest| quest.done);
        PlayerProgress {
            balance: career.balance,
            quests: teaching.chain(daily).chain(found).collect(),
            hidden_left: left.len() as u32,
            dailies_end_at_ms: (today + 1) * DAY_MS,
            owned: career.owned.iter().map(|(item, _)| item.clone()).collect(),
            worn: career.worn.clone(),
            outfit_pass: String::new(),
            // Those of seasons that are over were closed when it was loaded.
            season_share: career.shares.values().sum(),
            rewards: career.recent.clone(),
        }
    }
}
