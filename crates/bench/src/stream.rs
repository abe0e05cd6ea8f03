//! Whole streams in memory, on one thread, with their key derivation.

use std::io::{self, Read, Write};

use aegret::stream::{self, Reader, Writer};
use aegret::{Key, Scheme};
use aegret_workload::{KEY, Size};

use crate::contest::{Contender, Contest};
use crate::libaegis::Libaegis;

/// The peer takes the same bytes as one message, in place.
pub fn contests(libaegis: &Libaegis) -> impl Iterator<Item = Contest> {
    stream::SCHEMES.iter().map(|&scheme| Contest {
        scheme: scheme.name(),
        ops: &["seal-stream", "open-stream"],
        sizes: &[Size::Bytes(1 << 20)],
        ours: streamed(scheme),
        peers: libaegis.peers(scheme.name(), "aead"),
    })
}

/// Writes to nowhere, and reads a stored stream to the packet's memory.
fn streamed(scheme: &'static Scheme) -> Contender {
    let key = Key::from_bytes(scheme, &KEY[..scheme.key_size()]).unwrap();
    let mut stored: Vec<Vec<u8>> = Vec::new();
    Contender::new("aegret", move |workload| {
        stored.clear();
        workload.seal_and_open(
            |packets| {
                for packet in packets {
                    write(&key, packet.text, io::sink());
                }
            },
            |packets| {
                // Only the first pass, which is not timed, finds them missing.
                if stored.is_empty() {
                    stored
                        .extend(packets.iter().map(|packet| write(&key, packet.text, Vec::new())));
                }
                for (packet, stream) in packets.iter_mut().zip(&stored) {
                    let mut reader = Reader::new(&key, b"", &stream[..]).unwrap();
                    reader.read_exact(packet.text).unwrap();
                    assert_eq!(reader.read(&mut [0]).unwrap(), 0);
                }
            },
        )
    })
}

fn write<W: Write>(key: &Key, plaintext: &[u8], output: W) -> W {
    let mut writer = Writer::new(key, b"", output).unwrap();
    writer.write_all(plaintext).unwrap();
    writer.finish().unwrap()
}
