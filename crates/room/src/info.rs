//! A game's descriptor, as clients are told it.

use throng_engine::{Descriptor, Look, Movement, Shape};
use throng_proto::v1;

use crate::{Chat, RoomSettings};

/// The path on the gateway at which a picture is served.
fn picture_path(game: &str, kind: usize, part: &str, bytes: &[u8]) -> String {
    format!("/art/{game}/{kind}-{part}.{}", picture_extension(bytes))
}

pub fn picture_extension(bytes: &[u8]) -> &'static str {
    if bytes.starts_with(b"\x89PNG") { "png" } else { "svg" }
}

fn parts(look: &Look) -> [(&'static str, Option<&'static [u8]>); 2] {
    [("body", look.picture), ("aimed", look.aimed_picture)]
}

pub(crate) fn pictures(game: &str, descriptor: &Descriptor) -> Vec<(String, &'static [u8])> {
    let looks = descriptor.kinds.iter().enumerate().filter_map(|(kind, described)| Some((kind, described.look?)));
    let files = looks.flat_map(|(kind, look)| {
        parts(&look).map(|(part, bytes)| bytes.map(|bytes| (picture_path(game, kind, part, bytes), bytes)))
    });
    files.flatten().collect()
}

fn look(game: &str, kind: usize, look: &Look) -> v1::Look {
    let shape = match look.shape {
        Shape::Circle => v1::Shape::Circle,
        Shape::Square => v1::Shape::Square,
        Shape::Triangle => v1::Shape::Triangle,
        Shape::Star => v1::Shape::Star,
    };
    let [picture, aimed_picture] =
        parts(look).map(|(part, bytes)| bytes.map(|bytes| picture_path(game, kind, part, bytes)).unwrap_or_default());
    v1::Look {
        shape: shape.into(),
        colour: look.colour,
        picture,
        aimed_picture,
        named: look.named,
        bar: look.bar.map(|value| value as u32),
    }
}

pub(crate) fn info(name: &str, descriptor: &Descriptor, room: RoomSettings, chat: Chat) -> v1::GameInfo {
    let texts = |list: &[&str]| list.iter().map(ToString::to_string).collect();
    let kinds = descriptor.kinds.iter().enumerate().map(|(at, kind)| v1::EntityKind {
        name: kind.name.into(),
        radius: kind.radius,
        square: kind.square,
        solid: kind.solid,
        bounce: kind.bounce,
        look: kind.look.map(|described| look(name, at, &described)),
    });
    let effects = descriptor.effects.iter().map(|effect| v1::EffectKind {
        name: effect.name.into(),
        label: effect.label.into(),
        tint: effect.tint,
        reverses_controls: effect.reverses_controls,
    });
    let rounds = descriptor.rounds.map(|rounds| v1::Rounds {
        teams: rounds.teams.into(),
        team_size: rounds.team_size.into(),
        fill_seconds: room.fill_seconds.0,
    });
    let chat = match room.chat.unwrap_or(chat) {
        Chat::Off => v1::ChatMode::Off,
        Chat::Party => v1::ChatMode::Party,
        Chat::Open => v1::ChatMode::Open,
    };
    let movement = match descriptor.movement {
        Movement::Steered => v1::Movement::Steered,
        Movement::EightWay => v1::Movement::EightWay,
    };
    v1::GameInfo {
        name: name.into(),
        title: descriptor.title.into(),
        tagline: descriptor.tagline.into(),
        kinds: kinds.collect(),
        effects: effects.collect(),
        actions: texts(&descriptor.actions),
        looks: texts(&descriptor.looks),
        counters: texts(&descriptor.counters),
        constants: descriptor.constants.iter().map(|(name, value)| (name.to_string(), *value)).collect(),
        rounds,
        chat: chat.into(),
        movement: movement.into(),
        always_moving: descriptor.always_moving,
        aims: descriptor.aims,
        buttons: texts(&descriptor.buttons),
        hud: descriptor
            .hud
            .iter()
            .map(|(label, full)| v1::HudValue { label: label.to_string(), full: *full })
            .collect(),
        ground: descriptor.ground,
        unscored: descriptor.unscored,
        records: descriptor.records,
        listed: descriptor.listed && descriptor.rounds.is_none(),
    }
}
