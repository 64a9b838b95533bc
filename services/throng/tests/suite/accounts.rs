use std::collections::HashSet;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use futures_util::future::join_all;
use throng_client::{Player, Transport};
use throng_proto::v1::{
    AnswerMergeRequest, DeleteAccountRequest, ExportAccountRequest, ExportResultsRequest, GetSiteRequest, Identity,
    ImposeRequest, LogOutRequest, Period, SanctionKind,
};
use throng_service::{Access, Keys, SeatClaims, Ticket, clean_name};
use throng_store::Database;
use tokio::time::{Duration, sleep};
use tonic::Code;

use crate::support::browser::Browser;
use crate::support::cluster::{ADMIN_TOKEN, SECRET};
use crate::support::operator::console;
use crate::support::play::{RICH, closed, play_until, score, top};
use crate::support::process::Site;
use crate::support::servers::Postgres;
use crate::support::{free_port, stand_in, until};

/// Runs a scenario on a site with SQLite, and on one with PostgreSQL.
async fn on_both_databases(settings: &str, scenario: impl AsyncFn(&Site, &Database)) {
    let (providers, postgres) = (stand_in::start().await, Postgres::start().await);
    let site = Site::start(&format!("{providers}{settings}\n{RICH}")).await;
    scenario(&site, &site.sqlite()).await;
    let site = Site::start(&format!("database_url = '{}'\n{providers}{settings}\n{RICH}", postgres.url())).await;
    scenario(&site, &postgres.database().await).await;
}

async fn playing(site: &Site, identity: &Identity, goal: u32) -> Player {
    let api = site.api.with_token(&identity.token);
    let mut player = Player::enter(&api, api.join("melee", 0).await.unwrap(), Transport::WebSocket).await.unwrap();
    play_until(&mut player, |player, _| player.replica.avatar().is_some()).await;
    score(&mut player, goal).await;
    player
}

async fn finish(mut player: Player) -> u32 {
    player.leave();
    closed(&mut player).await;
    player.life.outcome.unwrap().score
}

async fn board_becomes(site: &Site, expected: &[(&Identity, u32)]) {
    let mut expected: Vec<_> =
        expected.iter().map(|(who, score)| (who.account_id.clone(), who.name.clone(), *score)).collect();
    expected.sort();
    let shown = async || {
        let mut entries: Vec<_> = top(&site.api, Period::ThisWeek)
            .await
            .into_iter()
            .map(|entry| (entry.account_id, entry.name, entry.score))
            .collect();
        entries.sort();
        entries
    };
    until(&format!("the board is {expected:?}"), async || shown().await == expected).await;
}

async fn answer_merge(browser: &mut Browser, merge: bool) -> Identity {
    browser.call(AnswerMergeRequest { merge }, async |auth, request| auth.answer_merge(request).await).await.unwrap()
}

async fn log_out(browser: &mut Browser, everywhere: bool) {
    browser.call(LogOutRequest { everywhere }, async |auth, request| auth.log_out(request).await).await.unwrap();
}

#[tokio::test]
async fn a_guest_logs_in_merges_from_another_device_and_is_deleted() {
    on_both_databases("", async |site, database| {
        let (mut home, mut school, mut library) =
            (Browser::new(&site.url), Browser::new(&site.url), Browser::new(&site.url));
        let guest = home.sign_in("Freya").await;
        let first = finish(playing(site, &guest, 1).await).await;
        let account = home.log_in("discord", "1001").await;
        assert_eq!(
            (&account.account_id, &account.providers, &account.merge_offer),
            (&guest.account_id, &vec!["discord".into()], &None)
        );
        assert_eq!(home.log_in("google", "g-7").await.providers, ["discord", "google"]);

        let stranger = library.sign_in("Someone else").await;
        let theirs = finish(playing(site, &stranger, 1).await).await;
        assert_eq!(library.log_in("google", "g-7").await.merge_offer.unwrap().guest_name, "Someone else");
        assert_eq!(answer_merge(&mut library, false).await.merge_offer, None);
        answer_merge(&mut library, true).await;
        board_becomes(site, &[(&account, first), (&stranger, theirs)]).await;

        let second_guest = school.sign_in("Pupil").await;
        let still_playing = playing(site, &second_guest, first + 20).await;
        assert_eq!(school.log_in("discord", "1001").await.account_id, account.account_id);
        answer_merge(&mut school, true).await;
        let pending = async || {
            sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM account_events")
                .fetch_one(database.pool().await.unwrap())
                .await
                .unwrap()
        };
        until("highscore has the merge", async || pending().await == 0).await;
        board_becomes(site, &[(&account, finish(still_playing).await), (&stranger, theirs)]).await;

        let data = home.call(ExportAccountRequest {}, async |auth, request| auth.export(request).await).await.unwrap();
        assert_eq!((data.logins[0].subject.as_str(), data.sessions_seen_at_ms.len()), ("1001", 3));
        let results =
            site.api.with_token(&account.token).highscore().export(ExportResultsRequest {}).await.unwrap().into_inner();
        assert_eq!((results.results.len(), results.games[0].lives), (2, 2));

        let last_life = playing(site, &account, 1).await;
        home.call(DeleteAccountRequest {}, async |auth, request| auth.delete(request).await).await.unwrap();
        board_becomes(site, &[(&stranger, theirs)]).await;
        finish(last_life).await;
        let newcomer = school.log_in("discord", "1001").await;
        assert_ne!(newcomer.account_id, account.account_id);
        board_becomes(site, &[(&stranger, theirs), (&newcomer, finish(playing(site, &newcomer, 1).await).await)]).await;
        assert_eq!(library.refresh().await.unwrap_err().code(), Code::Unauthenticated);
    })
    .await;
}

