//! Ascon-AEAD128 and Schwaemm, beyond the suite that every scheme runs.

use aegret::raw::algorithm;
use aegret::scheme;
use aegret_testkit::conformance;
use aegret_testkit::reference::Input;

use crate::nist_files;

#[test]
fn nists_vectors() {
    for file in [
        "ascon/Ascon-AEAD128",
        "sparkle/Schwaemm128-128",
        "sparkle/Schwaemm192-192",
        "sparkle/Schwaemm256-128",
        "sparkle/Schwaemm256-256",
    ] {
        let scheme = scheme::by_name(file.split_once('/').unwrap().1).unwrap();
        for case in nist_files::cases(&format!("{file}.txt"), 1089) {
            let [key, nonce, ad, message] = ["Key", "Nonce", "AD", "PT"].map(|f| case[f].clone());
            let input = Input { key, nonce, ad, message, tag_size: scheme.tag_size() };
            conformance::known_answer(scheme, &input, &case["CT"]);
        }
    }
}

#[test]
fn every_split() {
    conformance::every_split::<algorithm::AsconAead128, 16>();
    conformance::every_split::<algorithm::AsconAead128, 8>();
    conformance::every_split::<algorithm::Schwaemm128_128, 16>();
    conformance::every_split::<algorithm::Schwaemm192_192, 24>();
    conformance::every_split::<algorithm::Schwaemm256_128, 16>();
    conformance::every_split::<algorithm::Schwaemm256_256, 32>();
}
