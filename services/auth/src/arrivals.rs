//! Signs in and refreshes everyone who is waiting in one transaction, with a few statements for them all.
//!
//! One at a time, each would hold the database while it waited its turn for a core, and a rush would time out.

use std::time::Duration;

use sqlx::AnyConnection;
use throng_proto::internal::Standing;
use throng_service::{OrTryAgain, Refusal, check_ban};
use throng_store::Database;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tonic::Status;

use crate::accounts::{self, Account};
use crate::callers::{self, Caller};
use crate::sanctions;
use crate::sessions::{self, Session};

const MOST_AT_ONCE: usize = 500;
/// A database that has gone silent must not hold up those who come after it is back.
const GIVE_UP_AFTER: Duration = Duration::from_secs(10);
const BARRED: &str = "New guests from your network cannot play just now. Log in, or try again later.";

pub struct Arrival {
    pub token: Option<String>,
    pub address_hash: String,
    /// Without it, a stranger is turned away.
    pub sign_in: Option<SignIn>,
}

pub struct SignIn {
    pub name: Option<String>,
    pub unranked: bool,
}

pub struct Admitted {
    pub caller: Caller,
    pub standing: Standing,
    pub mergeable: Option<Account>,
}

type Outcome = Result<Admitted, Status>;
type Waiting = (Arrival, oneshot::Sender<Outcome>);

pub struct Arrivals(mpsc::UnboundedSender<Waiting>);

impl Arrivals {
    pub fn new(database: Database, rotation: Duration) -> Self {
        let (sender, line) = mpsc::unbounded_channel();
        tokio::spawn(serve(line, database, rotation));
        Self(sender)
    }

    pub async fn admit(&self, arrival: Arrival) -> Outcome {
        if arrival.token.is_none() && arrival.sign_in.is_none() {
            return Err(not_signed_in());
        }
        let (answer, answered) = oneshot::channel();
        self.0.send((arrival, answer)).or_try_again()?;
        answered.await.or_try_again()?
    }
}

pub fn not_signed_in() -> Status {
    Status::unauthenticated("You are not signed in.")
}

/// Nobody waits for company: a batch is whoever came while the database had no connection free.
async fn serve(mut line: mpsc::UnboundedReceiver<Waiting>, database: Database, rotation: Duration) {
    while let Some(first) = line.recv().await {
        let begun = in_time(database.begin()).await;
        let waiting = std::iter::chain([first], std::iter::from_fn(|| line.try_recv().ok()));
        let (arrivals, answers): (Vec<_>, Vec<_>) = waiting
            .filter(|(_, answer)| !answer.is_closed())
            .take(if begun.is_ok() { MOST_AT_ONCE } else { usize::MAX })
            .unzip();
        tokio::spawn(async move {
            let settle = async |mut transaction: sqlx::Transaction<'static, sqlx::Any>| {
                let outcomes = admit_all(&mut transaction, &arrivals, rotation).await?;
                transaction.commit().await.map(|()| outcomes)
            };
            match async { in_time(settle(begun?)).await }.await {
                Ok(outcomes) => {
                    answers.into_iter().zip(outcomes).for_each(|(answer, outcome)| drop(answer.send(outcome)))
                }
                Err(status) => answers.into_iter().for_each(|answer| drop(answer.send(Err(status.clone())))),
            }
        });
    }
}

async fn in_time<T>(work: impl Future<Output = sqlx::Result<T>>) -> Result<T, Status> {
    timeout(GIVE_UP_AFTER, work).await.or(Err("the database did not answer")).or_try_again()?.or_try_again()
}

async fn admit_all(
    database: &mut AnyConnection,
    arrivals: &[Arrival],
    rotation: Duration,
) -> sqlx::Result<Vec<Outcome>> {
    let tokens = Vec::from_iter(arrivals.iter().map(|arrival| arrival.token.as_deref()));
    let known = callers::find_all(database, &tokens, rotation).await?;
    let account_ids = Vec::from_iter(known.iter().flatten().map(|(_, account)| &*account.id));
    let standings = sanctions::standings(database, &account_ids).await?;
    let newcomers = arrivals.iter().zip(&known).filter(|(arrival, known)| known.is_none() && arrival.sign_in.is_some());
    let addresses = Vec::from_iter(newcomers.map(|(arrival, _)| &*arrival.address_hash));
    let barred = sanctions::barred(database, &addresses).await?;

    let (mut outcomes, mut new) = (Vec::new(), Vec::new());
    for (arrival, known) in arrivals.iter().zip(known) {
        outcomes.push(match (known, &arrival.sign_in) {
            (Some(caller), sign_in) => {
                let standing = standings.get(&caller.1.id).cloned().unwrap_or_default();
                let name = sign_in.as_ref().and_then(|sign_in| sign_in.name.as_deref());
                admit_known(database, caller, standing, name).await?
            }
            (None, None) => Err(not_signed_in()),
            (None, Some(_)) if barred.contains(&arrival.address_hash) => {
                Err(Refusal::BarredAddress.with(Status::permission_denied(BARRED)))
            }
            (None, Some(SignIn { name, unranked })) => {
                let account = Account::new(name.clone(), *unranked);
                new.push(outcomes.len());
                let caller = (Session::new(&account.id, ""), account);
                Ok(Admitted { caller, standing: Standing::default(), mergeable: None })
            }
        });
    }

    let new = new.into_iter().flat_map(|at| &outcomes[at]);
    let (new_sessions, new_accounts): (Vec<_>, Vec<_>) = new.map(|new| (&new.caller.0, &new.caller.1)).unzip();
    accounts::create(database, &new_accounts).await?;
    sessions::start(database, &new_sessions).await?;
    let admitted = outcomes
        .iter()
        .zip(arrivals)
        .filter_map(|(outcome, arrival)| Some((&*outcome.as_ref().ok()?.caller.1.id, &*arrival.address_hash)));
    sanctions::note_addresses(database, admitted.collect()).await?;
    Ok(outcomes)
}

async fn admit_known(
    database: &mut AnyConnection,
    (session, mut account): Caller,
    standing: Standing,
    name: Option<&str>,
) -> sqlx::Result<Outcome> {
    if let Err(banned) = check_ban(&standing) {
        return Ok(Err(banned));
    }
    if let Some(name) = name.filter(|name| *name != account.name) {
        accounts::rename(database, &account.id, name).await?;
        account.name = name.into();
    }
    let mergeable = callers::mergeable(database, &session.offered_guest).await?;
    Ok(Ok(Admitted { caller: (session, account), standing, mergeable }))
}
