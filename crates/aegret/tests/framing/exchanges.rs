//! The bytes of the stream.

use aegret::framing::{Format, Receiver, Sender};
use aegret::raw::Cipher;
use aegret::scheme;
use aegret_testkit::vectors;

use crate::{deliver, ends, key};

#[test]
fn the_exchanges_of_libintermac_reproduce() {
    let Some(sheet) = vectors::json("sheets/intermac.json") else { return };
    let sessions = sheet["sessions"].as_array().unwrap().iter();
    let sessions: Vec<_> =
        sessions.filter(|session| session["cipher"] == "im-aes128-gcm").collect();
    assert_eq!(sessions.len(), 3);
    for session in sessions {
        let list = |field: &str| -> Vec<Vec<u8>> {
            let items = session[field].as_array().unwrap().iter();
            items.map(|item| hex::decode(item.as_str().unwrap()).unwrap()).collect()
        };
        let (messages, ciphertexts) = (list("messages"), list("ciphertexts"));
        let chunk_size = session["chunk_length"].as_u64().unwrap() as usize;
        let format = Format::new(scheme::AES_128_GCM, chunk_size).unwrap();
        let key = vectors::bytes(session, "key");

        let mut sender = Sender::new(format, &key).unwrap();
        let sealed: Vec<_> = messages.iter().map(|message| sender.seal(message).unwrap()).collect();
        assert_eq!(sealed, ciphertexts);

        let stream = ciphertexts.concat();
        for size in 1..=stream.len() {
            let mut receiver = Receiver::new(format, &key).unwrap();
            assert_eq!(deliver(&mut receiver, stream.chunks(size)), (messages.clone(), Ok(())));
        }
    }
}

/// No other implementation runs these schemes, so the chunks are spelled out from the manual.
#[test]
fn every_scheme_seals_the_chunks_that_the_manual_describes() {
    let chunks: [(u32, u64, &[u8]); 5] = [
        (0, 0, b"abcd\x00"),
        (1, 0, b"ef\0\0\x02"),
        (0, 1, b"ghij\x01"),
        (0, 2, b"klmn\x00"),
        (1, 2, b"\0\x01\x01\x01\x02"),
    ];
    for &scheme in scheme::ALL {
        let format = Format::new(scheme, 4).unwrap();
        let cipher = Cipher::new(scheme, &key(format)).unwrap();
        let expected = chunks.map(|(chunk, message, plaintext)| {
            let mut nonce = [&chunk.to_be_bytes()[..], &message.to_be_bytes()].concat();
            nonce.resize(scheme.nonce_size(), 0);
            cipher.seal(&nonce, b"", plaintext).unwrap()
        });
        let messages = [b"abcdef".to_vec(), b"ghij".to_vec(), b"klmn\0".to_vec()];
        assert_eq!(crate::stream(&mut ends(format).0, &messages), expected.concat(), "{scheme}");
    }
}
