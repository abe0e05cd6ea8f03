use aead::{Aead, KeyInit, Payload};
use aegret::raw::{self, algorithm};

/// What code that knows only RustCrypto's traits gets.
fn seal_and_open<A: Aead + KeyInit>(key: &[u8], nonce: &[u8]) -> Vec<u8> {
    let (cipher, nonce) = (A::new_from_slice(key).unwrap(), nonce.try_into().unwrap());
    let sealed = cipher.encrypt(nonce, Payload { msg: b"message", aad: b"ad" }).unwrap();
    assert_eq!(cipher.decrypt(nonce, Payload { msg: &sealed, aad: b"ad" }).unwrap(), b"message");
    assert!(cipher.decrypt(nonce, &sealed[..]).is_err());
    assert!(A::new_from_slice(&key[1..]).is_err());
    sealed
}

#[test]
fn the_traits_give_the_same_bytes() {
    let own = raw::Aegis128L::new(&[1; 16]).seal(&[2; 16], b"ad", b"message");
    assert_eq!(seal_and_open::<raw::Aegis128L>(&[1; 16], &[2; 16]), own);

    type LongTag = raw::Aead<algorithm::Aegis256X2, 32>;
    let own = LongTag::new(&[1; 32]).seal(&[2; 32], b"ad", b"message");
    assert_eq!(seal_and_open::<LongTag>(&[1; 32], &[2; 32]), own);
}
