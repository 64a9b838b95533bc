//! One player's balance, quests and items, and the rules that change them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use throng_proto::internal::Gain;
use throng_proto::v1::{Item, Reward, Slot};
use throng_store::DAY_MS;

use crate::rulebook::{Event, Quest, Rulebook, Trigger};

const RECENT_REWARDS: usize = 10;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Career {
    pub balance: u64,
    /// These two are by a quest's key: its id, or for a daily one, [`daily_key`].
    pub counts: BTreeMap<String, u64>,
    pub done: BTreeSet<String>,
    /// The day of its newest result. Daily quests are kept for that day and the one before.
    pub day: i64,
    /// Each id with what was paid for it, oldest first.
    pub owned: Vec<(String, u32)>,
    pub worn: Vec<String>,
    /// What it has added to each season that it has not been paid for, or not yet.
    pub shares: BTreeMap<u32, u64>,
    /// Newest first.
    pub recent: Vec<Reward>,
    /// Paid since it was loaded.
    #[serde(skip)]
    pub unsaved: Vec<Reward>,
}

pub fn daily_key(day: i64, quest: &Quest) -> String {
    format!("{day}/{}", quest.id)
}

impl Career {
    pub fn owns(&self, item: &str) -> bool {
        self.owned.iter().any(|(owned, _)| owned == item)
    }

    fn give(&mut self, item: &str, paid: u32) {
        if !item.is_empty() && !self.owns(item) {
            self.owned.push((item.into(), paid));
        }
    }

    /// One that it had bought now counts as a gift, so that no merge can take it away.
    pub fn grant(&mut self, item: &str) {
        self.owned.retain(|(owned, _)| owned != item);
        self.give(item, 0);
    }

    pub fn pay(&mut self, reward: Reward) {
        self.balance += u64::from(reward.paid);
        self.grant(&reward.item);
        self.recent.insert(0, reward.clone());
        self.recent.truncate(RECENT_REWARDS);
        self.unsaved.push(reward);
    }

    /// `dailies` are those of the gain's day.
    pub fn count(&mut self, rules: &Rulebook, dailies: &[&Quest], gain: &Gain) {
        // A life that finishes one step goes on to count for the next.
        for step in rules.teaching.iter().filter(|step| step.game == gain.game) {
            if !self.advance(&step.id, step, gain) {
                break;
            }
        }
        for quest in &rules.hidden {
            self.advance(&quest.id, quest, gain);
        }
        let day = gain.at_ms.div_euclid(DAY_MS);
        self.reach_day(day);
        if day >= self.day - 1 {
            for quest in dailies {
                self.advance(&daily_key(day, quest), quest, gain);
            }
        }
    }

    pub fn note(&mut self, rules: &Rulebook, event: Event, now_ms: i64) {
        for quest in rules.hidden.iter().filter(|quest| matches!(quest.trigger, Trigger::Event(own) if own == event)) {
            self.finish(&quest.id, quest, now_ms);
        }
    }

    /// Returns whether it owns the item afterwards.
    pub fn buy(&mut self, rules: &Rulebook, item: &Item, now_ms: i64) -> bool {
        if let Some(left) = self.balance.checked_sub(item.price.into()).filter(|_| !self.owns(&item.id)) {
            self.balance = left;
            self.give(&item.id, item.price);
            self.note(rules, Event::Purchase, now_ms);
        }
        self.owns(&item.id)
    }

    pub fn wear(&mut self, rules: &Rulebook, slot: Slot, item: Option<&Item>) {
        self.worn.retain(|worn| rules.item(worn).is_some_and(|worn| worn.slot() != slot));
        self.worn.extend(item.map(|item| item.id.clone()));
    }

    /// Takes over a guest's career. `earned` is what the guest was paid for things that this one was not.
    ///
    /// The guest's purchases are made again out of that alone, so that two careers come to no more than one
    /// that did all the same things.
    pub fn absorb(&mut self, rules: &Rulebook, guest: Self, mut earned: u64) {
        for (item, paid) in &guest.owned {
            if let Some(left) = earned.checked_sub((*paid).into()).filter(|_| !self.owns(item)) {
                earned = left;
                self.give(item, *paid);
            }
        }
        self.balance += earned;
        for item in guest.worn.iter().filter_map(|id| rules.item(id)) {
            let free = self.worn.iter().filter_map(|id| rules.item(id)).all(|worn| worn.slot != item.slot);
            if free && self.owns(&item.id) {
                self.worn.push(item.id.clone());
            }
        }
        for (key, count) in guest.counts {
            self.counts.entry(key).and_modify(|own| *own = count.max(*own)).or_insert(count);
        }
        for (season, share) in guest.shares {
            *self.shares.entry(season).or_default() += share;
        }
        self.done.extend(guest.done);
        self.counts.retain(|key, _| !self.done.contains(key));
        self.reach_day(guest.day);
    }

    /// Returns whether the quest is done.
    fn advance(&mut self, key: &str, quest: &Quest, gain: &Gain) -> bool {
        if !self.done.contains(key) {
            match quest.count_after(self.counts.get(key).copied().unwrap_or(0), gain) {
                0 => {}
                count if count >= quest.goal => self.finish(key, quest, gain.at_ms),
                count => _ = self.counts.insert(key.into(), count),
            }
        }
        self.done.contains(key)
    }

    fn finish(&mut self, key: &str, quest: &Quest, at_ms: i64) {
        if self.done.insert(key.into()) {
            self.counts.remove(key);
            self.pay(Reward {
                key: key.into(),
                title: quest.title.clone(),
                paid: quest.pays,
                item: quest.item.clone(),
                at_ms,
            });
        }
    }

    fn reach_day(&mut self, day: i64) {
        self.day = self.day.max(day);
        let oldest = self.day - 1;
        let kept =
            |key: &String| key.split_once('/').is_none_or(|(day, _)| day.parse().is_ok_and(|day: i64| day >= oldest));
        self.counts.retain(|key, _| kept(key));
        self.done.retain(kept);
    }
}
