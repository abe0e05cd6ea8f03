//! Honest streams, cut in every way.

use std::io::{self, BufReader, Read};

use aegret::framing::{Format, Receiver};
use aegret::scheme::{self, AEGIS_128L};
use aegret_testkit::pattern;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{deliver, ends, key, stream};

#[test]
fn every_scheme_carries_every_size_across_batches() {
    let messages: Vec<_> = (1..=52).map(|size| pattern(size, size as usize)).collect();
    for &scheme in scheme::ALL {
        let (mut sender, mut receiver) = ends(Format::new(scheme, 3).unwrap());
        let stream = stream(&mut sender, &messages);
        assert_eq!(deliver(&mut receiver, stream.chunks(47)), (messages.clone(), Ok(())));
    }
}

#[test]
fn the_fill_is_found_wherever_it_starts() {
    let (mut sender, mut receiver) = ends(Format::new(AEGIS_128L, 35).unwrap());
    let messages: Vec<_> =
        (1..=35).flat_map(|size| [0, 1, 0x80].map(|byte| vec![byte; size])).collect();
    let stream = stream(&mut sender, &messages);
    assert_eq!(deliver(&mut receiver, [&stream[..]]), (messages, Ok(())));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The bytes are those that fill and delimiters use.
    #[test]
    fn any_messages_survive_any_fragments(
        chunk_size in 1..20_usize,
        messages in vec(vec(0..3_u8, 1..60), 0..6),
        sizes in vec(0..90_usize, 0..40),
    ) {
        let (mut sender, mut receiver) = ends(Format::new(AEGIS_128L, chunk_size).unwrap());
        let stream = stream(&mut sender, &messages);
        let mut rest = &stream[..];
        let fragments = sizes.iter().chain([&usize::MAX]);
        let fragments = fragments.map(|&size| rest.split_off(..size.min(rest.len())).unwrap());
        prop_assert_eq!(deliver(&mut receiver, fragments), (messages, Ok(())));
    }
}

#[test]
fn the_size_of_a_stream_does_not_show_its_boundaries() {
    let format = Format::new(AEGIS_128L, 16).unwrap();
    for sizes in [&[48][..], &[33], &[1, 17], &[16, 16, 16], &[1, 1, 1]] {
        let messages: Vec<_> = sizes.iter().map(|&size| pattern(2, size)).collect();
        assert_eq!(stream(&mut ends(format).0, &messages).len(), 3 * (16 + 17));
    }
}

#[test]
fn the_longest_message_fits_the_stated_buffer() {
    for limit in [1, 7, 8, 9, 16, 17] {
        let format = Format::new(AEGIS_128L, 8).unwrap().with_max_message_size(limit).unwrap();
        let messages = vec![pattern(3, limit); 2];
        let stream = stream(&mut ends(format).0, &messages);
        for size in [1, stream.len()] {
            let mut buffer = vec![0; format.buffer_size()];
            let mut receiver = Receiver::with_buffer(format, &key(format), &mut buffer).unwrap();
            assert_eq!(deliver(&mut receiver, stream.chunks(size)), (messages.clone(), Ok(())));
            drop(receiver);
            assert!(buffer.iter().all(|&byte| byte == 0), "a dropped receiver wipes its buffer");
        }
    }
}

#[test]
fn a_mebibyte_passes_by_default() {
    let (mut sender, mut receiver) = ends(Format::new(AEGIS_128L, 4095).unwrap());
    let message = pattern(4, 1 << 20);
    let stream = sender.seal(&message).unwrap();
    assert!(deliver(&mut receiver, stream.chunks(1460)) == (vec![message], Ok(())));
}

/// Gives a few bytes, then is interrupted, then would block.
struct Hesitant<'a>(&'a [u8], usize);

impl Read for Hesitant<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.1 += 1;
        match self.1 % 3 {
            0 => self.0.read(&mut out[..31]),
            1 => Err(io::ErrorKind::Interrupted.into()),
            _ => Err(io::ErrorKind::WouldBlock.into()),
        }
    }
}

#[test]
fn a_reader_may_block_and_must_end_between_messages() {
    let format = Format::new(AEGIS_128L, 8).unwrap();
    let messages = [pattern(5, 20), pattern(6, 1), pattern(7, 8)];
    let stream = stream(&mut ends(format).0, &messages);
    for (cut, count, ending) in [(0, 3, None), (1, 2, Some(io::ErrorKind::InvalidData))] {
        let mut reader = BufReader::new(Hesitant(&stream[..stream.len() - cut], 0));
        let (mut receiver, mut received) = (ends(format).1, Vec::new());
        let error = loop {
            match receiver.read_from(&mut reader) {
                Ok(Some(message)) => received.push(message.to_vec()),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                end => break end.err().map(|error| error.kind()),
            }
        };
        assert_eq!((&received[..], error), (&messages[..count], ending));
    }
}
