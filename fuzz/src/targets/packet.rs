//! What a client sends. The first byte picks a version, a state and a framing for the rest.

use std::io::Read;

use anyhow::{Context, Result};
use chunkwright_blocks::DataVersion;
use chunkwright_protocol::{Decoder, Forwarded, Item, Packets, Play, Serverbound, Version};
use chunkwright_testkit::wire::{RELEASES, prefixed, var};
use flate2::{Compression, read::ZlibEncoder};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::{Target, seeds};

pub(super) const TARGET: Target = Target::new("packet", run, seeds);

const STATES: [&str; 5] = ["handshake", "status", "login", "configuration", "play"];
/// The rest is a stream of frames, and not one packet.
const STREAM: u8 = 0x40;
const COMPRESSED: u8 = 0x80;

fn run(input: &[u8]) -> Result<()> {
    let (&mode, rest) = input.split_first().context("it is empty")?;
    let (version, state) = (usize::from(mode & 3) % 3, usize::from(mode >> 2 & 7) % 5);
    let stream = match mode & (STREAM | COMPRESSED) {
        0 => prefixed(rest),
        COMPRESSED => {
            let mut frame = var(rest.len());
            ZlibEncoder::new(rest, Compression::fast()).read_to_end(&mut frame)?;
            prefixed(frame)
        }
        _ => rest.to_vec(),
    };
    let read_in_steps = |step: usize| {
        let (mut decoder, mut packets) = (decoder_in(version, state), Vec::new());
        if mode & COMPRESSED != 0 {
            decoder.start_compression();
        }
        for bytes in stream.chunks(step) {
            decoder.feed(bytes);
            while let Some(packet) = decoder.read()? {
                packets.push(packet);
            }
        }
        chunkwright_protocol::Result::Ok(packets)
    };
    let packets = read_in_steps(usize::MAX);
    assert_eq!(packets, read_in_steps(3));
    packets?.into_iter().try_for_each(|packet| open(packet, Version::ALL[version]))
}

/// Reads what a packet holds that the decoder leaves for later.
fn open(packet: Serverbound, version: Version) -> Result<()> {
    match packet {
        Serverbound::QueryAnswer(Some(signed)) => {
            let mac = Hmac::<Sha256>::new_from_slice(b"secret")?.chain_update(&signed);
            let answer = [&mac.finalize().into_bytes()[..], &signed].concat();
            Forwarded::verify(Some(&answer), b"secret")?;
        }
        Serverbound::Play(Play::CreativeSlot { item: Some(item), .. }) => {
            let saved = item.to_nbt(DataVersion::NEWEST);
            chunkwright_nbt::Compound::from_bytes(&saved.to_bytes()).expect("a chest can hold it");
            Packets::new(version, None).window_content(0, &[Item::from_nbt(&saved)], Some(&item));
        }
        _ => {}
    }
    Ok(())
}

fn decoder_in(version: usize, state: usize) -> Decoder {
    thread_local! {
        static JOINS: [[Vec<u8>; 2]; 3] = [0, 1, 2].map(|version| {
            [(2, "login_acknowledged"), (3, "finish_configuration")]
                .map(|(state, name)| id(version, state, name))
        });
    }
    let mut decoder = Decoder::new();
    let [acknowledged, configured] = JOINS.with(|joins| joins[version].clone());
    let packets = [handshake(version, state.min(2) as u8), acknowledged, configured];
    for packet in &packets[..[0, 1, 1, 2, 3][state]] {
        decoder.feed(&prefixed(packet));
        decoder.read().expect("this is how a client joins");
    }
    decoder
}

fn handshake(version: usize, intent: u8) -> Vec<u8> {
    [&[0], &*var(RELEASES[version].protocol), b"\x01a\x63\xdd", &[intent]].concat()
}

fn id(version: usize, state: usize, name: &str) -> Vec<u8> {
    let names = RELEASES[version].packets("serverbound", STATES[state]);
    var(names.iter().position(|it| *it == name).expect("each version has the packet"))
}

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (version, release) in RELEASES.iter().enumerate() {
        let mode = |state: usize| (state << 2 | version) as u8;
        let greeting = prefixed(handshake(version, 2));
        seeds.push([&[mode(0) | STREAM], &*greeting].concat());
        let forwarded = [&b"\0\x01\x01\x01a"[..], &[7; 16], b"\x03Ada\x01\x01n\x01v\0"].concat();
        seeds.push([vec![mode(2)], id(version, 2, "custom_query_answer"), forwarded].concat());
        // Each packet whose fields can all be 0, or all 1.
        for (state, name) in STATES.iter().enumerate() {
            for id in 0..release.packets("serverbound", name).len() {
                let filled = |byte, size| [vec![mode(state)], var(id), vec![byte; size]].concat();
                let mut tries = (0..40).flat_map(|size| [filled(0, size), filled(1, size)]);
                seeds.extend(tries.find(|seed| run(seed).is_ok()));
            }
        }
        let slot = [vec![mode(4)], id(version, 4, "set_creative_mode_slot"), vec![0, 36]].concat();
        seeds.extend(stacks(Version::ALL[version]).map(|stack| [slot.clone(), stack].concat()));
    }
    seeds
}

/// A stack for each component of the seeds' items, as a creative client would send it back.
fn stacks(version: Version) -> impl Iterator<Item = Vec<u8>> {
    let things = seeds::paragraphs(seeds::THINGS).map(seeds::compound);
    let all = things.filter_map(|thing| thing.compound("components").cloned());
    all.flat_map(move |components| {
        Vec::from_iter(components.iter().map(|(name, value)| {
            let (item, mut packets) = (Item::new("stone", 1), Packets::new(version, None));
            packets.window_slot(0, 0, Some(&item.with(&name.to_str(), value.clone())));
            // The frame's length, the packet's id, the window, its state and the slot come first.
            let frame = packets.take();
            let stack = &frame[1 + usize::from(frame[0] >> 7) + 5..];
            // Then the count, the item, two counts of components, and the first one's id.
            [&[1, 1, 1, 0, stack[4]], &*prefixed(&stack[5..])].concat()
        }))
    })
}
