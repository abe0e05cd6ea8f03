use aegret::scheme;
use aegret_testkit::reference::Input;
use aegret_testkit::{conformance, vectors};

/// NIST's cases with a 12-byte nonce and a full tag.
#[test]
fn nists_vectors() {
    for (scheme, bits) in [(scheme::AES_128_GCM, 128), (scheme::AES_256_GCM, 256)] {
        let Some(text) = vectors::text(&format!("aes-gcm/gcmEncryptExtIV{bits}.count0.rsp")) else {
            continue;
        };
        let mut checked = 0;
        for case in text.split("Count =").skip(1) {
            let [key, nonce, ad, message, ciphertext, tag] =
                ["Key", "IV", "AAD", "PT", "CT", "Tag"].map(|name| {
                    let value =
                        case.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(" ="));
                    hex::decode(value.unwrap().trim()).unwrap()
                });
            if (nonce.len(), tag.len()) == (12, 16) {
                let input = Input { key, nonce, ad, message, tag_size: 16 };
                conformance::known_answer(scheme, &input, &[ciphertext, tag].concat());
                checked += 1;
            }
        }
        assert_eq!(checked, 25);
    }
}
