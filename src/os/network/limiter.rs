//! Limits the number of simultaneous callers, in total and per address.

use super::call_log::CallLog;
use crate::os::shutdown::lock;
use std::io::Write;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex, Weak};

const BUSY_SIGNAL: &[u8] = b"Sorry, but all lines are busy.  Try again later.\r\n";
pub const MAX_CALLERS: usize = 128;
const MAX_PER_ADDRESS: usize = 24;
/// Higher, because all callers of a BBS or a proxy on this host share one address.
const MAX_FROM_LOOPBACK: usize = 100;
/// An IPv6 client is identified by its /64 prefix.
const IPV6_NETWORK: u128 = !0 << 64;

/// A client's address. It counts as one caller until it is dropped.
pub type Permit = Arc<IpAddr>;

pub struct CallLimiter {
    max_total: usize,
    max_per_address: Option<usize>,
    permits: Mutex<Vec<Weak<IpAddr>>>,
}

impl Default for CallLimiter {
    fn default() -> Self {
        Self::new(MAX_CALLERS, None)
    }
}

impl CallLimiter {
    pub fn new(max_total: usize, max_per_address: Option<usize>) -> Self {
        Self { max_total, max_per_address, permits: Mutex::default() }
    }

    /// Admits a caller, or sends the busy message.
    pub fn answer(&self, stream: &mut impl Write, address: SocketAddr, log: &CallLog) -> Option<Permit> {
        let refuse = |reason: &&str| {
            stream.write_all(BUSY_SIGNAL).ok();
            log.write(address, format!("refused, {reason}"));
        };
        self.admit(address.ip()).inspect_err(refuse).ok()
    }

    fn admit(&self, address: IpAddr) -> Result<Permit, &'static str> {
        let address = address.to_canonical();
        let is_this_host = address == Ipv4Addr::LOCALHOST || address == Ipv6Addr::LOCALHOST;
        let client = match address {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & IPV6_NETWORK).into(),
            IpAddr::V4(_) => address,
        };
        let usual = if is_this_host { MAX_FROM_LOOPBACK } else { MAX_PER_ADDRESS };
        let mut permits = lock(&self.permits);
        permits.retain(|permit| permit.strong_count() > 0);
        let from_client = permits.iter().filter_map(Weak::upgrade).filter(|other| **other == client).count();
        if permits.len() >= self.max_total {
            return Err("all lines are busy");
        } else if from_client >= self.max_per_address.unwrap_or(usual) {
            return Err("too many calls from that address");
        }
        let permit = Permit::new(client);
        permits.push(Arc::downgrade(&permit));
        Ok(permit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_one_client_fills_the_lines() {
        let limiter = CallLimiter::default();
        let admit_many = |address: &dyn Fn(usize) -> String| -> Vec<Permit> {
            (0..200).filter_map(|number| limiter.admit(address(number).parse().unwrap()).ok()).collect()
        };
        assert_eq!(admit_many(&|_| "127.0.0.1".into()).len(), 100);
        assert_eq!(admit_many(&|number| format!("2001:db8::{number}")).len(), 24);
        let forms = ["192.0.2.7", "::ffff:192.0.2.7"];
        let held = admit_many(&|number| forms[number % 2].into());
        assert_eq!((held.len(), admit_many(&|number| format!("198.51.100.{number}")).len()), (24, 128 - 24));
    }
}
