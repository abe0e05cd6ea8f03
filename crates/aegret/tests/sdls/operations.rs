//! What an operator does: modes, session keys and forensics.

use aegret::Key;
use aegret::sdls::{SessionKey, hazmat, select};

use crate::*;

#[test]
fn only_the_operator_steps_down_from_encryption() {
    let modes = [
        Algorithm::AES_256_GCM,
        Algorithm::AES_256_GMAC,
        Algorithm::AES_256_CMAC,
        Algorithm::CLEAR,
    ];
    let associations: Vec<_> = (1..)
        .zip(modes)
        .map(|(spi, algorithm)| Association::builder(spi, Layout::TC, algorithm).build().unwrap())
        .collect();
    let mut receivers: Vec<_> =
        associations.iter().map(|mode| Receiver::ephemeral(mode, &key(mode)).unwrap()).collect();
    let deliver = |receivers: &mut Vec<_>, frame: &[u8]| {
        select(receivers, frame).and_then(|receiver| receive(receiver, frame)).map(drop)
    };
    assert_eq!(deliver(&mut receivers, &send(&mut ends(&associations[0]).0).unwrap()), Ok(()));

    for (at, association) in associations.iter().enumerate().skip(1) {
        let mut sender = Sender::ephemeral(association, &key(association)).unwrap();
        assert_eq!(send(&mut sender), Err(Error::Disabled));
        sender.enable();
        let frame = send(&mut sender).unwrap();
        assert_eq!(&frame[association.data_offset()..][..DATA.len()], DATA);

        assert_eq!(deliver(&mut receivers, &frame), Err(Error::Disabled));
        assert_eq!(receive(&mut receivers[at], &frame), Err(Error::Disabled));
        assert_eq!(receivers[at].resync(&mut frame.clone()).unwrap_err(), Error::Disabled);
        receivers[at].enable();
        assert_eq!(deliver(&mut receivers, &frame), Ok(()));
        receivers[at].disable();
        assert_eq!(deliver(&mut receivers, &send(&mut sender).unwrap()), Err(Error::Disabled));
    }
    let stranger = send(&mut ends(&tc().build().unwrap()).0).unwrap();
    assert_eq!(deliver(&mut receivers, &stranger), Err(Error::WrongAssociation));
}

#[test]
fn a_clear_frame_has_only_an_spi() {
    let association = Association::builder(SPI, Layout::TM, Algorithm::CLEAR).build().unwrap();
    let (mut sender, mut receiver) = ends(&association);
    let mut frame = send(&mut sender).unwrap();
    assert_eq!(frame, [TM_HEADER, &[0, 5], DATA].concat());
    assert_eq!(receiver.open_in_place(&mut frame).unwrap().counter(), None);
}

#[test]
fn an_uploaded_key_replaces_the_old_and_cannot_be_rolled_back() {
    let (association, master) = (tm().build().unwrap(), Key::generate().unwrap());
    let (mut sender, mut receiver) = ends(&association);
    let mut uploads = Vec::new();
    for generation in 1..=2 {
        let key = SessionKey::new(&association, generation, &[generation as u8; 32]).unwrap();
        uploads.push(key.wrap(0, &master).unwrap());
        let under_old_key = send(&mut sender).unwrap();
        sender.install(&key).unwrap();
        for _retransmission in 0..2 {
            let arrived = SessionKey::from_upload(uploads.last().unwrap(), &master).unwrap();
            receiver.install(&arrived).unwrap();
        }
        assert_eq!(receive(&mut receiver, &under_old_key), Err(Error::InvalidTag));
        assert_eq!(
            receive(&mut receiver, &send(&mut sender).unwrap()),
            Ok(2 * u64::from(generation))
        );
    }
    let replayed = SessionKey::from_upload(&uploads[0], &master).unwrap();
    assert_eq!(receiver.install(&replayed), Err(Error::StaleKey));
    let for_tc = SessionKey::new(&tc().build().unwrap(), 9, &[9; 32]).unwrap();
    assert_eq!(receiver.install(&for_tc), Err(Error::WrongAssociation));
    assert_eq!(receiver.key_generation(), 2);
    assert_eq!(receive(&mut receiver, &send(&mut sender).unwrap()), Ok(5));
}

#[test]
fn an_upload_opens_only_whole_and_under_its_master_key() {
    let master = Key::generate().unwrap();
    let upload =
        SessionKey::new(&tm().build().unwrap(), 1, &[7; 32]).unwrap().wrap(3, &master).unwrap();
    let long = [&upload[..], &[0; 40]].concat();
    for size in 0..long.len() {
        assert_eq!(SessionKey::from_upload(&long[..size], &master).is_ok(), size == upload.len());
    }
    for bit in 0..8 * upload.len() {
        let mut forged = upload.clone();
        forged[bit / 8] ^= 1 << (bit % 8);
        assert!(SessionKey::from_upload(&forged, &master).is_err());
    }
    let other = Key::generate().unwrap();
    assert_eq!(SessionKey::from_upload(&upload, &other).unwrap_err(), Error::InvalidTag);
}

#[test]
fn forensics_recovers_all_but_the_damaged_bits() {
    for (iv_size, sent) in [(12, 12), (16, 16), (12, 1)] {
        let layout = Layout::TM.with_frame_check().with_frame_size(8 + sent + DATA.len() + 14);
        let builder = Association::builder(SPI, layout, Algorithm::AES_256_GCM);
        let association = builder.iv_size(iv_size).sent_iv_size(sent).mac_size(12).build().unwrap();
        let (key, offset) = (key(&association), association.data_offset());
        let recover = |frame: &[u8], counter| {
            hazmat::decrypt_unverified(&association, &key, &mut frame.to_vec(), counter)
                .map(|data| data.to_vec())
        };

        let mut frame = frame_at(&association, 200);
        frame[..8].fill(0xff);
        frame[offset] ^= 0x20;
        assert_eq!(recover(&frame, None).unwrap(), b"Open the solar panels");
        assert_eq!(recover(&frame[..offset + 4], None).unwrap(), b"Open");
        assert!(recover(&frame[..offset - 1], None).is_err());

        frame[offset - 1] ^= 1;
        assert_ne!(recover(&frame, None).unwrap()[1..], DATA[1..]);
        assert_eq!(recover(&frame, Some(200)).unwrap()[1..], DATA[1..]);
    }
    for algorithm in [Algorithm::AES_256_GMAC, Algorithm::non_standard(scheme::AEGIS_256)] {
        let association = Association::builder(SPI, Layout::TM, algorithm).build().unwrap();
        let mut frame = frame_at(&association, 1);
        let result = hazmat::decrypt_unverified(&association, &key(&association), &mut frame, None);
        assert!(matches!(result, Err(Error::Setting(_))));
    }
}

#[test]
fn an_archive_opens_in_any_order_but_only_if_authentic() {
    for association in [tm().build().unwrap(), tc().build().unwrap()] {
        let open = |frame: &mut [u8]| {
            hazmat::open_without_replay_check(&association, &key(&association), frame, None)
                .map(|opened| opened.data().to_vec())
        };
        for counter in [1 << 30, 2, 2] {
            assert_eq!(open(&mut frame_at(&association, counter)).unwrap(), DATA);
        }
        let mut forged = frame_at(&association, 1);
        forged[association.data_offset()] ^= 1;
        assert_eq!(open(&mut forged), Err(Error::InvalidTag));
    }
}
