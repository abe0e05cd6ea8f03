use aegret::raw::Cipher;
use aegret::{Error, Key, scheme};

#[test]
fn a_sealed_message_is_nonce_ciphertext_and_tag() {
    for &scheme in scheme::ALL {
        let key = Key::generate_for(scheme).unwrap();
        let sealed = key.seal(b"plaintext", b"ad").unwrap();
        assert_eq!(sealed.len(), 9 + key.overhead());
        let (nonce, rest) = sealed.split_at(scheme.nonce_size());
        let cipher = Cipher::new(scheme, key.expose_bytes()).unwrap();
        assert_eq!(cipher.open(nonce, b"ad", rest).unwrap(), b"plaintext");

        let stored = Key::from_bytes(scheme, key.expose_bytes()).unwrap();
        assert_eq!(stored.open(&sealed, b"ad").unwrap(), b"plaintext");
        assert_eq!(stored.open_in_place(&mut sealed.clone(), b"ad").unwrap(), b"plaintext");
        assert_ne!(key.seal(b"plaintext", b"ad").unwrap()[..nonce.len()], *nonce);
    }
}

#[test]
fn keys_are_random_and_default_to_aegis_128l() {
    let (a, b) = (Key::generate().unwrap(), Key::generate().unwrap());
    assert_eq!(a.scheme().name(), "aegis-128l");
    assert_ne!(a.expose_bytes(), b.expose_bytes());
    assert_eq!(b.open(&a.seal(b"", b"").unwrap(), b""), Err(Error::InvalidTag));
}

#[test]
fn every_prefix_fails_and_is_zeroed() {
    for &scheme in scheme::ALL {
        let key = Key::generate_for(scheme).unwrap();
        let sealed = key.seal(b"plaintext", b"").unwrap();
        for size in 0..sealed.len() {
            let mut cut = sealed[..size].to_vec();
            assert_eq!(key.open(&cut, b""), Err(Error::InvalidTag));
            assert_eq!(key.open_in_place(&mut cut, b""), Err(Error::InvalidTag));
            assert_eq!(cut, vec![0; size]);
        }
    }
}

#[test]
fn a_failed_source_of_randomness_is_an_error() {
    let mut broken = |_: &mut [u8]| Err(Error::Random);
    assert_eq!(Key::generate_with(scheme::DEFAULT, &mut broken).err(), Some(Error::Random));
    let (key, mut out) = (Key::generate().unwrap(), [0; 40]);
    assert_eq!(key.seal_with(b"secret", b"", &mut out, &mut broken), Err(Error::Random));
    assert_eq!(out, [0; 40]);
}
