//! Streams and settings that must be refused.

use aegret::framing::{Broken, Error, Format, Receiver, Sender};
use aegret::raw::Cipher;
use aegret::scheme::AEGIS_128L;
use aegret_testkit::pattern;

use crate::{deliver, ends, key, stream};

const SEALED_CHUNK: usize = 8 + 17;
/// Where each of the example's messages ends in the stream.
const BOUNDARIES: [usize; 3] = [3 * SEALED_CHUNK, 4 * SEALED_CHUNK, 6 * SEALED_CHUNK];

fn format() -> Format {
    Format::new(AEGIS_128L, 8).unwrap().with_max_message_size(20).unwrap()
}

fn example() -> (Vec<Vec<u8>>, Vec<u8>) {
    let messages = vec![pattern(1, 20), pattern(2, 3), pattern(3, 16)];
    let stream = stream(&mut ends(format()).0, &messages);
    (messages, stream)
}

fn complete_before(offset: usize) -> usize {
    BOUNDARIES.iter().filter(|&&end| end <= offset).count()
}

#[test]
fn every_prefix_gives_its_whole_messages_and_can_be_continued() {
    let (messages, stream) = example();
    for cut in 0..=stream.len() {
        let (front, back) = stream.split_at(cut);
        let ending = if cut == 0 || BOUNDARIES.contains(&cut) { Ok(()) } else { Err(Broken) };
        let whole = messages[..complete_before(cut)].to_vec();
        assert_eq!(deliver(&mut ends(format()).1, [front]), (whole, ending));
        assert_eq!(deliver(&mut ends(format()).1, [front, back]), (messages.clone(), Ok(())));
    }
}

#[test]
fn a_flipped_bit_shows_at_the_end_of_its_chunk_however_it_arrives() {
    let (messages, stream) = example();
    for bit in 0..8 * stream.len() {
        let mut damaged = stream.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let before = messages[..complete_before(bit / 8)].to_vec();
        assert_eq!(deliver(&mut ends(format()).1, [&damaged[..]]), (before, Err(Broken)));

        let mut receiver = ends(format()).1;
        let failed = damaged.chunks(1).position(|mut byte| receiver.receive(&mut byte).is_err());
        assert_eq!(failed, Some((bit / 8 + 1).next_multiple_of(SEALED_CHUNK) - 1));
    }
}

#[test]
fn a_chunk_opens_only_in_its_own_place() {
    let (messages, stream) = example();
    let chunks: Vec<_> = stream.chunks(SEALED_CHUNK).collect();
    for place in 0..=chunks.len() {
        for other in (0..chunks.len()).filter(|&other| other != place) {
            let moved = chunks[..place].iter().chain(&chunks[other..]).copied();
            let before = messages[..complete_before(place * SEALED_CHUNK)].to_vec();
            assert_eq!(deliver(&mut ends(format()).1, moved), (before, Err(Broken)));
        }
    }
}

#[test]
fn a_broken_receiver_stays_broken_and_keeps_no_plaintext() {
    let (_, stream) = example();
    let mut buffer = [0; 41];
    let mut receiver = Receiver::with_buffer(format(), &key(format()), &mut buffer).unwrap();
    assert_eq!(receiver.receive(&mut &stream[..2 * SEALED_CHUNK]), Ok(None));
    assert_eq!(receiver.receive(&mut &[0; SEALED_CHUNK][..]), Err(Broken));
    for mut fragment in [&stream[2 * SEALED_CHUNK..], &stream, &[]] {
        assert_eq!(receiver.receive(&mut fragment), Err(Broken));
        assert!(receiver.read_from(&mut fragment).is_err());
    }
    std::mem::forget(receiver);
    assert_eq!(buffer, [0; 41]);
}

#[test]
fn authentic_but_malformed_chunks_give_the_same_error() {
    let cipher = Cipher::new(AEGIS_128L, &key(format())).unwrap();
    let receive = |plaintext: &[u8]| {
        let sealed = cipher.seal(&[0; 16], b"", plaintext).unwrap();
        ends(format()).1.receive(&mut &sealed[..]).map(|message| message.map(<[u8]>::to_vec))
    };
    assert_eq!(receive(b"abcdefgh\x01"), Ok(Some(b"abcdefgh".to_vec())));
    for plaintext in [b"abcdefgh\x03", b"abcdefgh\xff", b"\0\0\0\0\0\0\0\0\x02"] {
        assert_eq!(receive(plaintext), Err(Broken));
    }
}

#[test]
fn a_message_past_the_limit_is_refused_as_soon_as_it_shows() {
    let generous = format().with_max_message_size(1000).unwrap();
    for size in [21, 24, 25, 1000] {
        let sealed = ends(generous).0.seal(&pattern(4, size)).unwrap();
        let mut rest = &sealed[..];
        assert_eq!(ends(format()).1.receive(&mut rest), Err(Broken));
        assert_eq!(sealed.len() - rest.len(), 3 * SEALED_CHUNK);
    }
}

#[test]
fn a_refused_message_uses_no_counter() {
    let (messages, expected) = example();
    let mut sender = ends(format()).0;
    assert_eq!(sender.seal(b""), Err(Error::Empty));
    assert_eq!(sender.seal(&[0; 21]), Err(Error::TooLong));
    assert_eq!(sender.seal_into(b"x", &mut [0; SEALED_CHUNK - 1]), Err(Error::BufferSize));
    assert_eq!(stream(&mut sender, &messages), expected);
}

#[test]
fn wrong_settings_are_named() {
    for size in [0, (1 << 20) + 1, usize::MAX] {
        assert_eq!(Format::new(AEGIS_128L, size), Err(Error::ChunkSize));
    }
    for size in [0, (1 << 30) + 1, usize::MAX] {
        assert_eq!(format().with_max_message_size(size), Err(Error::MessageLimit));
    }
    let wrong_key = Error::Scheme(aegret::Error::KeySize);
    assert_eq!(Sender::new(format(), &[0; 15]).unwrap_err(), wrong_key);
    assert_eq!(Receiver::new(format(), &[0; 17]).unwrap_err(), wrong_key);
    assert_eq!(Receiver::with_buffer(format(), &[0; 16], [0; 40]).unwrap_err(), Error::BufferSize);
}
