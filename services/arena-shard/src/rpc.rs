//! The calls that matchmakers, gateways and other shards make.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use throng_proto::internal::{
    AdoptRequest, EvictResponse, HeldSeat, OpenRequest, ProbeRequest, ProbeResponse, RelayedBatch, ReleaseRequest,
    ReleaseResponse, ReserveRequest, ReserveResponse, Route, RouteState, shard_server,
};
use throng_room::{ConfiguredGame, Room};
use throng_service::{OrTryAgain, random_code, try_again};
use throng_store::next_epoch;
use throng_transport::Trunk;
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::codegen::BoxStream;
use tonic::{Request, Response, Status, Streaming};

use crate::fates::Fate;
use crate::runner::Lobby;
use crate::shard::{Hosted, Shard};
use crate::stage::Phase;

/// A room that has brought down this many shards since it was first restored is closed.
const MAX_RESTORES: u32 = 2;
/// How long players wait for a room whose handover was announced.
const EXPECTED_FOR: Duration = Duration::from_secs(6);

fn not_open() -> Status {
    Status::aborted("the room is moving or closing")
}

pub struct Calls(pub Arc<Shard>);

impl Calls {
    async fn read_room(&self, saved: Bytes, route: &Route, game: Arc<ConfiguredGame>) -> Result<Room, Status> {
        let (epoch, timeouts) = (route.epoch, self.0.room_timeouts());
        match tokio::task::spawn_blocking(move || Room::restore(&saved, epoch, game, timeouts)).await {
            Ok(room) => room.map_err(|error| Status::invalid_argument(error.to_string())),
            Err(panic) => Err(Status::invalid_argument(panic.to_string())),
        }
    }
}

#[tonic::async_trait]
impl shard_server::Shard for Calls {
    async fn open(&self, request: Request<OpenRequest>) -> Result<Response<Route>, Status> {
        let (shard, OpenRequest { game: name, private, name: room_name }) = (&self.0, request.into_inner());
        let (game, timeouts) = (shard.accept_game(&name)?, shard.room_timeouts());
        shard.check_space(private || !room_name.is_empty())?;
        let route = Route { room_id: random_code(), game: name, private, epoch: next_epoch(0), ..Route::default() };
        let route = Route { listed: game.info.listed && !private, name: room_name.clone(), ..route };
        let (id, epoch) = (route.room_id.clone(), route.epoch);
        let room = tokio::task::spawn_blocking(move || {
            Room::new(id, epoch, game, timeouts, rand::random()).made_private(private).named(room_name)
        });
        let room = room.await.or_try_again()?;
        let route = Route { capacity: room.free_seats(), ..route };
        let keeper = shard.run(room, route)?;
        // Before answering, so that the next join finds it. A room that nobody finds closes by itself.
        keeper.publish().await.or_try_again()?;
        Ok(Response::new(keeper.route()))
    }

    async fn reserve(&self, request: Request<ReserveRequest>) -> Result<Response<ReserveResponse>, Status> {
        let ReserveRequest { room_id, groups } = request.into_inner();
        let keeper = self.0.keeper(&room_id)?;
        let reserved = keeper.runner.call(move |stage| {
            (stage.phase() == Phase::Open).then(|| {
                let seats = groups.into_iter().map_while(|group| stage.reserve(group.entrants)).flatten().collect();
                (seats, stage.gauges().free_seats)
            })
        });
        let (seats, free_seats) = reserved.await.flatten().ok_or_else(not_open)?;
        Ok(Response::new(ReserveResponse { seats, free_seats, route: Some(keeper.route()) }))
    }

    async fn evict(&self, request: Request<HeldSeat>) -> Result<Response<EvictResponse>, Status> {
        let HeldSeat { room_id, seat } = request.into_inner();
        self.0.keeper(&room_id)?.runner.call(move |stage| stage.room.evict(seat, &mut stage.out)).await;
        Ok(Response::new(EvictResponse {}))
    }

