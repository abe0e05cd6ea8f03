//! A store that holds both ends of an association, after a crash: three frames were sent and
//! received, under a session key of generation 2.

use std::fs;

use aegret::sdls::{Algorithm, Association, Error, Layout, Receiver, Sender, SessionKey};
use aegret::store::FileStore;

use crate::{drifted, read};

const FIRST_KEY: [u8; 32] = [1; 32];
const SESSION_KEY: [u8; 32] = [2; 32];

/// Resumes both ends from a store with these bytes, and returns their next counters.
fn resume(bytes: &[u8]) -> Result<(u64, u64), Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state");
    fs::write(&path, bytes).unwrap();
    let store = FileStore::open(&path)?;
    let association = Association::builder(5, Layout::TM, Algorithm::AES_256_GCM).build()?;
    let mut sender = Sender::resume(&association, &FIRST_KEY, &store)?;
    let mut receiver = Receiver::resume(&association, &FIRST_KEY, &store)?;
    assert_eq!((sender.key_generation(), receiver.key_generation()), (2, 2));
    let counters = (sender.next_counter(), receiver.next_counter());

    let key = SessionKey::new(&association, 2, &SESSION_KEY)?;
    sender.install(&key)?;
    receiver.install(&key)?;
    let mut frame = sender.seal(&[0x02, 0xc6, 0, 0, 0x18, 0], b"data", &[])?;
    assert_eq!(receiver.open_in_place(&mut frame)?.data(), b"data");
    Ok(counters)
}

#[test]
fn both_ends_go_on_from_their_bounds() {
    assert_eq!(resume(&read("sdls.state")), Ok((1 + 1024, 1 + 3)));
}

/// The twin. A store mends one copy from the other, so this drifts in both.
#[test]
fn a_drift_in_a_record_is_noticed() {
    let bytes = read("sdls.state");
    let identity = bytes.windows(4).position(|kind| kind == b"sdls").unwrap();
    let drifted = drifted(&drifted(&bytes, identity), bytes.len() / 2 + identity);
    assert!(resume(&drifted).is_err());
}
