//! Bots fill an empty room, and leave as people come.

use rustc_hash::FxHashSet;
use throng_engine::{Action, Player, PlayerId, Random, Rounds, Sight, TICKS_PER_SECOND, Tick};

use crate::Room;

/// Bots decide in turn, each this often.
const DECISION_TICKS: Tick = 4;
const RESPAWN_TICKS: Tick = 3 * TICKS_PER_SECOND;
const FIRST_WORDS: [&str; 16] = [
    "Rusty", "Swift", "Grim", "Lucky", "Bold", "Sly", "Iron", "Wild", "Dozy", "Proud", "Little", "Stormy", "Amber",
    "Hungry", "Quiet", "Jolly",
];
const SECOND_WORDS: [&str; 16] = [
    "Badger", "Heron", "Boar", "Otter", "Raven", "Lynx", "Stoat", "Elk", "Wasp", "Pike", "Wolf", "Hare", "Newt", "Ram",
    "Owl", "Fox",
];

impl Room {
    pub(crate) fn run_bots(&mut self) {
        let arena = self.game.descriptor.rounds.is_none();
        let wanted = self.game.room.bots.0.saturating_sub(self.seats_taken()) as usize;
        match self.game.descriptor.rounds {
            // A team that loses a player gets a bot; in a free-for-all, a latecomer would have an edge.
            Some(rounds) if rounds.teams > 1 => self.fill_teams(rounds),
            Some(_) => {}
            None if self.books.bots.len() > wanted => self.retire_a_bot(),
            None => (self.books.bots.len()..wanted).for_each(|_| self.add_bot(0)),
        }

        let now = self.world.now();
        let turn = |bot: &&PlayerId| (now + bot.index()).is_multiple_of(DECISION_TICKS);
        for bot in self.books.bots.keys().filter(turn).copied().collect::<Vec<_>>() {
            if self.world.player(bot).is_some_and(Player::is_alive) {
                self.books.bots.insert(bot, now + RESPAWN_TICKS);
                self.decide_for(bot);
            } else if arena && self.books.bots[&bot] <= now {
                self.begin_life(bot);
            }
        }
    }

    pub(crate) fn fill_teams(&mut self, rounds: Rounds) {
        while let Some(team) = self.team_with_room(rounds) {
            self.add_bot(team);
        }
    }

    /// The team with the fewest players, unless all are full. With one team, players are in team 0.
    pub(crate) fn team_with_room(&self, rounds: Rounds) -> Option<u8> {
        let size =
            |team: &u8| self.world.players().filter(|(_, player)| player.team == *team && !player.spectator).count();
        let teams = if rounds.teams > 1 { 1..=rounds.teams } else { 0..=0 };
        teams.min_by_key(size).filter(|team| size(team) < rounds.team_size.into())
    }

    fn add_bot(&mut self, team: u8) {
        let name = self.name_a_bot();
        let look = self.world.random().below(self.game.info.looks.len() as u32) as u8;
        let bot = self.world.add_player(Player { bot: true, team, ..Player::new(name, look) });
        self.books.bots.insert(bot, 0);
        self.begin_life(bot);
    }

    /// Unlike the other bots' names, until all are taken.
    fn name_a_bot(&mut self) -> String {
        let [first, second] = [FIRST_WORDS, SECOND_WORDS].map(|words| self.world.random().below(words.len() as u32));
        let (words, drawn) = (SECOND_WORDS.len(), first as usize * SECOND_WORDS.len() + second as usize);
        let names = FIRST_WORDS.len() * words;
        let name = |number: usize| format!("{} {}", FIRST_WORDS[number % names / words], SECOND_WORDS[number % words]);
        let others = self.books.bots.keys().take(names).filter_map(|bot| self.world.player(*bot));
        let taken: FxHashSet<&str> = others.map(|bot| bot.name.as_str()).collect();
        (drawn..drawn + names).map(name).find(|name| !taken.contains(name.as_str())).unwrap_or_else(|| name(drawn))
    }

    /// The one that will be missed least: between lives, or else with the lowest score.
    fn retire_a_bot(&mut self) {
        let standing = |bot: &PlayerId| self.world.player(*bot).map(|player| (player.is_alive(), player.score));
        let Some(bot) = self.books.bots.keys().copied().min_by_key(standing) else { return };
        self.remove_from_play(bot);
        self.books.bots.remove(&bot);
        self.world.remove_player(bot);
    }

    fn decide_for(&mut self, bot: PlayerId) {
        let mut random = Random::new(self.world.random().below(u32::MAX).into());
        let Some(avatar) = self.world.player(bot).and_then(|player| player.avatar) else { return };
        let Some(me) = self.world.entity(avatar) else { return };
        let near = self.world.overlapping(Sight::area(me));
        let is_ally = |owner: PlayerId| {
            self.world.player(owner).zip(self.world.player(bot)).is_some_and(|(a, b)| owner == bot || a.is_ally_of(b))
        };
        let seen = near.iter().filter(|id| **id != avatar).filter_map(|id| self.world.entity(*id));
        let (allies, others) = seen.partition(|entity| entity.owner.is_some_and(is_ally));
        let sight = Sight {
            me,
            others,
            allies,
            arena: self.world.arena(),
            temper: Random::new(bot.to_bits()).between(0.0, 1.0),
        };
        let mut decision = self.game.bot(&sight, &mut random);
        let now = self.world.now();
        decision.controls.seen = now;
        // Snapped to what a client could send, which is also what viewers are told.
        decision.controls.heading = decision.controls.heading.coarse();
        if let Some(player) = self.world.player_mut(bot) {
            player.controls = decision.controls;
            player.actions.extend(decision.action.map(|action| Action { seen: now, ..action }));
        }
    }
}