#[tokio::test]
async fn refresh_tokens_rotate_are_stored_hashed_and_survive_two_tabs() {
    on_both_databases("timeouts.refresh_rotation = '50ms'", async |site, database| {
        let mut tab = Browser::new(&site.url);
        let id = tab.sign_in("a").await.account_id;
        assert!(tab.last_set_cookie.contains("HttpOnly") && tab.last_set_cookie.contains("SameSite=Lax"));
        let mut copied = tab.clone();
        for _ in 0..3 {
            sleep(Duration::from_millis(60)).await;
            let (before, mut other_tab) = (tab.cookies.clone(), tab.clone());
            let (first, second) = tokio::join!(tab.refresh(), other_tab.refresh());
            assert_eq!([&first.unwrap().account_id, &second.unwrap().account_id], [&id, &id]);
            assert!(tab.cookies == other_tab.cookies && tab.cookies != before);
        }
        let secret = tab.cookies["throng_session"].split_once('.').unwrap().1.to_owned();
        let stored = sqlx::query_scalar::<_, String>("SELECT token_hash || previous_hash || salt FROM sessions");
        assert!(!stored.fetch_one(database.pool().await.unwrap()).await.unwrap().contains(&secret));

        assert_eq!(copied.refresh().await.unwrap_err().code(), Code::Unauthenticated);
        assert_eq!(tab.refresh().await.unwrap_err().code(), Code::Unauthenticated, "a stolen copy ends the session");
    })
    .await;
}

#[tokio::test]
async fn in_a_rush_each_caller_gets_its_own_answer() {
    let settings = format!("admin_token = '{ADMIN_TOKEN}'\ntimeouts.refresh_rotation = '50ms'");
    on_both_databases(&settings, async |site, _| {
        let sign_in = async |n| {
            let mut browser = Browser::new(&site.url);
            let identity = browser.sign_in(&format!("Player {n}")).await;
            assert_eq!(identity.name, format!("Player {n}"));
            (browser, identity.account_id)
        };
        let crowd = join_all((0..120).map(sign_in)).await;
        assert_eq!(crowd.iter().map(|(_, id)| id).collect::<HashSet<_>>().len(), 120);
        for (_, id) in crowd.iter().step_by(10) {
            let ban = ImposeRequest { account_id: id.clone(), kind: SanctionKind::Ban.into(), ..Default::default() };
            console(&site.url).impose(ban).await.unwrap();
        }

        sleep(Duration::from_millis(60)).await;
        let comes_back = async |(n, (mut browser, id)): (usize, (Browser, String))| {
            let mut other_tab = browser.clone();
            match n % 10 {
                0 => assert_eq!(browser.refresh().await.unwrap_err().code(), Code::PermissionDenied),
                1 => assert_eq!(Browser::new(&site.url).refresh().await.unwrap_err().code(), Code::Unauthenticated),
                2 => assert_ne!(sign_in(n).await.1, id),
                3 => {
                    assert_eq!(browser.sign_in(&format!("Renamed {n}")).await.account_id, id);
                    assert_eq!(browser.refresh().await.unwrap().name, format!("Renamed {n}"));
                }
                _ => {
                    let (first, second) = tokio::join!(browser.refresh(), other_tab.refresh());
                    assert_eq!([&first.unwrap().account_id, &second.unwrap().account_id], [&id, &id]);
                    assert_eq!(browser.cookies, other_tab.cookies);
                    assert_eq!(browser.refresh().await.unwrap().name, format!("Player {n}"));
                }
            }
        };
        join_all(crowd.into_iter().enumerate().map(comes_back)).await;
    })
    .await;
}

