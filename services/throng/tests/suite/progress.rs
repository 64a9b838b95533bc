//! The progress service, through the gateway and real shards.

use futures_util::future::join_all;
use rustix::process::Signal;
use serde::{Deserialize, Serialize};
use throng::testing::Harness;
use throng::{Action, Decision, Descriptor, Game, MAX_RECORD_BYTES, PlayerId, Random, Sight, World};
use throng_client::{Api, Player, Transport};
use throng_proto::internal::{Entrant, Record, RouteState};
use throng_proto::v1::client_message::Kind;
use throng_proto::v1::shop_client::ShopClient;
use throng_proto::v1::{
    BuyRequest, DeleteAccountRequest, ExportProgressRequest, GetCatalogRequest, GetProgressRequest, GrantRequest,
    JoinRequest, PlayerProgress, Slot, WearRequest,
};
use tonic::Code;

use crate::support::browser::Browser;
use crate::support::cluster::{Cluster, QUICK};
use crate::support::friend::{Friend, plan};
use crate::support::operator::put;
use crate::support::play::{RICH, closed, play_until, score};
use crate::support::process::Site;
use crate::support::table::{Table, entrant};
use crate::support::{eventually, stand_in, until};
use crate::upgrades::Build;

const SHOP_TOKEN: &str = "the shop token of the tests, which is long enough";

async fn progress(api: &Api) -> PlayerProgress {
    eventually("progress answered", async || api.progress().get(GetProgressRequest {}).await.ok()).await.into_inner()
}

async fn enter(api: &Api, request: JoinRequest) -> Player {
    let admission = eventually("a seat was granted", async || api.matchmaker().join(request.clone()).await.ok()).await;
    let mut player = Player::enter(api, admission.into_inner(), Transport::WebSocket).await.unwrap();
    play_until(&mut player, |player, _| player.replica.avatar().is_some()).await;
    player
}

fn public(game: &str) -> JoinRequest {
    JoinRequest { game: game.into(), ..JoinRequest::default() }
}

/// Finishes the first step of Melee's line, which pays 20, and waits until the result is saved.
async fn gather_coins(api: &Api) {
    let mut player = enter(api, public("melee")).await;
    score(&mut player, 15).await;
    player.leave();
    closed(&mut player).await;
    let profile = throng_proto::v1::ExportResultsRequest {};
    until("it is saved", async || !api.highscore().export(profile).await.unwrap().get_ref().results.is_empty()).await;
}

#[tokio::test]
async fn a_player_earns_buys_and_is_granted_things_until_the_account_is_deleted() {
    let site = Site::start(&format!("shop_token = '{SHOP_TOKEN}'\n{}\n{RICH}", stand_in::start().await)).await;
    let mut browser = Browser::new(&site.url);
    let guest = browser.sign_in("Freya").await;
    let api = site.api.with_token(&guest.token);
    assert_eq!(site.api.progress().get(GetProgressRequest {}).await.unwrap_err().code(), Code::Unauthenticated);
    gather_coins(&api).await;
    browser.log_in("discord", "1001").await;
    let (host, friend) =
        (Friend { api: api.clone(), id: guest.account_id.clone(), views: None }, Friend::new(&site.api, "Odin").await);
    friend.join_ready(&host.create(plan("melee")).await).await;
    for (api, keys) in [(&api, &["melee-coins", "logged-in", "good-company"][..]), (&friend.api, &["good-company"])] {
        let has =
            |progress: PlayerProgress| keys.iter().all(|key| progress.rewards.iter().any(|reward| reward.key == *key));
        until("the quests are done", async || has(progress(api).await)).await;
    }
    let before = progress(&api).await.balance;
    let bought = api.progress().buy(BuyRequest { item: "starlight".into() }).await.unwrap().into_inner();
    assert_eq!((bought.balance, &*bought.rewards[0].key), (before - 60 + 10, "dressed-up"));

    let grant = async |token: &str, order_id: &str, account_id: &str, item: &str| {
        let order = GrantRequest { order_id: order_id.into(), account_id: account_id.into(), item: item.into() };
        let answer = ShopClient::new(site.api.with_token(token).channel()).grant(order).await;
        answer.map(|answer| answer.get_ref().repeated).map_err(|status| status.code())
    };
    let id = &guest.account_id;
    assert_eq!(grant(&guest.token, "1", id, "frost").await, Err(Code::Unauthenticated));
    assert_eq!(grant(SHOP_TOKEN, "1", "a typo", "frost").await, Err(Code::NotFound));
    assert_eq!(grant(SHOP_TOKEN, "1", id, "a typo").await, Err(Code::NotFound));
    for (length, expected) in [(128, Code::NotFound), (129, Code::InvalidArgument), (10_000, Code::InvalidArgument)] {
        assert_eq!(grant(SHOP_TOKEN, &"1".repeat(length), id, "a typo").await, Err(expected));
    }
    assert_eq!(grant(SHOP_TOKEN, "\0", id, "frost").await, Err(Code::InvalidArgument));
    assert_eq!(
        [grant(SHOP_TOKEN, "1", id, "frost").await, grant(SHOP_TOKEN, "1", id, "frost").await],
        [Ok(false), Ok(true)]
    );
    let export = async || api.progress().export(ExportProgressRequest {}).await.unwrap().into_inner();
    let data = export().await;
    assert_eq!((data.orders.len(), data.progress.unwrap().owned.len()), (1, 3));

    browser.call(DeleteAccountRequest {}, async |auth, request| auth.delete(request).await).await.unwrap();
    until("all is gone", async || export().await.progress.unwrap().rewards.is_empty()).await;
    assert_eq!(grant(SHOP_TOKEN, "2", id, "frost").await, Err(Code::NotFound));
}

