//! When bounds are written, and what a restart makes of them.

use aegret::link::{Error, Link, Role};
use aegret::store::{self, Fault, SmallStore};

use crate::disk::Disk;
use crate::support::*;

const BROKEN: Error = Error::Store(store::Error::Io(Fault::new()));

#[test]
fn a_sender_stores_a_step_ahead_and_resumes_there() {
    let config = config(Role::A);
    let disk = disk_with(&config, &[]);
    let before = disk.state().writes;
    let mut a = keyed(resume(&disk, &config));
    assert_eq!(disk.state().writes, before, "nothing is written at start-up");
    for (packets, writes, bound) in [(1, 2, 1024), (1023, 2, 1024), (1, 4, 2048)] {
        (0..packets).for_each(|_| assert!(a.seal(b"", b"").is_ok()));
        assert_eq!(disk.state().writes - before, writes);
        assert_eq!(stored(&disk, &config, SENDING).counter, bound);
    }
    drop(a);

    let mut a = keyed(resume(&disk, &config));
    assert_eq!(low_counter(&a.seal(b"", b"").unwrap()), 2048);
    a.close().unwrap();
    assert_eq!(low_counter(&keyed(resume(&disk, &config)).seal(b"", b"").unwrap()), 2049);
}

#[test]
fn a_receiver_refuses_all_below_its_bound() {
    for (step, closes, bound) in [(1, false, 11), (100, false, 110), (100, true, 11)] {
        let config = config(Role::B).with_receive_step(step).unwrap();
        let disk = disk_with(&config, &[]);
        let mut b = keyed(resume(&disk, &config));
        b.open(&packet_at(10), b"").unwrap();
        let writes = disk.state().writes;
        b.open(&packet_at(8), b"").unwrap();
        assert_eq!(disk.state().writes, writes, "a late packet is below the bound");
        if closes {
            b.close().unwrap();
        }

        let mut b = keyed(resume(&disk, &config));
        assert!(b.open(&packet_at(bound + 1), b"").is_ok());
        assert!(b.open(&packet_at(bound), b"").is_ok());
        for counter in [8, 9, 10, bound - 1] {
            assert_eq!(b.open(&packet_at(counter), b""), Err(Error::TooOld));
        }
    }
}

#[test]
fn closing_without_traffic_keeps_the_bounds() {
    let config = config(Role::A);
    let bounds = [SENDING, RECEIVING, 6].map(|number| (number, store::Bound::at(70)));
    let disk = disk_with(&config, &bounds);
    keyed(resume(&disk, &config)).close().unwrap();
    resume(&disk, &config).close().unwrap();
    assert!(bounds.iter().all(|&(number, bound)| stored(&disk, &config, number) == bound));
}

#[test]
fn a_failed_write_sends_and_delivers_nothing_and_can_be_tried_again() {
    for step in 0..4 {
        let disk = disk_with(&config(Role::A), &[]);
        let mut a = keyed(resume(&disk, &config(Role::A)));
        disk.cut_after(step);
        let mut buffer = [7; 30];
        assert_eq!(a.seal_in_place(&mut buffer, b""), Err(BROKEN));
        assert_eq!((buffer, a.seal(b"", b"")), ([7; 30], Err(BROKEN)));
        disk.power_on();
        assert_eq!(a.seal(b"payload", b"").unwrap(), packet_at(0));
        assert_eq!(stored(&disk, &config(Role::A), SENDING).counter, 1024);

        let disk = disk_with(&config(Role::B), &[]);
        let mut b = keyed(resume(&disk, &config(Role::B)));
        disk.cut_after(step);
        let mut out = [7; 7];
        assert_eq!(b.open_into(&packet_at(500), b"", &mut out), Err(BROKEN));
        assert_eq!((out, b.drops().store), ([0; 7], 1));
        disk.power_on();
        assert!(b.open(&packet_at(0), b"").is_ok(), "the window has not moved");
        assert!(b.open(&packet_at(500), b"").is_ok());
        assert_eq!(stored(&disk, &config(Role::B), RECEIVING).counter, 501);
    }
}

/// Every step of three sessions in a row, each of which sends, receives and closes.
#[test]
fn a_small_store_survives_every_sequence_of_three_cuts() {
    let config = config(Role::B).with_send_step(2).unwrap().with_receive_step(2).unwrap();
    let packets = Vec::from_iter((0..20).map(packet_at));
    for plan in 0..13_usize.pow(3) {
        let disk = Disk::default();
        disk.state().dice = Dice(plan as u64);
        let store = || SmallStore::<_, 4>::new(disk.clone());
        Link::create(store(), &config).unwrap();
        let (mut sent, mut delivered) = (Vec::new(), Vec::new());
        for cut in [plan % 13, plan / 13 % 13, plan / 169, usize::MAX] {
            disk.power_on();
            let mut b = keyed(Link::resume(store(), &config).unwrap());
            disk.cut_after(cut);
            let counts = (sent.len(), delivered.len());
            sent.extend(b.seal(b"", b"").map(|packet| low_counter(&packet)));
            delivered.extend(packets.iter().position(|packet| b.open(packet, b"").is_ok()));
            if b.close().is_ok() {
                assert_eq!((sent.len(), delivered.len()), (counts.0 + 1, counts.1 + 1));
            } else {
                assert!(cut < 12);
            }
        }
        assert!(sent.is_sorted_by(|a, b| a < b) && delivered.is_sorted_by(|a, b| a < b), "{plan}");
    }
}