    async fn release(&self, request: Request<ReleaseRequest>) -> Result<Response<ReleaseResponse>, Status> {
        let ReleaseRequest { room_id, account_id } = request.into_inner();
        let keeper = self.0.keeper(&room_id)?;
        let released = keeper
            .runner
            .call(move |stage| (stage.phase() == Phase::Open).then(|| stage.room.release(&account_id, &mut stage.out)));
        Ok(Response::new(ReleaseResponse { record: released.await.flatten().ok_or_else(not_open)? }))
    }

    async fn probe(&self, request: Request<ProbeRequest>) -> Result<Response<ProbeResponse>, Status> {
        self.0.keeper(&request.get_ref().room_id).map(|_| Response::new(ProbeResponse {}))
    }

    async fn restore(&self, request: Request<Route>) -> Result<Response<Route>, Status> {
        let (shard, directory, lost) = (&self.0, &self.0.context.directory, request.into_inner());
        let (game, state) = (shard.accept_game(&lost.game)?, lost.state());
        let restores = lost.restores + u32::from(state == RouteState::Running);
        let route = shard.claim(Route { restores, ..lost });
        let checkpoint = directory.checkpoint(&route.room_id).await.or_try_again()?.unwrap_or_default();

        let refusal = if state == RouteState::Closed {
            None
        } else if restores > MAX_RESTORES {
            Some("it crashed twice after being restored".into())
        } else {
            // Counted before the room is read, in case reading it is what crashes.
            if !directory.publish(&route, 0).await.or_try_again()? {
                return Err(try_again());
            }
            match self.read_room(checkpoint.room, &route, game).await {
                Ok(room) => {
                    tracing::info!(room = route.room_id, "restored a room");
                    if state == RouteState::Running {
                        Fate::Restored.count();
                    }
                    return Ok(Response::new(shard.run(room, route)?.route()));
                }
                Err(status) => Some(status.message().to_owned()),
            }
        };
        refusal
            .inspect(|reason| tracing::error!(room = route.room_id, "saving a room's scores and closing it: {reason}"));
        directory.extend_lease(&route.region, &route.room_id).await.or_try_again()?;
        let (settler, closed) = (shard.clone(), route.clone());
        shard.keepers.spawn(async move { settler.settle(closed, checkpoint.results).await });
        Ok(Response::new(route))
    }

    async fn expect(&self, request: Request<Route>) -> Result<Response<Route>, Status> {
        let (shard, route) = (self.0.clone(), self.0.claim(request.into_inner()));
        shard.accept_game(&route.game)?;
        let (room, epoch) = (route.room_id.clone(), route.epoch);
        if let Some(Hosted::Running(stale)) =
            shard.rooms.lock().insert(room.clone(), Hosted::Expected(epoch, Lobby::default()))
        {
            stale.superseded.cancel();
        }
        tokio::spawn(async move {
            tokio::time::sleep(EXPECTED_FOR).await;
            if shard.keeper(&room).is_err() {
                shard.forget(&room, epoch);
            }
        });
        Ok(Response::new(route))
    }

    async fn adopt(&self, request: Request<AdoptRequest>) -> Result<Response<Route>, Status> {
        let AdoptRequest { route, room } = request.into_inner();
        let route = route.ok_or_else(|| Status::invalid_argument("no route"))?;
        let room = async { self.read_room(room, &route, self.0.accept_game(&route.game)?).await }.await;
        // Sends those who came early back to look again.
        let room = room.inspect_err(|_| self.0.forget(&route.room_id, route.epoch))?;
        let route = self.0.run(room, route)?.route();
        // Here, since the other shard may be gone before it is next scraped.
        Fate::HandedOver.count();
        Ok(Response::new(route))
    }

    type RelayStream = BoxStream<RelayedBatch>;

    async fn relay(&self, request: Request<Streaming<RelayedBatch>>) -> Result<Response<Self::RelayStream>, Status> {
        let (trunk, (to_gateway, stream)) =
            (Trunk { reception: self.0.clone(), limits: self.0.limits() }, mpsc::unbounded_channel());
        let stop = self.0.context.stopping.clone().cancelled_owned();
        tokio::spawn(trunk.serve(request.into_inner().map_while(Result::ok), to_gateway, stop));
        Ok(Response::new(Box::pin(UnboundedReceiverStream::new(stream).map(Ok))))
    }
}
