//! Why callers were turned away, counted under a fixed set of labels.

macro_rules! refusals {
    ($($variant:ident = $label:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum Refusal { $($variant,)* }

        const LABELS: &[&str] = &[$($label,)*];
    };
}

refusals! {
    RateLimit = "rate_limit",
    Connections = "connections",
    AdminToken = "admin_token",
    ShopToken = "shop_token",
    ClusterKey = "cluster_key",
    AccessToken = "access_token",
    Name = "name",
    Banned = "banned",
    BarredAddress = "barred_address",
    Muted = "muted",
    ChatRate = "chat_rate",
    PrivateRoomRate = "private_room_rate",
    RoomFull = "room_full",
    ShardFull = "shard_full",
    NoShard = "no_shard",
}

fn counter(label: &'static str) -> metrics::Counter {
    metrics::counter!("throng_refusals_total", "reason" => label)
}

impl Refusal {
    /// Counts one, and returns what the caller is told.
    pub fn with<T>(self, answer: T) -> T {
        counter(LABELS[self as usize]).increment(1);
        answer
    }

    /// Prometheus sees no increase in a series that begins at 1.
    pub fn start_at_zero() {
        LABELS.iter().for_each(|label| counter(label).increment(0));
    }
}
