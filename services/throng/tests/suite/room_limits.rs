//! The limits of `docs/limits.md` that a room keeps.

use throng::{Action, TICKS_PER_SECOND};
use throng_games::Melee;
use throng_proto::v1::client_message::Kind;
use throng_room::{Chat, GameEntry, SettingsFile};
use throng_sync::Input;

use crate::support::table::{TIMEOUTS, Table};

#[test]
fn a_tick_takes_64_messages_and_8_actions_from_a_player() {
    let mut table = Table::new::<Melee>("room.bots = 0", 1);
    let client = table.join("a");
    let id = table.player(client);
    for sent in [64, 10_000] {
        table.tick();
        (0..sent).for_each(|_| table.say(client, Kind::Game("1".into())));
        assert_eq!(table.room.world().player(id).unwrap().inbox.len(), 64);
    }
    for packet in 0..20 {
        let input =
            Input { first_action: 1 + 8 * packet, actions: vec![Action::default(); 8].into(), ..Input::default() };
        table.room.receive_packet(client as u64, &input.encode(), &mut table.clients);
        assert_eq!(table.room.world().player(id).unwrap().actions.len(), 8);
    }
}

#[test]
fn a_room_holds_up_to_20_000() {
    let configures = |capacity: u32| {
        let text = format!("room.capacity = {capacity}");
        GameEntry::of::<Melee>().configure(SettingsFile::parse("test.toml", &text).unwrap(), Chat::Off).is_ok()
    };
    assert_eq!([20_000, 20_001, 4_000_000_000].map(configures), [true, false, false]);
}

#[test]
fn a_seat_is_kept_for_five_minutes_between_lives() {
    let mut table = Table::new::<Melee>("room.bots = 0\narena.min_side = 400\nstrike.damage = 1000", 1);
    let [victim, striker] = ["victim", "striker"].map(|name| table.join(name));
    while let Some(at) = table.avatar(victim).map(|avatar| avatar.position) {
        let toward = (at - table.avatar(striker).unwrap().position).angle();
        table.steer(striker, toward, true);
        table.act(striker, toward);
        table.tick();
        assert!(table.room.world().now() < 60 * TICKS_PER_SECOND, "the victim never fell");
    }
    table.run(TIMEOUTS.between_lives - TICKS_PER_SECOND);
    assert_eq!(table.room.connected(), 2);
    table.run(2 * TICKS_PER_SECOND);
    assert_eq!(table.room.connected(), 1);
}
