//! Finds or opens a room for players, places rooms on shards, and re-homes those whose shard has died.

mod line;
mod listing;
mod one_seat;
mod records;
mod rehoming;
mod seating;
mod steadiness;

use std::sync::Arc;
use std::time::Duration;

use throng_proto::internal::seating_server::{self, SeatingServer};
use throng_proto::internal::shard_client::ShardClient;
use throng_proto::internal::{Entrant, RouteState, SeatRequest, SeatResponse};
use throng_proto::v1::matchmaker_server::{self, MatchmakerServer};
use throng_proto::v1::{
    Admission, Endpoint, JoinRequest, ListGamesRequest, ListGamesResponse, ListRoomsRequest, ListRoomsResponse,
    LocateRequest, Plan, Region,
};
use throng_service::{Access, Context, InternalChannel, OrTryAgain, ResumeToken, read_code, try_again};
use tonic::service::Routes;
use tonic::{Request, Response, Status};

use self::line::Arrivals;
use self::steadiness::Steadiness;

/// A shard that takes longer is passed over.
const SHARD_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone)]
struct Matchmaker {
    context: Arc<Context>,
    steadiness: Arc<Steadiness>,
    arrivals: Arc<Arrivals>,
}

pub fn mount(context: &Arc<Context>, routes: Routes) -> Routes {
    let matchmaker = Matchmaker { context: context.clone(), steadiness: Arc::default(), arrivals: Arc::default() };
    tokio::spawn(context.draining.clone().run_until_cancelled_owned(matchmaker.clone().watch_rooms()));
    routes.add_service(MatchmakerServer::new(matchmaker.clone())).add_service(SeatingServer::new(matchmaker))
}

impl Matchmaker {
    async fn ask_shard<T, F>(
        &self,
        address: &str,
        call: impl FnOnce(ShardClient<InternalChannel>) -> F,
    ) -> Result<T, Status>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        let answer = call(ShardClient::new(self.context.peers.channel(address)?));
        Ok(tokio::time::timeout(SHARD_TIMEOUT, answer).await.map_err(|_| try_again())??.into_inner())
    }
}

#[tonic::async_trait]
impl matchmaker_server::Matchmaker for Matchmaker {
    async fn list_games(&self, _: Request<ListGamesRequest>) -> Result<Response<ListGamesResponse>, Status> {
        let (peers, games) = (&self.context.peers, self.context.peers.games());
        let regions = peers.regions().into_iter().map(|name| Region { url: peers.gateway_url(&name), name }).collect();
        if games.is_empty() { Err(try_again()) } else { Ok(Response::new(ListGamesResponse { games, regions })) }
    }

    async fn list_rooms(&self, request: Request<ListRoomsRequest>) -> Result<Response<ListRoomsResponse>, Status> {
        let ListRoomsRequest { game, region } = request.into_inner();
        Ok(Response::new(ListRoomsResponse { rooms: self.listed_rooms(&game, &region).await? }))
    }

    async fn join(&self, request: Request<JoinRequest>) -> Result<Response<Admission>, Status> {
        let Access { account_id, name, unranked } = Access::of(&request, &self.context.keys)?;
        let JoinRequest { game, look, region, private, room, spectate, room_name } = request.into_inner();
        let entrants = vec![Entrant { account_id, name, look, unranked, spectator: spectate, ..Entrant::default() }];
        let mut admissions = match read_code(&room) {
            code if !room.is_empty() => self.seat_in(&code, entrants).await?,
            _ if self.context.peers.game(&game)?.rounds.is_some() => {
                return Err(Status::failed_precondition("That game is played in rounds, which are found by queueing."));
            }
            _ if spectate => return Err(Status::invalid_argument("Name the room to watch.")),
            _ => {
                let name = self.vet_room_name(&game, &room_name)?;
                self.seat(Plan { game, region, private }, &name, entrants).await?
            }
        };
        admissions.pop().map(Response::new).ok_or_else(try_again)
    }

    async fn locate(&self, request: Request<LocateRequest>) -> Result<Response<Endpoint>, Status> {
        let gone = || Status::not_found("The room has closed.");
        let ResumeToken(seat) = self.context.keys.verify(&request.get_ref().resume_token).ok_or_else(gone)?;
        let (peers, wait) = (&self.context.peers, self.context.timeouts.region);
        match self.context.directory.route(&seat.room).await.or_try_again()? {
            // Rooms stay in their region, so its players are sent to start afresh in another.
            Some(route) if self.steadiness.has_lasted(wait) && peers.is_down(&route.region, wait) => Err(gone()),
            Some(route) if route.state() == RouteState::Running => {
                route.endpoint.map(Response::new).ok_or_else(try_again)
            }
            Some(route) if route.state() == RouteState::Closed => Err(gone()),
            // A store that has just come back empty has yet to hear from the room's shard.
            None if self.steadiness.has_lasted(self.context.timeouts.lease) => Err(gone()),
            _ => Err(try_again()),
        }
    }
}

#[tonic::async_trait]
impl seating_server::Seating for Matchmaker {
    async fn seat(&self, request: Request<SeatRequest>) -> Result<Response<SeatResponse>, Status> {
        let SeatRequest { plan, entrants } = request.into_inner();
        Ok(Response::new(SeatResponse {
            admissions: Matchmaker::seat(self, plan.unwrap_or_default(), "", entrants).await?,
        }))
    }
}
