//! Restarts rooms whose shard has died.
//!
//! A lapsed lease alone proves nothing: the store may have been away, or the shard cut off from it.
//! So the store must have been up for a whole lease, and the shard must also fail a direct probe.

use futures_util::StreamExt;
use throng_proto::internal::{ProbeRequest, Route, RouteState};
use throng_service::exclusively;
use throng_store::{StoreError, next_epoch};

use crate::{Matchmaker, SHARD_TIMEOUT};

const SWEEPS_PER_LEASE: u32 = 12;
const ROOMS_PER_SWEEP: usize = 1024;
const ROOMS_AT_ONCE: usize = 256;

impl Matchmaker {
    pub(crate) async fn watch_rooms(self) {
        loop {
            if let Err(error) = self.sweep().await {
                tracing::debug!("{error}");
                self.steadiness.note_failure();
            }
            tokio::time::sleep(self.context.timeouts.lease / SWEEPS_PER_LEASE).await;
        }
    }

    async fn sweep(&self) -> Result<(), StoreError> {
        let context = &self.context;
        self.steadiness.observe(&*context.store).await?;
        let lapsed = context.directory.lapsed_rooms(&context.region, ROOMS_PER_SWEEP).await?;
        let mut checks = futures_util::stream::iter(lapsed)
            .map(|room| async move {
                exclusively(context, &format!("rehoming:{room}"), 3 * SHARD_TIMEOUT, self.look_after(&room))
                    .await?
                    .transpose()
            })
            .buffer_unordered(ROOMS_AT_ONCE);
        let mut outcome = Ok(());
        while let Some(check) = checks.next().await {
            outcome = outcome.and(check.map(drop));
        }
        outcome
    }

    async fn look_after(&self, room: &str) -> Result<(), StoreError> {
        let (context, directory) = (&self.context, &self.context.directory);
        let Some(route) = directory.route(room).await? else {
            return directory.drop_lease(&context.region, room).await;
        };
        if route.state() == RouteState::Running {
            if !self.steadiness.has_lasted(context.timeouts.lease) {
                return Ok(());
            }
            let request = ProbeRequest { room_id: room.into() };
            if self.ask_shard(&route.shard_address, async |mut shard| shard.probe(request).await).await.is_ok() {
                return directory.extend_lease(&context.region, room).await;
            }
            // It may have been handed over while we asked.
            if directory.route(room).await?.is_none_or(|latest| latest.epoch != route.epoch) {
                return Ok(());
            }
        }

        let mut epoch = route.epoch;
        for shard in context.peers.place(&route.region, &route.game, 0, "") {
            // A shard that answers too late may have restored it all the same, and must lose to the next.
            epoch = next_epoch(epoch);
            let request = Route { epoch, ..route.clone() };
            match self.ask_shard(&shard, async |mut shard| shard.restore(request).await).await {
                Ok(_) => return Ok(()),
                Err(status) => tracing::debug!(room, shard, "could not restore a room: {status}"),
            }
        }
        Ok(())
    }
}
