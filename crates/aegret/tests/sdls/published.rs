//! Frames from other implementations.

use aegret::sdls::{Algorithm, Association, Error, Layout, frame_check};
use aegret_testkit::vectors::{self, bytes};
use serde_json::Value;

use crate::ends_with_key;

/// The association whose first frame is the case's, and that frame's header.
fn association_of(case: &Value) -> (Association, Vec<u8>) {
    let size = |field: &str| case["layout"][field].as_u64().unwrap() as usize;
    let mut layout = if case["frame_type"] == "TC" { Layout::TC } else { Layout::TM };
    if size("segment_header") > 0 {
        layout = layout.with_segment_header();
    }
    if case["has_fecf"] == true {
        layout = layout.with_frame_check();
    }
    let (frame, mask) = (bytes(case, "frame"), bytes(case, "mask"));
    let (header, rest) = frame.split_at(layout.header_size());
    let spi = u16::from_be_bytes([rest[0], rest[1]]);
    let algorithm = Algorithm::by_name(case["algorithm"].as_str().unwrap()).unwrap();
    let iv = if size("iv") > 0 { bytes(case, "iv") } else { Vec::new() };

    let mut builder = Association::builder(spi, layout, algorithm)
        .first_iv(&iv)
        .sent_iv_size(size("iv"))
        .sequence_number_size(size("sequence_number"))
        .pad_length_size(size("pad_length"))
        .mac_size(size("mac"))
        .mask(&mask);
    if size("sequence_number") > 0 {
        let field = &rest[2 + size("iv")..][..size("sequence_number")];
        builder =
            builder.first_sequence_number(u64::from_str_radix(&hex::encode(field), 16).unwrap());
    }
    (builder.build().unwrap(), header.to_vec())
}

fn cases() -> Option<Vec<Value>> {
    let cases = vectors::json("sheets/ccsds-sdls.json")?["frames"].as_array().unwrap().clone();
    assert_eq!(cases.len(), 9);
    Some(cases)
}

#[test]
fn every_frame_is_sealed_and_opened_once() {
    for case in cases().into_iter().flatten() {
        let (association, header) = association_of(&case);
        let (frame, data) = (bytes(&case, "frame"), bytes(&case, "data_field"));
        let (mut sender, mut receiver) = ends_with_key(&association, &bytes(&case, "key"));
        assert_eq!(sender.seal(&header, &data, &[]).unwrap(), frame, "{}", case["source"]);

        let mut out = vec![0; frame.len()];
        for size in 0..frame.len() {
            assert!(receiver.open_into(&frame[..size], &mut out).is_err());
        }
        let opened = receiver.open_into(&frame, &mut out).unwrap();
        assert_eq!((opened.header(), opened.data()), (&header[..], &data[..]));
        assert_eq!(receiver.open_into(&frame, &mut out).unwrap_err(), Error::Replay);
    }
}

#[test]
fn cryptolib_s_iv_carries_out_of_the_bytes_that_are_sent() {
    let Some(cases) = cases() else { return };
    let (association, header) = association_of(&cases[1]);
    let (mut sender, mut receiver) = ends_with_key(&association, &bytes(&cases[1], "key"));
    for case in &cases[1..4] {
        let data = bytes(case, "data_field");
        assert_eq!(sender.seal(&header, &data, &[]).unwrap(), bytes(case, "frame"));
        assert_eq!(receiver.open_in_place(&mut bytes(case, "frame")).unwrap().data(), data);
    }
    assert_eq!(receiver.next_counter(), (1 << 48) + 1);
}

#[test]
fn the_default_masks_are_those_of_fprime_and_yamcs() {
    let mask = |layout, algorithm| {
        hex::encode(Association::builder(1, layout, algorithm).build().unwrap().mask())
    };
    let (gcm, iv) = (Algorithm::AES_256_GCM, "00".repeat(12));
    assert_eq!(mask(Layout::TC, gcm), format!("0000fc0000ffff{iv}"));
    assert_eq!(mask(Layout::TM, gcm), format!("000e00000000ffff{iv}"));
    assert_eq!(
        mask(Layout::TM.with_secondary_header(3), gcm),
        format!("000e00000000000000ffff{iv}")
    );
    let aos = Layout::AOS.with_header_check().with_insert_zone(1);
    assert_eq!(mask(aos, gcm), format!("003f00000000000000ffff{iv}"));
    let tc = Layout::TC.with_segment_header();
    assert_eq!(mask(tc, Algorithm::AES_256_CMAC), "0000fc0000ffffffffffffff");
}

/// The AES-GCM frame of nasa/CryptoLib's `ut_aos_apply.c`. Its MAC covers the 1,742 bytes between.
#[test]
fn cryptolib_s_aos_frame_reproduces() {
    let layout = Layout::AOS.with_frame_check().with_frame_size(1786);
    let association = Association::builder(11, layout, Algorithm::AES_256_GCM)
        .first_iv(&[0; 16])
        .sequence_number_size(2)
        .first_sequence_number(0)
        .mask(&[0xff; 1786])
        .spacecraft(3)
        .virtual_channels(&[0])
        .build()
        .unwrap();
    let key = hex::decode("fedcba9876543210".repeat(4)).unwrap();
    let data = format!("33445566778899aabbccddeeffa107ff000006d2{}", "aabb".repeat(861));
    let data = hex::decode(data).unwrap();

    let (mut sender, mut receiver) = ends_with_key(&association, &key);
    let mut frame = sender.seal(&[0x40, 0xc0, 0, 0, 0, 0], &data, &[]).unwrap();
    assert_eq!(
        hex::encode(&frame[..32]),
        format!("40c000000000000b{}32b9721eb04d", "00".repeat(18))
    );
    assert_eq!(hex::encode(&frame[1768..]), "5b531c8c2f145949c47bec9e968c909967d2");
    assert_eq!(receiver.open_in_place(&mut frame).unwrap().data(), data);
}

#[test]
fn the_frame_check_has_the_catalogue_s_check_value() {
    assert_eq!(frame_check(b"123456789"), [0x29, 0xb1]);
}
