//! Random inputs against `ascon-aead`, `tc_sparkle_aead` and `siphasher`.

use aegret::mac::{SipHash13, SipHash24};
use aegret::{Scheme, scheme};
use aegret_testkit::conformance;
use aegret_testkit::reference::Input;
use ascon_aead::aead::consts::{U8, U16};
use ascon_aead::aead::{AeadInOut, KeyInit};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use siphasher::{sip, sip128};
use tc_aead_cipher::{AeadCipher, AeadCipherInit, AeadParamsRef};
use tc_block_cipher::CipherDirection;
use tc_sparkle_aead::{SparkleEngine, SparkleVariant};

fn ascon<A: AeadInOut + KeyInit>(Input { key, nonce, ad, message, .. }: &Input) -> Vec<u8> {
    let (cipher, mut text) = (A::new_from_slice(key).unwrap(), message.clone());
    let tag =
        cipher.encrypt_inout_detached(nonce[..].try_into().unwrap(), ad, text[..].as_mut().into());
    text.extend(tag.unwrap());
    text
}

fn schwaemm(variant: SparkleVariant, input: &Input) -> Vec<u8> {
    let Input { key, nonce, ad, message, tag_size } = input;
    let (mut engine, mut sealed) = (SparkleEngine::new(variant), vec![0; message.len() + tag_size]);
    engine.init(CipherDirection::Encrypt, &AeadParamsRef::new(key, nonce, *tag_size, ad)).unwrap();
    let written = engine.process_bytes(message, &mut sealed).unwrap();
    engine.do_final(&mut sealed[written..]).unwrap();
    sealed
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_ciphers(seed: u32, ad_size in 0..200_usize, size in 0..2000_usize) {
        let agree = |scheme: &'static Scheme, tag_size, peer: &dyn Fn(&Input) -> Vec<u8>| {
            let input = conformance::input(scheme, seed.into(), ad_size, size, tag_size);
            conformance::known_answer(scheme, &input, &peer(&input));
        };
        agree(scheme::ASCON_AEAD128, 16, &ascon::<ascon_aead::TruncatedAsconAead128<U16>>);
        agree(scheme::ASCON_AEAD128, 8, &ascon::<ascon_aead::TruncatedAsconAead128<U8>>);
        for (scheme, variant) in [
            (scheme::SCHWAEMM128_128, SparkleVariant::Schwaemm128_128),
            (scheme::SCHWAEMM192_192, SparkleVariant::Schwaemm192_192),
            (scheme::SCHWAEMM256_128, SparkleVariant::Schwaemm256_128),
            (scheme::SCHWAEMM256_256, SparkleVariant::Schwaemm256_256),
        ] {
            agree(scheme, scheme.tag_size(), &|input| schwaemm(variant, input));
        }
    }

    #[test]
    fn siphash(key: [u8; 16], data in prop::collection::vec(any::<u8>(), 0..600)) {
        prop_assert_eq!(SipHash24::tag_u64(&key, &data), sip::SipHasher24::new_with_key(&key).hash(&data));
        prop_assert_eq!(SipHash13::tag_u64(&key, &data), sip::SipHasher13::new_with_key(&key).hash(&data));
        prop_assert_eq!(SipHash24::tag(&key, &data), sip128::SipHasher24::new_with_key(&key).hash(&data).as_bytes());
        prop_assert_eq!(SipHash13::tag(&key, &data), sip128::SipHasher13::new_with_key(&key).hash(&data).as_bytes());
    }
}
