use crate::{ArenaSize, Rounds};

/// What the platform and its clients must know of a game. Rules refer to these lists by index.
#[derive(Clone, Debug, Default)]
pub struct Descriptor {
    pub title: &'static str,
    /// One sentence on how to play.
    pub tagline: &'static str,
    pub arena: ArenaSize,
    pub kinds: Vec<EntityKind>,
    pub effects: Vec<EffectKind>,
    pub movement: Movement,
    /// Avatars cannot stop.
    pub always_moving: bool,
    /// Players aim apart from where they go, and everyone sees each avatar's aim.
    pub aims: bool,
    /// Labels of the controls that act once.
    pub actions: Vec<&'static str>,
    /// Labels of the controls that are held, up to 7.
    pub buttons: Vec<&'static str>,
    /// The appearances that a player may choose from.
    pub looks: Vec<&'static str>,
    /// Labels of what is counted in a life, besides the score.
    pub counters: Vec<&'static str>,
    /// For each of [`Player::hud`](crate::Player::hud): its label, and the value that fills its bar, or 0 for no bar.
    pub hud: Vec<(&'static str, u32)>,
    /// Numbers for the game's own drawing code.
    pub constants: Vec<(&'static str, f32)>,
    /// 0xRRGGBB, for the stock drawing.
    pub ground: u32,
    /// How players join: matched into rounds, or without this, by dropping into an arena.
    pub rounds: Option<Rounds>,
    /// Lives leave no results, and the stock client shows no scores, ranks or boards.
    pub unscored: bool,
    /// An arena's public rooms are listed with their head counts, and players can open and name their own.
    pub listed: bool,
    /// Players come with their [`record`](crate::Player::record).
    pub records: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Movement {
    /// Toward the pointer.
    #[default]
    Steered,
    /// By keys or a stick, in eight directions.
    EightWay,
}

#[derive(Clone, Debug, Default)]
pub struct EntityKind {
    pub name: &'static str,
    /// What [`World::make`](crate::World::make) gives it. Entities of this radius are the cheapest to send.
    pub radius: f32,
    /// An upright square whose half side is the radius, and not a circle.
    pub square: bool,
    /// Avatars cannot pass through it.
    pub solid: bool,
    /// Set it if the rules [`jostle`](crate::World::jostle) any two of this kind that touch, so that clients foresee
    /// that. It is the units a second at which they bounce apart.
    pub bounce: Option<f32>,
    /// The world keeps this many lying about for each player, and replaces those that are removed.
    pub per_player: f32,
    /// If any kind has one, the stock client draws the game.
    pub look: Option<Look>,
}

impl EntityKind {
    pub fn new(name: &'static str, radius: f32) -> Self {
        Self { name, radius, ..Self::default() }
    }

    pub fn drawn(name: &'static str, radius: f32, look: Look) -> Self {
        Self { look: Some(look), ..Self::new(name, radius) }
    }
}

/// How the stock client draws a kind of entity.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    pub shape: Shape,
    /// 0xRRGGBB. Without it, the colour is the owner's.
    pub colour: Option<u32>,
    /// An SVG or PNG file that faces +x. It takes the place of the shape, and turns with the heading.
    pub picture: Option<&'static [u8]>,
    /// One that lies on top, and turns with the aim.
    pub aimed_picture: Option<&'static [u8]>,
    /// Shows the owner's name.
    pub named: bool,
    /// Which of the entity's values, in percent, to show as a bar.
    pub bar: Option<usize>,
}

impl Look {
    pub fn coloured(shape: Shape, colour: u32) -> Self {
        Self { shape, colour: Some(colour), ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Circle,
    Square,
    Triangle,
    Star,
}

#[derive(Clone, Debug, Default)]
pub struct EffectKind {
    pub name: &'static str,
    /// Shown on the HUD while the effect lasts; empty hides it.
    pub label: &'static str,
    /// 0xRRGGBBAA laid over the view; 0 for none.
    pub tint: u32,
    pub reverses_controls: bool,
}

impl Descriptor {
    /// A bit for each kind of effect that reverses the controls.
    pub(crate) fn reversing_effects(&self) -> u32 {
        (self.effects.iter().enumerate())
            .fold(0, |kinds, (kind, effect)| kinds | u32::from(effect.reverses_controls) << kind)
    }

    pub(crate) fn kind_is(&self, kind: u8, what: impl Fn(&EntityKind) -> bool) -> bool {
        self.kinds.get(usize::from(kind)).is_some_and(what)
    }
}
