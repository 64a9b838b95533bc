//! Who is at the other end, and how many connections they hold.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;

use ipnet::IpNet;
use parking_lot::Mutex;

/// With IPv6, one subscriber has a whole /64.
pub fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

pub fn is_among(networks: &[IpNet], address: IpAddr) -> bool {
    networks.iter().any(|network| network.contains(&address.to_canonical()))
}

/// Keeps one subscriber from using up the process's files.
pub struct ConnectionCap {
    most: usize,
    /// These speak for many.
    proxies: Vec<IpNet>,
    open: Mutex<HashMap<IpAddr, usize>>,
}

/// Counts as a connection until it is dropped.
pub(crate) struct Counted(Arc<ConnectionCap>, IpAddr);

impl ConnectionCap {
    pub fn new(most: usize, proxies: Vec<IpNet>) -> Arc<Self> {
        Arc::new(Self { most, proxies, open: Mutex::default() })
    }

    pub(crate) fn admit(self: &Arc<Self>, peer: IpAddr) -> Option<Counted> {
        let (address, mut open) = (subscriber(peer), self.open.lock());
        let count = open.entry(address).or_default();
        let welcome = *count < self.most || is_among(&self.proxies, peer);
        *count += usize::from(welcome);
        welcome.then(|| Counted(self.clone(), address))
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        if let Entry::Occupied(count) = self.0.open.lock().entry(self.1).and_modify(|count| *count -= 1)
            && *count.get() == 0
        {
            count.remove();
        }
    }
}