/// Each action is a level, which its record keeps, and its score shows. With no record, it shows 1,000.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Levels {}

impl Game for Levels {
    const NAME: &'static str = "levels";
    const DEFAULTS: &'static str = "";
    type Settings = Self;

    fn describe(_: &Self) -> Descriptor {
        Descriptor { actions: vec!["train"], records: true, ..Descriptor::default() }
    }

    fn new(_: &mut World, _: &Self) -> Self {
        Self {}
    }

    fn join(&mut self, world: &mut World, _: &Self, player: PlayerId) {
        world.player_mut(player).unwrap().avatar = Some(
            world.spawn(throng::Entity { owner: Some(player), ..throng::Entity::new(0, throng::Vec2::ZERO, 5.0) }),
        );
    }

    fn tick(&mut self, world: &mut World, _: &Self) {
        for (id, avatar) in world.avatars() {
            let player = world.player_mut(id).unwrap();
            for action in player.actions.clone() {
                player.edit_record(|level: &mut u32| *level += u32::from(action.aim.0 == 0));
            }
            player.score = player.record().unwrap_or(1000);
            if player.actions.iter().any(|action| action.aim.0 != 0) {
                world.remove(avatar);
                world.end_life(id, None);
            }
        }
    }

    fn bot(_: &Sight, _: &Self, _: &mut Random) -> Decision {
        Decision::default()
    }
}

async fn act_until(player: &mut Player, aim: u16, done: impl Fn(&Player) -> bool) {
    player.act(Action { aim: throng::Angle(aim), ..Action::default() });
    player.flush();
    play_until(player, |player, _| done(player)).await;
}

fn is_saved(player: &Player) -> bool {
    player.life.outcome.as_ref().is_some_and(|outcome| outcome.saved)
}

