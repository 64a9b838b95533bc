//! Turns a request to play into seats, and those into tickets.

use std::time::Duration;

use futures_util::future::try_join_all;
use throng_proto::internal::{Entrant, Group, HeldSeat, OpenRequest, ReserveRequest, Route, RouteState};
use throng_proto::v1::{Admission, Plan};
use throng_service::{OrTryAgain, Refusal, SeatClaims, Ticket, check_ban, try_again};
use tonic::Status;

use crate::Matchmaker;

pub const PATIENCE: Duration = Duration::from_secs(5);
pub const RETRY_WAIT: Duration = Duration::from_millis(25);
const PRIVATE_ROOMS_PER_MINUTE: u32 = 5;

/// A seat for each of a group.
pub struct Grant {
    route: Route,
    seats: Vec<u64>,
}

pub fn check_fit(seats: u32, route: &Route) -> Result<(), Status> {
    match seats <= route.capacity {
        true => Ok(()),
        false => Err(Status::failed_precondition("This game's rooms are too small for the party.")),
    }
}

impl Matchmaker {
    /// Gives each entrant a seat, all in one room: a new one, if it is given a name.
    pub(crate) async fn seat(&self, plan: Plan, name: &str, entrants: Vec<Entrant>) -> Result<Vec<Admission>, Status> {
        let mut entrants = self.vet(entrants).await?;
        let plan = Plan { region: self.context.peers.region(&plan.region)?, ..plan };
        let asked_for = plan.private || !name.is_empty();
        let own_room = asked_for || self.context.peers.game(&plan.game)?.rounds.is_some();
        if asked_for {
            self.ration_private_rooms(&entrants).await?;
        }
        self.attach_records(&plan.game, &mut entrants).await;
        let group = Group { entrants };
        let grant = if own_room {
            let seating = tokio::time::timeout(PATIENCE, self.seat_in_new_room(&plan, name, &group));
            seating.await.map_err(|_| try_again())??
        } else {
            self.wait_in_line(plan, group.clone()).await?
        };
        self.admit(&group, grant).await
    }

    /// Refuses the banned, and tells the room who is muted.
    async fn vet(&self, mut entrants: Vec<Entrant>) -> Result<Vec<Entrant>, Status> {
        let accounts = Vec::from_iter(entrants.iter().map(|entrant| entrant.account_id.as_str()));
        let (standings, alone) = (self.context.standings(&accounts).await?, entrants.len() == 1);
        for (entrant, standing) in entrants.iter_mut().zip(standings) {
            // The reason is not for the others to read.
            check_ban(&standing)
                .map_err(|own| if alone { own } else { Status::permission_denied("A player is banned.") })?;
            entrant.muted_until_ms = standing.muted_until_ms;
        }
        Ok(entrants)
    }

    /// Each is a thread and its bots, which outlive their player's next join.
    async fn ration_private_rooms(&self, entrants: &[Entrant]) -> Result<(), Status> {
        let account = entrants.first().map_or("", |entrant| &entrant.account_id);
        for allowance in 0..PRIVATE_ROOMS_PER_MINUTE {
            let key = format!("private:{account}:{allowance}");
            if self.context.store.swap(&key, None, Some(&[]), Duration::from_secs(60)).await.or_try_again()? {
                return Ok(());
            }
        }
        Err(Refusal::PrivateRoomRate.with(Status::resource_exhausted("You have opened too many rooms. Wait a minute.")))
    }

    /// Seats entrants in the room with this code.
    pub(crate) async fn seat_in(&self, room: &str, entrants: Vec<Entrant>) -> Result<Vec<Admission>, Status> {
        let mut entrants = self.vet(entrants).await?;
        let route = self
            .context
            .directory
            .route(room)
            .await
            .or_try_again()?
            .filter(|route| route.state() != RouteState::Closed);
        let route = route.ok_or_else(|| Status::not_found("There is no room with that code. It may have closed."))?;
        self.attach_records(&route.game, &mut entrants).await;
        let group = Group { entrants };
        let (mut grants, _) = self.reserve(&route, vec![group.clone()]).await.map_err(|_| try_again())?;
        let full = || Refusal::RoomFull.with(Status::failed_precondition("That room has no free seat."));
        self.admit(&group, grants.pop().ok_or_else(full)?).await
    }

    async fn seat_in_new_room(&self, plan: &Plan, name: &str, group: &Group) -> Result<Grant, Status> {
        loop {
            let route = self.open_room(plan, name).await.ok_or_else(|| Refusal::NoShard.with(try_again()))?;
            check_fit(group.entrants.len() as u32, &route)?;
            match self.reserve(&route, vec![group.clone()]).await.ok().and_then(|(mut grants, _)| grants.pop()) {
                Some(grant) => return Ok(grant),
                None => tokio::time::sleep(RETRY_WAIT).await,
            }
        }
    }

    /// `None` if no shard takes it.
    pub(crate) async fn open_room(&self, plan: &Plan, name: &str) -> Option<Route> {
        for shard in self.context.peers.place(&plan.region, &plan.game, 0, "") {
            let request = OpenRequest { game: plan.game.clone(), private: plan.private, name: name.into() };
            if let Ok(route) = self.ask_shard(&shard, async |mut shard| shard.open(request).await).await {
                return Some(route);
            }
        }
        None
    }

    /// Grants for as many of the first groups as fit, and how many seats are then free.
    pub(crate) async fn reserve(&self, route: &Route, groups: Vec<Group>) -> Result<(Vec<Grant>, u32), Status> {
        let sizes = Vec::from_iter(groups.iter().map(|group| group.entrants.len()));
        let request = ReserveRequest { room_id: route.room_id.clone(), groups };
        let reserved = self.ask_shard(&route.shard_address, async |mut shard| shard.reserve(request).await).await?;
        self.context.peers.note_seated(&route.shard_id, reserved.seats.len() as u32);
        let (route, mut seats) = (reserved.route.unwrap_or_default(), &reserved.seats[..]);
        let grant = |size: usize| Some(Grant { route: route.clone(), seats: seats.split_off(..size)?.into() });
        Ok((sizes.into_iter().map_while(grant).collect(), reserved.free_seats))
    }

    async fn admit(&self, group: &Group, Grant { route, seats }: Grant) -> Result<Vec<Admission>, Status> {
        let note = async |(entrant, seat): (&Entrant, &u64)| {
            self.note_holder(&route, entrant).await?;
            self.note_seat(&entrant.account_id, HeldSeat { room_id: route.room_id.clone(), seat: *seat }).await
        };
        try_join_all(Vec::from_iter(group.entrants.iter().zip(&seats).map(note))).await.or_try_again()?;
        let (keys, lifetime) = (&self.context.keys, self.context.timeouts.ticket);
        let admission = |seat| Admission {
            ticket: keys.sign(Ticket(SeatClaims { room: route.room_id.clone(), seat }), lifetime),
            room_id: route.room_id.clone(),
            endpoint: route.endpoint.clone(),
            game: route.game.clone(),
        };
        Ok(seats.into_iter().map(admission).collect())
    }
}
