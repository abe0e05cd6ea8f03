//! Counters across crashes, clean stops and failing stores.

use aegret::sdls::SessionKey;
use aegret::store::{self, FileLedger, FileStore, Identity, Store};

use crate::medium::{Chip, STEPS_IN_A_WRITE};
use crate::*;

const KEY: [u8; 32] = [7; 32];

#[test]
fn a_crash_skips_a_step_and_a_clean_stop_skips_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("counters");
    let association = tm().window(5).send_step(5).build().unwrap();
    let resume = || {
        let store = FileStore::open(&path).unwrap();
        let sender = Sender::resume(&association, &KEY, &store).unwrap();
        (sender, Receiver::resume(&association, &KEY, &store).unwrap())
    };
    {
        let store = FileStore::create(&path).unwrap();
        Sender::create(&association, &KEY, &store).unwrap();
        Receiver::create(&association, &KEY, &store).unwrap();
    }

    let mut frames: Vec<Vec<u8>> = Vec::new();
    for (counter, is_clean) in [(1, false), (6, true), (7, false), (12, true)] {
        let (mut sender, mut receiver) = resume();
        assert!(frames.iter().all(|old| receive(&mut receiver, old) == Err(Error::Replay)));
        frames.push(send(&mut sender).unwrap());
        assert_eq!(receive(&mut receiver, frames.last().unwrap()), Ok(counter));
        if is_clean {
            sender.close().unwrap();
            receiver.close().unwrap();
        }
    }
}

#[test]
fn a_missing_or_foreign_counter_is_never_taken_for_a_new_one() {
    let folder = tempfile::tempdir().unwrap();
    let store = FileStore::create(folder.path().join("counters")).unwrap();
    let resume =
        |builder: Builder| Sender::resume(&builder.build().unwrap(), &KEY, &store).map(drop);
    let association = tm().build().unwrap();

    assert_eq!(resume(tm()), Err(store::Error::Missing.into()));
    assert_eq!(Sender::create(&association, &KEY[1..], &store).unwrap_err(), Error::KeySize);
    let sender = Sender::create(&association, &KEY, &store).unwrap();
    assert_eq!(resume(tm()), Err(store::Error::InUse.into()));
    drop(sender);
    assert_eq!(
        Sender::create(&association, &KEY, &store).unwrap_err(),
        store::Error::Exists.into()
    );
    assert_eq!(resume(tm().first_iv(&iv(9))), Err(store::Error::Mismatch.into()));
    assert_eq!(resume(tm().sequence_number_size(4)), Err(store::Error::Mismatch.into()));
    assert_eq!(resume(tm().window(9).mac_size(12)), Ok(()));
}

#[test]
fn an_ephemeral_end_keeps_its_counter_in_the_type_of_a_stored_one() {
    let (mut sender, mut receiver) = ends(&tc().build().unwrap());
    let frame = send(&mut sender).unwrap();
    assert_eq!(receive(&mut receiver, &frame), Ok(1));
    let (mut sender, mut receiver): (Sender<FileLedger>, Receiver<FileLedger>) =
        (sender.into(), receiver.into());
    assert_eq!(receive(&mut receiver, &frame), Err(Error::Replay));
    assert_eq!(receive(&mut receiver, &send(&mut sender).unwrap()), Ok(2));
}

#[test]
fn the_ledger_is_as_the_manual_describes() {
    let (chip, association) = (Chip::default(), tc().spacecraft(44).send_step(9).build().unwrap());
    let mut sender = Sender::create(&association, &KEY, chip.store()).unwrap();
    sender.enable();
    send(&mut sender).unwrap();
    sender.install(&SessionKey::new(&association, 3, &KEY).unwrap()).unwrap();

    let settings = b"\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0\x01\x00\x04\x00aes-256-cmac";
    let identity = Identity::new(b"sdls", b"\x01\x02\x00\x05\x00\x2c", settings).unwrap();
    let mut ledger = chip.store().resume_ledger(&identity).unwrap();
    assert_eq!([0, 1].map(|number| ledger.load(number).unwrap().counter), [10, 3]);
}

