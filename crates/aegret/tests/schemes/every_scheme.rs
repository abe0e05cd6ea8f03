use aegret::{Backend, Error, scheme};
use aegret_testkit::conformance;

macro_rules! suite {
    ($($check:ident),*) => {$(
        #[test]
        fn $check() {
            scheme::ALL.iter().copied().for_each(conformance::$check);
        }
    )*};
}

suite!(
    every_length,
    any_alignment,
    any_change_is_refused,
    wrong_sizes,
    batches_match_single_calls,
    batch_of_wrong_sizes
);

#[test]
fn names_ignore_case_and_separators() {
    for name in ["aegis-128l", "AEGIS_128L", "Aegis128L"] {
        assert_eq!(scheme::by_name(name), Ok(scheme::AEGIS_128L));
    }
    for &scheme in scheme::ALL {
        assert_eq!(scheme::by_name(&scheme.name().to_uppercase()), Ok(scheme));
    }
    assert_eq!(scheme::by_name("aegis"), Err(Error::UnknownScheme));
    assert_eq!(Backend::by_name("PORTABLE").map(Backend::name), Ok("portable"));
    assert_eq!(Backend::by_name("abacus"), Err(Error::UnknownBackend));
}

#[test]
fn a_back_end_of_another_processor_is_refused() {
    let foreign = if cfg!(target_arch = "x86_64") { "arm_crypto" } else { "aesni_sse" };
    assert_eq!(Backend::by_name(foreign), Err(Error::UnsupportedBackend));
}

#[test]
fn the_fastest_back_end_is_the_default() {
    assert_eq!(Backend::current(), aegret_testkit::backends()[0]);
}

/// Or a fault in detection would pass every other test on the fallback alone.
#[test]
fn the_processors_aes_instructions_are_found() {
    #[cfg(target_arch = "x86_64")]
    for (name, present) in [
        ("aesni-sse", is_x86_feature_detected!("aes")),
        ("vaes-avx2", is_x86_feature_detected!("vaes") && is_x86_feature_detected!("avx2")),
        ("vaes-avx512", is_x86_feature_detected!("vaes") && is_x86_feature_detected!("avx512bw")),
    ] {
        assert_eq!(Backend::by_name(name).is_ok(), present, "{name}");
    }
    #[cfg(target_arch = "aarch64")]
    assert_eq!(
        Backend::by_name("arm-crypto").is_ok(),
        std::arch::is_aarch64_feature_detected!("aes")
    );
}