#[tokio::test]
async fn a_guest_who_comes_back_counts_as_seen() {
    on_both_databases("timeouts.refresh_rotation = '50ms'", async |site, database| {
        let (mut back, mut away) = (Browser::new(&site.url), Browser::new(&site.url));
        let (id, _) = (back.sign_in("a").await.account_id, away.sign_in("b").await);
        sleep(Duration::from_millis(60)).await;
        back.refresh().await.unwrap();
        let seen = sqlx::query_scalar::<_, String>("SELECT id FROM accounts WHERE seen_at_ms > created_at_ms");
        assert_eq!(seen.fetch_all(database.pool().await.unwrap()).await.unwrap(), [id]);
    })
    .await;
}

#[tokio::test]
async fn logging_out_works_here_or_everywhere_and_accounts_go_by_id_never_by_email() {
    on_both_databases("", async |site, _| {
        let mut browsers = [(); 3].map(|()| Browser::new(&site.url));
        for browser in &mut browsers {
            browser.log_in("facebook", "42").await;
        }
        let [first, second, third] = &mut browsers;
        let (id, mut kept_cookie) = (first.refresh().await.unwrap().account_id, first.clone());
        log_out(first, false).await;
        assert!(kept_cookie.refresh().await.is_err() && second.refresh().await.is_ok());
        let fresh = first.sign_in("").await;
        assert!(fresh.account_id != id && fresh.providers.is_empty() && fresh.name.starts_with("Guest "));

        log_out(second, true).await;
        assert!(third.refresh().await.is_err());
        let other_person = second.log_in("facebook", "43").await.account_id;
        assert_ne!(other_person, id);
        assert!(
            ![id, other_person].contains(&second.log_in("facebook", "44").await.account_id),
            "it is not linked to the last one's"
        );
    })
    .await;
}

#[tokio::test]
async fn a_login_that_goes_wrong_ends_on_a_page_that_says_so() {
    let down = format!(
        "login.down = {{ title = 'A <b>', client_id = 'a', client_secret = 'b', issuer = 'http://127.0.0.1:{}' }}",
        free_port()
    );
    let site =
        Site::start(&format!("privacy_url = 'https://example.com/privacy'\n{}{down}", stand_in::start().await)).await;
    let listed = site.api.auth().get_site(GetSiteRequest {}).await.unwrap().into_inner();
    assert_eq!(
        listed.providers.iter().map(|provider| provider.title.as_str()).collect::<Vec<_>>(),
        ["Discord", "A <b>", "Facebook", "Google"]
    );
    assert_eq!(listed.privacy_url, "https://example.com/privacy");

    let mut browser = Browser::new(&site.url);
    let guest = browser.sign_in("a").await;
    let people = [("refuses", "did not allow"), ("outage", "did not answer")];
    let bad_tokens = ["forged", "expired", "wrong-nonce", "wrong-audience"].map(|person| (person, "did not confirm"));
    for (provider, (person, expected)) in
        people.map(|case| ("facebook", case)).into_iter().chain(bad_tokens.map(|case| ("google", case)))
    {
        let callback = browser.consent(&format!("/login/{provider}"), person).await;
        let page = browser.open(&callback).await;
        assert!(
            page.status >= 400 && page.text.contains(expected) && !page.text.contains("<script"),
            "{person}: {page:?}"
        );
    }
    assert!(browser.open("/login/down").await.text.contains("A &lt;b> did not answer"));
    assert_eq!(browser.open("/login/nobody").await.status, 404);
    let unchanged = browser.refresh().await.unwrap();
    assert_eq!((unchanged.account_id, unchanged.providers), (guest.account_id, vec![]));

    let callback = browser.consent("/login/discord", "1").await;
    assert!(Browser::new(&site.url).open(&callback).await.text.contains("another browser"));
    assert_eq!(browser.open(&callback.replace("discord", "facebook")).await.status, 403);
    assert_eq!(browser.open(&callback).await.status, 303);
    assert!(browser.open(&callback).await.text.contains("used already"));
}

