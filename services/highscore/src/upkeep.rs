//! Clears what is no longer shown, a little in each turn, so that results never wait long.

use std::sync::Arc;

use throng_proto::internal::ReviewRequest;
use throng_proto::internal::accounts_client::AccountsClient;
use throng_service::{Context, OrTryAgain, Service};
use throng_store::{DAY_MS, batch, now_ms};
use tonic::Status;

use crate::departures::DEPARTED;
use crate::{Scores, feed, periods};

/// Far longer than a result can wait in a room, so that a repeat is always known for one.
const RESULTS_KEPT_MS: i64 = 90 * DAY_MS;
/// For a site that runs no progress service.
const FEED_KEPT_MS: i64 = 30 * DAY_MS;

pub async fn keep_tidy(scores: Scores, context: Arc<Context>) {
    loop {
        // Failures are logged, and the next round tries again.
        let _ = scores.clear_old(now_ms()).await.or_try_again();
        // Not at once, when auth may not have been found yet.
        tokio::time::sleep(context.timeouts.cleanup / 60).await;
        let _ = review_guests(&scores, &context).await;
        tokio::time::sleep(context.timeouts.cleanup).await;
    }
}

/// Tells auth which of the guests that stopped coming have a score on a board, and so must stay.
async fn review_guests(scores: &Scores, context: &Context) -> Result<(), Status> {
    let mut verdicts = ReviewRequest::default();
    loop {
        let review = async |channel| AccountsClient::new(channel).review(verdicts.clone()).await;
        let abandoned = context.peers.call(Service::Auth, review).await?.into_inner().abandoned;
        if abandoned.is_empty() {
            return Ok(());
        }
        let mut database = scores.database.snapshot().await.or_try_again()?;
        let (select, ids) = (
            "SELECT DISTINCT account_id FROM entries WHERE below < 0 AND account_id IN ({})",
            Vec::from_iter(abandoned.iter().map(String::as_str)),
        );
        let scorers: Vec<(String,)> = batch::read(&mut database, select, None, &ids).await.or_try_again()?;
        (verdicts.with_scores, verdicts.without_scores) =
            abandoned.into_iter().partition(|id| scorers.iter().any(|(scorer,)| scorer == id));
    }
}

impl Scores {
    pub async fn clear_old(&self, now_ms: i64) -> sqlx::Result<()> {
        let boards: Vec<String> =
            sqlx::query_scalar("SELECT DISTINCT board FROM stretches").fetch_all(self.database.pool().await?).await?;
        for board in boards.iter().filter(|board| periods::is_old(board, now_ms)) {
            let entries = "DELETE FROM entries WHERE board || '' = $1 AND account_id IN (SELECT account_id FROM entries WHERE board = $1 LIMIT $2)";
            self.delete_all(|most| sqlx::query(entries).bind(board).bind(most)).await?;
            self.delete_all(|_| sqlx::query("DELETE FROM stretches WHERE board = $1").bind(board)).await?;
        }
        for (delete, before) in [
            (
                "DELETE FROM results WHERE life_id IN (SELECT life_id FROM results WHERE ended_at_ms < $1 LIMIT $2)",
                now_ms - RESULTS_KEPT_MS,
            ),
            (
                "DELETE FROM feed WHERE number IN (SELECT number FROM feed WHERE number < $1 LIMIT $2)",
                feed::number_at(now_ms - FEED_KEPT_MS),
            ),
        ] {
            self.delete_all(|most| sqlx::query(delete).bind(before).bind(most)).await?;
        }
        self.delete_all(|most| DEPARTED.forgetting(now_ms, most)).await
    }

    async fn delete_all(&self, delete: impl Fn(i64) -> batch::Statement) -> sqlx::Result<()> {
        batch::delete_in_turns(|| self.take_turn(), delete).await
    }
}
