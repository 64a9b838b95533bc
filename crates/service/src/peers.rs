//! The other processes, as last seen in the directory, and channels to them.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rand::seq::SliceRandom;
use throng_proto::internal::{Process, ShardLoad};
use throng_proto::v1::{GameInfo, ListedGame};
use tonic::{Code, Status};

use crate::internal::Dialer;
use crate::{InternalChannel, Keys, Service, try_again};

/// A process that the directory has lost may well live, so it stays a last resort for this long.
const REMEMBERED: Duration = Duration::from_secs(10 * 60);
/// How many replicas one call tries.
const TRIES: usize = 3;
/// What a room and a player are expected to cost, in cores, before it shows in a shard's measured load.
const ROOM_COST: f32 = 0.005;
const PLAYER_COST: f32 = 0.0003;
/// The share of our own recent placements that is still counted after each refresh.
const PLACED_KEPT: f32 = 0.7;

struct Known {
    process: Process,
    listed: bool,
    seen: Instant,
    /// The cost of the rooms and players that we sent it lately, so that a burst of them spreads out.
    placed: f32,
}

pub struct Peers {
    region: String,
    known: Mutex<HashMap<String, Known>>,
    dialer: Dialer,
}

fn cost(rooms: u32, players: u32) -> f32 {
    rooms as f32 * ROOM_COST + players as f32 * PLAYER_COST
}

fn load(shard: &ShardLoad) -> f32 {
    shard.cpu + cost(shard.rooms, shard.games.iter().map(|game| game.players).sum())
}

impl Peers {
    pub(crate) fn new(region: &str, keys: &Keys) -> Self {
        Self { region: region.into(), known: Mutex::default(), dialer: Dialer::new(keys) }
    }

    pub(crate) fn update(&self, listed: Vec<Process>) {
        let (mut known, now) = (self.known.lock(), Instant::now());
        known.retain(|_, peer| now - peer.seen < REMEMBERED);
        known.values_mut().for_each(|peer| peer.listed = false);
        for process in listed {
            let placed = known.get(&process.id).map_or(0.0, |peer| peer.placed * PLACED_KEPT);
            known.insert(process.id.clone(), Known { process, listed: true, seen: now, placed });
        }
        self.dialer.keep(|address| known.values().any(|peer| peer.process.address == address));
    }

    pub fn channel(&self, address: &str) -> Result<InternalChannel, Status> {
        self.dialer.channel(address)
    }

    pub fn address_of(&self, process_id: &str) -> Option<String> {
        self.known.lock().get(process_id).map(|peer| peer.process.address.clone())
    }

    pub fn live(&self) -> Vec<Process> {
        self.known.lock().values().filter(|peer| peer.listed).map(|peer| peer.process.clone()).collect()
    }

    pub fn has(&self, service: Service) -> bool {
        self.known.lock().values().any(|peer| peer.listed && peer.offers(service))
    }

    /// Makes a call on one replica of a service, and on others if that one is unavailable.
    pub async fn call<T, F>(&self, service: Service, call: impl Fn(InternalChannel) -> F) -> Result<T, Status>
    where
        F: Future<Output = Result<T, Status>>,
    {
        for address in self.replicas(service).iter().take(TRIES) {
            match call(self.channel(address)?).await {
                // The last two are how tonic reports a connection that broke, and a time-out.
                Err(status) if matches!(status.code(), Code::Unavailable | Code::Unknown | Code::Cancelled) => {
                    tracing::debug!(address, "{} is unavailable: {status}", service.name());
                }
                outcome => return outcome,
            }
        }
        Err(try_again())
    }

    /// Games are what live shards say that they run, so no service names one.
    pub fn games(&self) -> Vec<ListedGame> {
        let (known, mut games) = (self.known.lock(), Vec::<ListedGame>::new());
        let name = |game: &ListedGame| game.info.as_ref().map(|info| info.name.clone());
        for game in known
            .values()
            .filter(|peer| peer.listed)
            .flat_map(|peer| &peer.process.shard)
            .flat_map(|shard| &shard.games)
        {
            match games.iter_mut().find(|listed| name(listed) == name(game)) {
                Some(listed) => listed.players += game.players,
                None => games.push(game.clone()),
            }
        }
        games
    }