#[tokio::test]
async fn a_login_redirects_only_to_our_own_origin() {
    let site = Site::start(&stand_in::start().await).await;
    let elsewhere = [
        "https://example.com/",
        "//example.com",
        "/\\example.com",
        "/.//example.com",
        "/\t/example.com",
        "javascript:alert(1)",
    ];
    for (next, expected) in
        elsewhere.map(|next| (next, "/")).into_iter().chain([("/?party=BCD23456#x", "/?party=BCD23456#x")])
    {
        let (mut browser, query) =
            (Browser::new(&site.url), url::form_urlencoded::byte_serialize(next.as_bytes()).collect::<String>());
        let callback = browser.consent(&format!("/login/discord?next={query}"), "1").await;
        assert_eq!(browser.open(&callback).await.location, expected, "{next}");
    }
}

#[tokio::test]
async fn forged_expired_wrong_audience_and_unsigned_tokens_are_refused() {
    let site = Site::start(&format!("secret = '{SECRET}'")).await;
    let (keys, minute) = (Keys::new(SECRET, None), Duration::from_secs(60));
    let access = || Access { account_id: "abc".into(), name: "a".into(), unranked: false };
    let (good, brief) = (keys.sign(access(), minute), keys.sign(access(), Duration::ZERO));
    let parts: Vec<&str> = good.split('.').collect();
    let encode = |text: &str| BASE64_URL_SAFE_NO_PAD.encode(text);
    let claims = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(parts[1]).unwrap()).unwrap();
    sleep(Duration::from_millis(1100)).await;
    let bad = [
        brief,
        Keys::new("another secret, of the same length or so", None).sign(access(), minute),
        format!("{}.{}.{}", parts[0], encode(&claims.replace("abc", "abd")), parts[2]),
        keys.sign(Ticket(SeatClaims { room: "r".into(), seat: 1 }), minute),
        format!("{}.{}.", encode(r#"{"alg":"none"}"#), parts[1]),
        format!("{}.{}.", parts[0], parts[1]),
        String::new(),
    ];
    for token in bad {
        assert_eq!(
            site.api.with_token(&token).join("melee", 0).await.unwrap_err().code(),
            Code::Unauthenticated,
            "{token}"
        );
    }
    assert!(site.api.with_token(&good).join("melee", 0).await.is_ok());
}

#[tokio::test]
async fn abandoned_guests_with_no_scores_are_cleared() {
    on_both_databases("timeouts.abandoned_guest = '1h'\ntimeouts.cleanup = '200ms'", async |site, database| {
        let [mut idle, mut scorer, mut member, mut recent] = [(); 4].map(|()| Browser::new(&site.url));
        idle.sign_in("idle").await;
        member.log_in("discord", "1").await;
        let identity = scorer.sign_in("scorer").await;
        board_becomes(site, &[(&identity, finish(playing(site, &identity, 1).await).await)]).await;
        sqlx::query("UPDATE accounts SET seen_at_ms = 0").execute(database.pool().await.unwrap()).await.unwrap();
        recent.sign_in("recent").await;
        until("the idle guest is gone", async || idle.refresh().await.is_err()).await;
        assert!(scorer.refresh().await.is_ok() && member.refresh().await.is_ok() && recent.refresh().await.is_ok());
    })
    .await;
}

#[test]
fn names_are_cleaned_or_refused() {
    let kept = [
        "Åsa",
        "勇者",
        "محمد",
        "नमस्ते",
        "สวัสดี",
        "Ярослав",
        "👨‍👩‍👧 family",
        "🏴󠁧󠁢󠁳󠁣󠁴󠁿 Scot",
        "🛡️",
        "می‌خواهم",
        "<b>x</b>",
        "Scunthorpe",
        "Player 455",
        "Cassandra",
        "Brasidas",
    ];
    for name in kept {
        assert_eq!(clean_name(name).as_deref(), Ok(name));
    }
    let cleaned = [
        ("  a \t\n b ", "a b"),
        ("A\u{30a}sa", "Åsa"),
        ("a\u{202e}bc\u{2066}", "abc"),
        ("a\u{200b}\u{0}b\u{3164}", "ab"),
    ];
    for (typed, shown) in cleaned {
        assert_eq!(clean_name(typed).as_deref(), Ok(shown));
    }
    let zalgo = format!("x{}", "\u{301}\u{316}".repeat(8));
    for typed in [
        "\u{3164}",
        "\u{200b}\u{200d}",
        "\u{2800}\u{2800}",
        "\u{202e}",
        "\u{fe0f}",
        &zalgo,
        &"a".repeat(21),
        &"🛡️".repeat(12),
        "fuck",
        "sh1t",
        "f u c k",
    ] {
        assert!(clean_name(typed).is_err(), "{typed:?}");
    }
}
