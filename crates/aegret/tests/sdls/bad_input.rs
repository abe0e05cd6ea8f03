//! Short, long, forged and misdirected frames. [`receive`] checks that none changes the state.

use aegret::sdls::{Algorithm, Association, Error, Layout, frame_check, hazmat, select};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

/// Every layout's optional fields, with a header to match.
fn full_layouts() -> [(Layout, Vec<u8>); 3] {
    let layouts = [
        (Layout::TC.with_segment_header(), "202c0c0007c1"),
        (Layout::TM.with_secondary_header(3).with_ocf(), "02c71122980002aabb"),
        (Layout::AOS.with_header_check().with_insert_zone(2).with_ocf(), "4b031122330094dceeff"),
    ];
    layouts.map(|(layout, header)| (layout, hex::decode(header).unwrap()))
}

#[test]
fn every_prefix_and_every_extension_is_refused() {
    for algorithm in algorithms() {
        for (plain, header) in full_layouts() {
            for layout in [plain, plain.with_frame_check()] {
                let association = Association::builder(SPI, layout, algorithm).build().unwrap();
                let (mut sender, mut receiver) = ends(&association);
                let frame = sender.seal(&header, DATA, &b"CLCW"[..layout.ocf_size()]).unwrap();
                let long = [&frame[..], &[0; 20]].concat();
                for size in (0..long.len()).filter(|&size| size != frame.len()) {
                    assert!(receive(&mut receiver, &long[..size]).is_err(), "{algorithm} {size}");
                }
                assert_eq!(receive(&mut receiver, &frame), Ok(1));
            }
        }
    }
}

#[test]
fn a_flipped_bit_passes_only_outside_the_mask() {
    for algorithm in algorithms() {
        for (layout, header) in full_layouts() {
            let association = Association::builder(SPI, layout, algorithm).build().unwrap();
            let (mut sender, mut receiver) = ends(&association);
            let frame = sender.seal(&header, DATA, &b"CLCW"[..layout.ocf_size()]).unwrap();
            let mut protected = vec![0xff; frame.len() - layout.ocf_size()];
            protected[..header.len()].copy_from_slice(&association.mask()[..header.len()]);

            for (at, mask) in protected.iter().enumerate() {
                for bit in (0..8).map(|bit| 1 << bit).filter(|bit| mask & bit != 0) {
                    let mut forged = frame.clone();
                    forged[at] ^= bit;
                    assert!(receive(&mut receiver, &forged).is_err(), "{algorithm}: byte {at}");
                }
            }
            let mut recounted = frame.clone();
            recounted[if layout.ocf_size() == 0 { 4 } else { 3 }] ^= 1;
            assert_eq!(receive(&mut receiver, &recounted), Ok(1));
        }
    }
}

#[test]
fn a_full_mask_protects_the_whole_header() {
    let (mut sender, mut receiver) = ends(&tm().mask(&[0xff; 20]).build().unwrap());
    let frame = send(&mut sender).unwrap();
    for bit in 0..8 * frame.len() {
        let mut forged = frame.clone();
        forged[bit / 8] ^= 1 << (bit % 8);
        assert!(receive(&mut receiver, &forged).is_err(), "bit {bit}");
    }
    assert_eq!(receive(&mut receiver, &frame), Ok(1));
}

#[test]
fn damage_is_named_by_the_frame_check_and_a_forgery_by_the_mac() {
    let layout = Layout::TM.with_frame_check();
    let association = Association::builder(SPI, layout, Algorithm::AES_128_GCM).build().unwrap();
    let (mut sender, mut receiver) = ends(&association);
    let frame = send(&mut sender).unwrap();
    for at in 0..frame.len() {
        let mut damaged = frame.clone();
        damaged[at] ^= 0x10;
        assert_eq!(receive(&mut receiver, &damaged), Err(Error::FrameCheck));
    }
    let mut forged = frame[..frame.len() - 2].to_vec();
    forged[association.data_offset()] ^= 1;
    forged.extend(frame_check(&forged));
    assert_eq!(receive(&mut receiver, &forged), Err(Error::InvalidTag));
}