#[test]
fn only_authentic_frames_and_new_steps_cost_a_write() {
    let association = tm().send_step(10).receive_step(5).build().unwrap();
    let chips = [Chip::default(), Chip::default()];
    let mut sender = Sender::create(&association, &KEY, chips[0].store()).unwrap();
    let mut receiver = Receiver::create(&association, &KEY, chips[1].store()).unwrap();
    let before = chips.each_ref().map(Chip::steps);
    for _ in 0..20 {
        let frame = send(&mut sender).unwrap();
        let contents = chips[1].contents();
        assert_eq!(receive(&mut receiver, &frame[..frame.len() - 1]), Err(Error::InvalidTag));
        assert_eq!(chips[1].contents(), contents);
        assert!(receive(&mut receiver, &frame).is_ok());
    }
    assert_eq!([0, 1].map(|end| (chips[end].steps() - before[end]) / STEPS_IN_A_WRITE), [2, 4]);
}

#[test]
fn a_power_cut_at_any_step_of_a_write_repeats_nothing() {
    let association = tm().send_step(1).build().unwrap();
    for steps in 0..STEPS_IN_A_WRITE {
        for bytes in (0..=256).step_by(8) {
            let chips = [Chip::default(), Chip::default()];
            let mut sender = Sender::create(&association, &KEY, chips[0].store()).unwrap();
            let mut receiver = Receiver::create(&association, &KEY, chips[1].store()).unwrap();
            let (first, mut second) = (send(&mut sender).unwrap(), send(&mut sender).unwrap());
            assert_eq!(receive(&mut receiver, &first), Ok(1));

            chips.iter().for_each(|chip| chip.cut_power_after(steps, bytes));
            assert!(matches!(send(&mut sender), Err(Error::Store(_))));
            assert!(matches!(receiver.open_in_place(&mut second), Err(Error::Store(_))));
            assert_eq!(second[association.data_offset()..][..DATA.len()], [0; DATA.len()]);
            assert_eq!((sender.next_counter(), receiver.next_counter()), (3, 2));

            chips.iter().for_each(Chip::restore_power);
            let mut sender = Sender::resume(&association, &KEY, chips[0].store()).unwrap();
            let mut receiver = Receiver::resume(&association, &KEY, chips[1].store()).unwrap();
            assert_eq!(receive(&mut receiver, &first), Err(Error::Replay));
            assert!(matches!(receive(&mut receiver, &send(&mut sender).unwrap()), Ok(3 | 4)));
        }
    }
}

#[test]
fn a_failed_write_can_be_tried_again() {
    let (chip, association) = (Chip::default(), tm().build().unwrap());
    let mut receiver = Receiver::create(&association, &key(&association), chip.store()).unwrap();
    let frame = frame_at(&association, 1);
    chip.cut_power_after(1, 100);
    assert!(matches!(receive(&mut receiver, &frame), Err(Error::Store(_))));
    chip.restore_power();
    assert_eq!(receive(&mut receiver, &frame), Ok(1));
}

#[test]
fn the_end_of_the_counter_and_a_resynchronisation_outlast_a_crash() {
    let (chip, association) = (Chip::default(), tm().build().unwrap());
    Sender::create(&association, &KEY, chip.store()).unwrap().skip_to(u64::MAX - 2).unwrap();
    let mut sender = Sender::resume(&association, &KEY, chip.store()).unwrap();
    assert_eq!(sender.next_counter(), u64::MAX - 2);
    send(&mut sender).unwrap();
    let mut sender = Sender::resume(&association, &KEY, chip.store()).unwrap();
    assert_eq!(send(&mut sender), Err(Error::Exhausted));
}

#[test]
fn a_restart_brings_back_neither_an_old_key_nor_a_weaker_mode() {
    let (chip, association) = (Chip::default(), tc().build().unwrap());
    let session_key =
        |generation| SessionKey::new(&association, generation, &[generation as u8; 32]).unwrap();
    let mut receiver = Receiver::create(&association, &KEY, chip.store()).unwrap();
    receiver.enable();
    receiver.install(&session_key(2)).unwrap();

    let mut receiver = Receiver::resume(&association, &KEY, chip.store()).unwrap();
    let under_launch_key = send(&mut ends_with_key(&association, &KEY).0).unwrap();
    assert_eq!(receive(&mut receiver, &under_launch_key), Err(Error::Disabled));
    receiver.enable();
    assert_eq!(receive(&mut receiver, &under_launch_key), Err(Error::StaleKey));
    assert_eq!(receiver.install(&session_key(1)), Err(Error::StaleKey));
    receiver.install(&session_key(2)).unwrap();
    assert_eq!(
        receive(&mut receiver, &send(&mut ends_with_key(&association, &[2; 32]).0).unwrap()),
        Ok(1)
    );
}
