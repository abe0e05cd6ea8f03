use std::io::Read;

use aegret::Key;
use aegret::stream::{CHUNK_SIZE, Decryptor, Encryptor, Error, Reader};
use aegret_testkit::pattern;

const SEALED_CHUNK: usize = CHUNK_SIZE + 16;

/// The header and the chunks.
fn seal(key: &Key, plaintext: &[u8]) -> ([u8; 56], Vec<u8>) {
    let encryptor = Encryptor::new(key, b"context").unwrap();
    let (header, mut out) = (encryptor.header(), vec![0; plaintext.len() + 1000]);
    (header, encryptor.seal_into(plaintext, &mut out).unwrap().to_vec())
}

#[test]
fn it_is_an_ordinary_stream() {
    let key = Key::generate().unwrap();
    for size in [0, 1, CHUNK_SIZE - 1, CHUNK_SIZE, 4 * CHUNK_SIZE, 9 * CHUNK_SIZE + 7] {
        let plaintext = pattern(1, size);
        let (header, chunks) = seal(&key, &plaintext);
        let mut read = Vec::new();
        Reader::new(&key, b"context", header[..].chain(&chunks[..]))
            .unwrap()
            .read_to_end(&mut read)
            .unwrap();
        assert_eq!(read, plaintext);

        let decryptor = Decryptor::new(&key, b"context", &header).unwrap();
        assert_eq!(decryptor.open_into(&chunks, &mut vec![0; chunks.len()]).unwrap(), plaintext);
    }
}

#[test]
fn damage_or_a_cut_leaves_no_plaintext() {
    let key = Key::generate().unwrap();
    let (header, chunks) = seal(&key, &pattern(2, 3 * CHUNK_SIZE + 5));
    let decryptor = Decryptor::new(&key, b"context", &header).unwrap();
    let mut changed = chunks.clone();
    changed[SEALED_CHUNK + 9] ^= 1;
    for (damaged, chunk) in [
        (&changed[..], 1),
        (&chunks[..0], 0),
        (&chunks[..2 * SEALED_CHUNK], 2),
        (&chunks[..2 * SEALED_CHUNK + 3], 2),
        (&chunks[..chunks.len() - 1], 3),
    ] {
        let mut out = vec![0; chunks.len()];
        let error = decryptor.open_into(damaged, &mut out).unwrap_err();
        assert!(
            matches!(error, Error::Damaged { offset } if offset == 56 + chunk * SEALED_CHUNK as u64)
        );
        assert!(out.iter().all(|byte| *byte == 0));
    }
}

#[test]
fn too_small_an_output_is_refused() {
    let key = Key::generate().unwrap();
    let (header, chunks) = seal(&key, b"four");
    let decryptor = Decryptor::new(&key, b"context", &header).unwrap();
    assert!(matches!(decryptor.open_into(&chunks, &mut [0; 3]), Err(Error::Output(_))));
    let encryptor = Encryptor::new(&key, b"").unwrap();
    assert!(matches!(encryptor.seal_into(b"four", &mut [0; 19]), Err(Error::Output(_))));
}