#[test]
fn a_wrong_mac_leaves_zeros_for_plaintext_and_the_rest_as_it_was() {
    for algorithm in algorithms() {
        let association = Association::builder(SPI, Layout::TM, algorithm).build().unwrap();
        let (mut sender, mut receiver) = ends(&association);
        let mut frame = send(&mut sender).unwrap();
        *frame.last_mut().unwrap() ^= 1;
        let mut expected = frame.clone();
        if algorithm.encrypts() {
            expected[association.data_offset()..][..DATA.len()].fill(0);
        }
        assert_eq!(receiver.open_in_place(&mut frame).unwrap_err(), Error::InvalidTag);
        assert_eq!(frame, expected, "{algorithm}");
    }
}

#[test]
fn a_header_must_agree_with_the_layout_and_the_channel() {
    let association =
        tm().spacecraft(44).virtual_channels(&[3, 7]).pad_length_size(1).build().unwrap();
    let (mut sender, mut receiver) = ends(&association);
    let frame = send(&mut sender).unwrap();
    for (at, bit, cause) in [
        (0, 0x40, "version"),
        (1, 0x01, "OCF"),
        (4, 0x80, "secondary header"),
        (0, 0x01, "spacecraft"),
        (1, 0x02, "virtual channel"),
        (7, 0x01, "SPI"),
        (20, 0x01, "pad length"),
    ] {
        let mut other = frame.clone();
        other[at] ^= bit;
        let error = receive(&mut receiver, &other).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        if at < TM_HEADER.len() {
            let mut out = [0xee; 99];
            assert_eq!(sender.seal_into(&other[..6], DATA, &[], &mut out), Err(error));
            assert!(!out.windows(DATA.len()).any(|window| window == DATA));
        }
    }
    assert!(matches!(sender.seal(&TM_HEADER[..5], DATA, &[]), Err(Error::Malformed(_))));
    assert!(matches!(sender.seal(TM_HEADER, DATA, b"CLCW"), Err(Error::Malformed(_))));
    assert_eq!(sender.seal_into(TM_HEADER, DATA, &[], &mut [0; 57]), Err(Error::BufferSize));
    assert_eq!(receiver.open_into(&frame, &mut [0; 57]).unwrap_err(), Error::BufferSize);
    assert_eq!(sender.next_counter(), 2);
}

#[test]
fn a_control_command_is_named_and_never_delivered() {
    let (mut sender, mut receiver) = ends(&tc().build().unwrap());
    let unlock = [0x30, 0x2c, 0x0c, 0x05, 0x00, 0x00];
    assert_eq!(receive(&mut receiver, &unlock), Err(Error::ControlCommand));
    assert_eq!(select([&mut receiver], &unlock).unwrap_err(), Error::ControlCommand);
    assert_eq!(sender.seal(&unlock[..5], &[0], &[]), Err(Error::ControlCommand));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The front of a true frame gets the noise past the first checks.
    #[test]
    fn noise_is_refused_without_a_panic(
        which in 0..3_usize,
        sent_iv_size in 1..=12_usize,
        sequence_number_size in 0..=8_usize,
        first in prop_oneof![0..3_u64, any::<u64>(), u64::MAX - 3..u64::MAX],
        kept in 0..24_usize,
        noise in vec(prop_oneof![Just(0), Just(0xff), any::<u8>()], 0..70),
    ) {
        let (layout, header) = &full_layouts()[which];
        let association = Association::builder(SPI, *layout, Algorithm::AES_128_GCM)
            .first_iv(&iv(first))
            .sent_iv_size(sent_iv_size)
            .sequence_number_size(sequence_number_size)
            .build()
            .unwrap();
        let (mut sender, mut receiver) = ends(&association);
        let frame = sender.seal(header, DATA, &b"CLCW"[..layout.ocf_size()]).unwrap();
        let (bad, key) = ([&frame[..kept], &noise].concat(), key(&association));

        prop_assert!(receive(&mut receiver, &bad).is_err());
        prop_assert!(receiver.resync(&mut bad.clone()).is_err());
        prop_assert!(hazmat::open_without_replay_check(&association, &key, &mut bad.clone(), None).is_err());
        let _ = hazmat::decrypt_unverified(&association, &key, &mut bad.clone(), None);
        let _ = select([&mut receiver], &bad);
        prop_assert_eq!(receive(&mut receiver, &frame), Ok(first));
    }
}
