use std::net::{Ipv4Addr, UdpSocket};
use std::time::Duration;

use skulk_bot::Style;
use skulk_net::{Client, Link};
use skulk_protocol::Request;
use skulk_session::Notice;
use skulk_shared::Metres;
use skulk_tests::LinkConditions;
use skulk_tests::party::{Party, stranger};
use skulk_tests::relay::Relay;

use super::hosted;

#[test]
fn a_foul_link_an_outage_and_a_new_address_all_keep_the_same_thief() {
    let hosted = hosted(|_| ());
    let mut party = Party::default();
    let ada = party.join(stranger(&hosted.server.invite(), "Ada"));
    let relay = Relay::new(&hosted.server.invite(), LinkConditions::FAIR);
    let bo = party.add(Client::join(stranger(&relay.invite(), "Bo")), Style::Careful);
    party.until_playing(&[ada, bo]);
    let seat = party[bo].me().cloned();

    relay.set_conditions(LinkConditions::FOUL);
    party.until_playing(&[bo]);
    relay.change_addresses();
    party.until_playing(&[bo]);

    relay.set_conditions(LinkConditions::BLOCKED);
    party.until(|party| *party[bo].link() == Link::Reconnecting && !party[ada].lobby().unwrap().members[1].connected);
    party[bo].ask(Request::Ready(true));
    party[bo].ask(Request::Chat("still here".parse().unwrap()));
    // Longer than one attempt to dial lasts.
    party.play(Duration::from_secs(4));
    relay.set_conditions(LinkConditions::FOUL);
    party.until_playing(&[bo]);

    assert_eq!((party[bo].me().cloned(), party[ada].lobby().unwrap().members.len()), (seat, 2));
    assert!(party[bo].reconnects() > 0);
    party.until(|party| party.guests[ada].notices.iter().any(|notice| matches!(notice, Notice::Chat { .. })));
    assert!(!party[ada].lobby().unwrap().members[1].ready);
}

#[test]
fn five_hundred_npcs_in_view_get_through_the_smallest_packets() {
    let rows: Vec<_> =
        (0..23).map(|y| if y == 11 { format!("{0}P{0}", "g".repeat(11)) } else { "g".repeat(23) }).collect();
    let level = format!("map = '''\n{}\n'''\n[rules]\nteam_sight = 32\n[kinds.guard]\nview = 0", rows.join("\n"));
    let hosted = hosted(|settings| std::fs::write(&settings.level, level).unwrap());
    let mut party = Party::default();
    let ada = party.join(stranger(&hosted.server.invite(), "Ada"));
    (0..2).for_each(|_| party.until_playing(&[ada]));

    let view = party[ada].latest_view().unwrap();
    let near = view.npcs.iter().filter(|npc| npc.at.within(Metres::whole(4), view.thieves[0].motion.at)).count();
    assert!(party[ada].picture().unwrap().known.npcs.len() > 500);
    assert!(view.npcs.len() >= 40 && near >= 20, "{} NPCs, {near} of them near", view.npcs.len());
}

/// Or a hello would overtake the end of its handshake, and every figure for joining would hold a resend.
#[test]
fn a_steady_link_keeps_packets_in_order() {
    let [client, server] = [(); 2].map(|()| UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    server.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let relay = Relay::new(&server.local_addr().unwrap().into(), LinkConditions::FAIR);
    (0..50).for_each(|number| _ = client.send_to(&[number], relay.invite().address()).unwrap());
    for number in 0..50 {
        let mut packet = [0];
        server.recv(&mut packet).unwrap();
        assert_eq!(packet, [number]);
    }
}