    pub fn game(&self, name: &str) -> Result<GameInfo, Status> {
        let known = self.known.lock();
        let shards = known.values().filter(|peer| peer.listed).flat_map(|peer| &peer.process.shard);
        let mut games = shards.flat_map(|shard| &shard.games).flat_map(|game| &game.info).peekable();
        games.peek().ok_or_else(try_again)?;
        games.find(|info| info.name == name).cloned().ok_or_else(|| Status::not_found("There is no such game."))
    }

    /// The regions that have live shards.
    pub fn regions(&self) -> BTreeSet<String> {
        let known = self.known.lock();
        known
            .values()
            .filter(|peer| peer.listed && peer.process.shard.is_some())
            .map(|peer| peer.process.region.clone())
            .collect()
    }

    /// Whether no shard of a region has been heard of for `span`, while another region has some.
    pub fn is_down(&self, region: &str, span: Duration) -> bool {
        let known = self.known.lock();
        let shards = || known.values().filter(|peer| peer.process.shard.is_some());
        shards().all(|peer| peer.process.region != region || (!peer.listed && peer.seen.elapsed() >= span))
            && shards().any(|peer| peer.listed)
    }

    /// The region that a player asked for. With none it is our own, unless only others have shards.
    pub fn region(&self, asked: &str) -> Result<String, Status> {
        let mut regions = self.regions();
        match asked {
            "" => Ok(regions.take(&self.region).or_else(|| regions.pop_first()).unwrap_or_else(|| self.region.clone())),
            _ if regions.contains(asked) => Ok(asked.into()),
            _ => Err(Status::failed_precondition("That region is not available. Choose another.")),
        }
    }

    /// A region's public URL; empty if it has none, or if there is only one region to choose from.
    pub fn gateway_url(&self, region: &str) -> String {
        let known = self.known.lock();
        let several = known.values().any(|peer| peer.process.region != region);
        let gateways = known
            .values()
            .filter(|peer| several && peer.process.region == region && !peer.process.public_url.is_empty());
        gateways.max_by_key(|peer| peer.seen).map(|peer| peer.process.public_url.clone()).unwrap_or_default()
    }

    /// The addresses of a region's shards that could take a room, the least loaded first.
    /// The room is counted against the first.
    pub fn place(&self, region: &str, game: &str, players: u32, except_process: &str) -> Vec<String> {
        let mut known = self.known.lock();
        let mut shards: Vec<(f32, &mut Known)> = (known.values_mut())
            .filter(|peer| peer.listed && !peer.process.draining)
            .filter(|peer| peer.process.region == region && peer.process.id != except_process)
            .filter_map(|peer| {
                let shard = peer.process.shard.as_ref()?;
                let has_game = shard.games.iter().flat_map(|listed| &listed.info).any(|info| info.name == game);
                has_game.then(|| load(shard) + peer.placed).map(|load| (load, peer))
            })
            .collect();
        shards.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, first)) = shards.first_mut() {
            first.placed += cost(1, players);
        }
        shards.into_iter().map(|(_, peer)| peer.process.address.clone()).collect()
    }

    /// Counts players who have just been given seats against their shard.
    pub fn note_seated(&self, shard_id: &str, players: u32) {
        self.known.lock().get_mut(shard_id).into_iter().for_each(|shard| shard.placed += cost(0, players));
    }

    /// In the order in which to try them: at random among the equally good.
    fn replicas(&self, service: Service) -> Vec<String> {
        let known = self.known.lock();
        let mut replicas: Vec<&Known> = known.values().filter(|peer| peer.offers(service)).collect();
        replicas.shuffle(&mut rand::rng());
        replicas.sort_by_key(|peer| {
            (std::cmp::Reverse(peer.seen), peer.process.draining, peer.process.region != self.region)
        });
        replicas.into_iter().map(|peer| peer.process.address.clone()).collect()
    }
}

impl Known {
    fn offers(&self, service: Service) -> bool {
        self.process.services.iter().any(|name| name == service.name())
    }
}