async fn shows(player: &mut Player, score: u32) {
    play_until(player, |player, _| player.replica.own.score > 0).await;
    assert_eq!(player.replica.own.score, score);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_record_follows_its_player_and_is_left_alone_while_progress_is_down() {
    let cluster = Cluster::new(QUICK).await;
    let (_front, mut keeper) = (cluster.serve_front().await, cluster.serve(&["progress"]).await);
    let _shard = Build::start::<Levels>(&cluster).await;
    let api = Friend::new(&cluster.api, "a").await.api;
    let private = JoinRequest { private: true, ..public("levels") };
    let with_record = async |expected| {
        let attempt = async || {
            let mut player = enter(&api, public("levels")).await;
            act_until(&mut player, 0, |player| player.replica.own.score > 0).await;
            (player.replica.own.score != 1000).then_some(player)
        };
        let mut player = eventually("the record was fetched", attempt).await;
        shows(&mut player, expected).await;
        player
    };
    let leave = async |mut player: Player| {
        let room = player.welcome.room_id.clone();
        player.leave();
        closed(&mut player).await;
        until("the room has closed", async || {
            cluster
                .insider
                .directory
                .route(&room)
                .await
                .unwrap()
                .is_none_or(|route| route.state() == RouteState::Closed)
        })
        .await;
    };

    let _first_tab = with_record(1).await;
    let mut second_tab = enter(&api, private).await;
    shows(&mut second_tab, 1).await;
    act_until(&mut second_tab, 0, |player| player.replica.own.score == 2).await;
    leave(second_tab).await;

    keeper.process.stop(Signal::KILL).await;
    let mut without = enter(&api, public("levels")).await;
    shows(&mut without, 1000).await;
    without.act(Action::default());
    act_until(&mut without, 1, is_saved).await;
    let _keeper = cluster.serve(&["progress"]).await;
    leave(with_record(3).await).await;
    let saved =
        async || api.progress().export(ExportProgressRequest {}).await.ok()?.into_inner().records.remove("levels");
    until("the record is saved", async || saved().await.as_deref() == Some("3")).await;
}

#[test]
fn a_seat_that_a_recovery_brings_back_cannot_outrank_a_later_one() {
    let saved_from = |granted_at_ms, ended_at_ms| {
        let mut table = Table::new::<Levels>("", 0);
        let entrant = Entrant { record: Some(Record::default().for_new_seat(granted_at_ms)), ..entrant("a") };
        let seat = table.room.reserve(vec![entrant], &mut table.clients).unwrap()[0];
        let client = table.connect(seat, false);
        table.act(client, throng::Angle(0));
        table.run(2);
        table.room.results_so_far(ended_at_ms).remove(0).record.unwrap().revision
    };
    assert!(saved_from(1000, 9000) < saved_from(1001, 2000));
}

#[test]
fn a_record_is_bounded_and_the_harness_keeps_it() {
    let mut game = Harness::new::<Levels>("");
    let player = game.join("a");
    game.act(player, 0, throng::Angle(0));
    game.run(1);
    game.hand_over();
    game.leave(player);
    let (again, other) = (game.join("a"), game.join("b"));
    assert_eq!([again, other].map(|player| game.player(player).record::<u32>()), [Some(1), Some(0)]);
    assert!(!game.world_mut().player_mut(again).unwrap().edit_record(|other_type: &mut String| other_type.clear()));
    let other = game.world_mut().player_mut(other).unwrap();
    assert!(other.edit_record(|text: &mut String| *text = "x".repeat(MAX_RECORD_BYTES - 2)));
    assert!(!other.edit_record(|text: &mut String| text.push('x')));
    assert_eq!(other.record::<String>().unwrap().len(), MAX_RECORD_BYTES - 2);
    game.act(again, 0, throng::Angle(1));
    game.run(1);
    assert!(!game.world_mut().player_mut(again).unwrap().edit_record(|level: &mut u32| *level += 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn play_counts_while_progress_is_down_and_two_replicas_sell_one_item_that_others_see() {
    let folder = tempfile::TempDir::new().unwrap();
    let quests = "daily = []\nhidden = [{ id = 'a', title = 'A', count = 'lives', goal = 1, pays = 100 }]";
    let cluster = Cluster::new(&format!("quests = {:?}\n{QUICK}", put(&folder, "quests.toml", quests))).await;
    let _processes = (cluster.serve_front().await, Build::start::<Levels>(&cluster).await);
    let (api, others_api) =
        (Friend::new(&cluster.api, "Wearer").await.api, Friend::new(&cluster.api, "Other").await.api);
    act_until(&mut enter(&api, public("levels")).await, 1, is_saved).await;
    assert_eq!(api.progress().get(GetProgressRequest {}).await.unwrap_err().code(), Code::Unavailable);

    let mut replicas = join_all([(); 2].map(|()| cluster.serve(&["progress"]))).await;
    until("the result has paid", async || progress(&api).await.balance == 100).await;
    let buy = async |item: &str| api.progress().buy(BuyRequest { item: item.into() }).await;
    join_all(["starlight", "ripples", "seeing-stars"].repeat(4).into_iter().map(buy)).await;
    let [id] = &progress(&api).await.owned[..] else { panic!("it did not get exactly one") };
    let items = api.progress().get_catalog(GetCatalogRequest {}).await.unwrap().into_inner().items;
    let item = items.iter().find(|item| item.id == *id).unwrap();
    let worn = api.progress().wear(WearRequest { slot: item.slot, item: id.clone() }).await.unwrap().into_inner();
    assert_eq!(worn.balance, 100 - u64::from(item.price));
    assert_eq!(
        api.progress()
            .wear(WearRequest { slot: Slot::Sending as i32 + 1, item: String::new() })
            .await
            .unwrap_err()
            .code(),
        Code::InvalidArgument
    );
    join_all(replicas.iter_mut().map(|replica| replica.process.stop(Signal::KILL))).await;

    let mut players = [enter(&api, public("levels")).await, enter(&others_api, public("levels")).await];
    for player in &mut players {
        player.tell(Kind::Wear(worn.outfit_pass.clone()));
        act_until(player, 1, |player| player.life.outcome.is_some()).await;
        player.respawn(0);
        play_until(player, |player, _| player.life.outcome.is_none() && player.replica.avatar().is_some()).await;
    }
    let outfit_of = |player: &Player, name: &str| {
        let mut labels = player.replica.entities.values().filter_map(|seen| seen.label.as_ref());
        labels.find(|label| label.name == name).map(|label| label.outfit.clone())
    };
    play_until(&mut players[1], |player, _| outfit_of(player, "Wearer") == Some(vec![item.code])).await;
    assert_eq!(outfit_of(&players[1], "Other"), Some(Vec::new()));
}
