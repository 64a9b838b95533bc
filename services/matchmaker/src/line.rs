//! Those who wait for any room of an arena stand in one line, and its usher seats them in turn, many to a call.
//! If each looked for itself, a rush would crowd every new room at once, and the unlucky would never get in.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use parking_lot::Mutex;
use throng_proto::internal::{Group, Route, RouteState};
use throng_proto::v1::Plan;
use throng_service::{OrTryAgain, Refusal, exclusively, try_again};
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep, timeout_at};
use tonic::{Code, Status};
use tracing::{Instrument, Span};

use crate::Matchmaker;
use crate::seating::{Grant, PATIENCE, RETRY_WAIT, check_fit};

/// How many rooms are read at a time, so that a join costs the same however many there are.
const CANDIDATES: usize = 4;
/// A room seats them between two ticks, so more could make one late.
const GROUPS_PER_CALL: usize = 64;
const OPENING_LOCK: Duration = Duration::from_secs(2);

struct Waiting {
    group: Group,
    since: Instant,
    span: Span,
    answer: oneshot::Sender<Result<Grant, Status>>,
}

type Line = VecDeque<Waiting>;

/// By region and game: those whom the usher has yet to see. There is an usher for as long as there is an entry.
#[derive(Default)]
pub struct Arrivals(Mutex<HashMap<(String, String), Line>>);

impl Arrivals {
    /// Returns whether the line needs an usher.
    fn add(&self, plan: &Plan, waiting: Waiting) -> bool {
        let (mut lines, key) = (self.0.lock(), (plan.region.clone(), plan.game.clone()));
        let new = !lines.contains_key(&key);
        lines.entry(key).or_default().push_back(waiting);
        new
    }

    /// Brings the usher's line up to date. If that leaves it empty, the usher must stop.
    fn collect(&self, plan: &Plan, line: &mut Line) {
        line.retain(|waiting| !waiting.answer.is_closed());
        let (mut lines, key) = (self.0.lock(), (plan.region.clone(), plan.game.clone()));
        lines.entry(key.clone()).and_modify(|arrivals| line.append(arrivals));
        if line.is_empty() {
            lines.remove(&key);
        }
    }
}

enum Attempt {
    /// The first in line has its answer.
    Answered,
    /// Something changed, or is about to.
    Again,
    NoRoom,
}

fn first_size(line: &Line) -> u32 {
    line.front().map_or(0, |first| first.group.entrants.len() as u32)
}

/// Refuses the first in line, and all who would fare no better. A smaller group may yet fit somewhere.
fn refuse(line: &mut Line, reason: impl Fn() -> Status) {
    let size = first_size(line) as usize;
    let (refused, kept): (Line, Line) = line.drain(..).partition(|waiting| waiting.group.entrants.len() >= size);
    refused.into_iter().for_each(|waiting| drop(waiting.answer.send(Err(reason()))));
    *line = kept;
}

impl Matchmaker {
    /// Seats a group in the fullest room that has space. The directory only hints at that; the room decides.
    pub(crate) async fn wait_in_line(&self, plan: Plan, group: Group) -> Result<Grant, Status> {
        let (answer, answered) = oneshot::channel();
        if self.arrivals.add(&plan, Waiting { group, since: Instant::now(), span: Span::current(), answer }) {
            tokio::spawn(self.clone().usher(plan));
        }
        answered.await.map_err(|_| try_again())?
    }

    async fn usher(self, plan: Plan) {
        let (mut line, mut moved) = (Line::new(), Instant::now());
        loop {
            self.arrivals.collect(&plan, &mut line);
            let Some(first) = line.front() else { return };
            // A line that moves is worth waiting in, however long it is.
            let (deadline, span) = (first.since.max(moved) + PATIENCE, first.span.clone());
            match timeout_at(deadline, self.answer_first(&plan, &mut line)).instrument(span).await {
                Ok(Ok(())) => moved = Instant::now(),
                Ok(Err(status)) => refuse(&mut line, || status.clone()),
                Err(_) => line.retain(|waiting| waiting.since.max(moved) + PATIENCE > deadline),
            }
        }
    }

    /// Seats as many more as fit in the same room.
    async fn answer_first(&self, plan: &Plan, line: &mut Line) -> Result<(), Status> {
        let opening = format!("opening:{}:{}", plan.region, plan.game);
        loop {
            let mut attempt = self.try_open_rooms(plan, line).await?;
            // A store that has just come back has yet to hear of the rooms that have space.
            let recovering = self.steadiness.is_recovering(self.context.timeouts.lease / 2);
            if matches!(attempt, Attempt::NoRoom) && !recovering {
                let opened = exclusively(&self.context, &opening, OPENING_LOCK, self.try_new_room(plan, line));
                attempt = opened.await.or_try_again()?.unwrap_or(Ok(Attempt::Again))?;
            }
            match attempt {
                Attempt::Answered => return Ok(()),
                _ => sleep(RETRY_WAIT).await,
            }
        }
    }

    async fn candidates(&self, plan: &Plan, line: &Line) -> Result<Vec<String>, Status> {
        let directory = &self.context.directory;
        directory.rooms_with_space(&plan.region, &plan.game, first_size(line), CANDIDATES).await.or_try_again()
    }

    async fn try_open_rooms(&self, plan: &Plan, line: &mut Line) -> Result<Attempt, Status> {
        let mut outcome = Attempt::NoRoom;
        for room in self.candidates(plan, line).await? {
            let route = self.context.directory.route(&room).await.or_try_again()?;
            let Some(route) = route.filter(|route| route.state() == RouteState::Running) else {
                self.context.directory.set_free_seats(&plan.region, &plan.game, &room, 0).await.or_try_again()?;
                continue;
            };
            match self.fill(&route, line).await {
                Attempt::Answered => return Ok(Attempt::Answered),
                Attempt::Again => outcome = Attempt::Again,
                Attempt::NoRoom => {}
            }
        }
        Ok(outcome)
    }

    async fn try_new_room(&self, plan: &Plan, line: &mut Line) -> Result<Attempt, Status> {
        // Another matchmaker may have just opened one.
        if !self.candidates(plan, line).await?.is_empty() {
            return Ok(Attempt::Again);
        }
        let Some(route) = self.open_room(plan, "").await else {
            refuse(line, || Refusal::NoShard.with(try_again()));
            return Ok(Attempt::Answered);
        };
        check_fit(first_size(line), &route)?;
        Ok(self.fill(&route, line).await)
    }

    async fn fill(&self, route: &Route, line: &mut Line) -> Attempt {
        let asked = line.len().min(GROUPS_PER_CALL).min(route.capacity.max(1) as usize);
        let groups = line.iter().take(asked).map(|waiting| waiting.group.clone()).collect();
        let (grants, free_seats) = match self.reserve(route, groups).await {
            Ok(reserved) => reserved,
            // It is being handed over, which is quicker than filling another.
            Err(status) if status.code() == Code::Aborted => return Attempt::Again,
            Err(_) => (Vec::new(), 0),
        };
        let seated = grants.len();
        line.drain(..seated).zip(grants).for_each(|(waiting, grant)| drop(waiting.answer.send(Ok(grant))));
        if seated < asked || free_seats == 0 {
            // If this is wrong or lost, the room's shard mends it within a second.
            let _ = self.context.directory.set_free_seats(&route.region, &route.game, &route.room_id, free_seats).await;
        }
        if seated > 0 { Attempt::Answered } else { Attempt::NoRoom }
    }
}
