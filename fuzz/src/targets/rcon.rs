//! What an RCON client sends.

use anyhow::Result;
use chunkwright_protocol::RconPacket;

use crate::Target;

pub(super) const TARGET: Target = Target::new("rcon", run, || {
    let packet = |kind, text: &str| RconPacket { id: 7, kind, text: text.into() }.to_bytes();
    vec![
        [packet(3, "secret"), packet(2, "//set stone"), packet(0, "")].concat(),
        packet(2, &"é".repeat(3000)),
    ]
});

fn read_in_steps(input: &[u8], step: usize) -> chunkwright_protocol::Result<Vec<RconPacket>> {
    let (mut received, mut packets) = (Vec::new(), Vec::new());
    for bytes in input.chunks(step) {
        received.extend(bytes);
        while let Some(packet) = RconPacket::take(&mut received)? {
            packets.push(packet);
        }
    }
    Ok(packets)
}

fn run(input: &[u8]) -> Result<()> {
    let packets = read_in_steps(input, usize::MAX);
    assert_eq!(packets, read_in_steps(input, 3));
    for packet in packets? {
        let parts = read_in_steps(&packet.to_bytes(), usize::MAX).expect("it reads what it writes");
        assert_eq!(String::from_iter(parts.into_iter().map(|part| part.text)), packet.text);
    }
    Ok(())
}
