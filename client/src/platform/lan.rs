//! The address at which friends on the same network reach this machine.

use std::io;
use std::net::{IpAddr, Ipv4Addr, UdpSocket};

/// It is reserved for documentation, so only the default route leads there.
const FAR_AWAY: Ipv4Addr = Ipv4Addr::new(203, 0, 113, 1);

#[derive(Clone, Copy)]
struct Adapter {
    address: Ipv4Addr,
    is_up: bool,
}

pub fn address() -> Option<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let adapters = interfaces.iter().filter_map(|interface| {
        let address = only_v4(interface.ip())?;
        Some(Adapter { address, is_up: interface.is_oper_up() })
    });
    choose(default_route_source().ok().and_then(only_v4), adapters)
}

/// Connecting a UDP socket picks its route, and sends nothing.
fn default_route_source() -> io::Result<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
    socket.connect((FAR_AWAY, skulk_protocol::DEFAULT_PORT))?;
    Ok(socket.local_addr()?.ip())
}

fn only_v4(address: IpAddr) -> Option<Ipv4Addr> {
    match address {
        IpAddr::V4(address) => Some(address),
        IpAddr::V6(_) => None,
    }
}

/// A network with no router has no default route. There, virtual adapters, which are mostly 172, come last.
fn choose(routed: Option<Ipv4Addr>, adapters: impl IntoIterator<Item = Adapter>) -> Option<Ipv4Addr> {
    let is_usable = |address: &Ipv4Addr| !address.is_loopback() && !address.is_unspecified();
    routed.filter(is_usable).or_else(|| {
        let up = adapters.into_iter().filter(|adapter| adapter.is_up).map(|adapter| adapter.address);
        up.filter(is_usable).min_by_key(|address| (address.octets()[0] == 172, address.is_link_local()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn adapter(address: [u8; 4], is_up: bool) -> Adapter {
        Adapter { address: address.into(), is_up }
    }

    #[test]
    fn the_default_route_beats_a_virtual_adapter() {
        let virtual_box = adapter([192, 168, 56, 1], true);
        let wifi = adapter([10, 0, 0, 7], true);
        assert_eq!(choose(Some(wifi.address), [virtual_box, wifi]), Some(wifi.address));
    }

    #[test]
    fn with_no_router_it_is_an_adapter_that_is_up() {
        let loopback = adapter([127, 0, 0, 1], true);
        let unplugged = adapter([192, 168, 1, 5], false);
        let docker = adapter([172, 17, 0, 1], true);
        let cable = adapter([169, 254, 3, 4], true);
        assert_eq!(choose(None, [loopback, unplugged, docker, cable]), Some(cable.address));
        assert_eq!(choose(Some(loopback.address), [loopback, unplugged]), None);
    }
}
