//! The window, the counter's upper half and its end, and the data limit.

use std::collections::HashSet;

use aegret::link::{Config, Error, Fixed, Link, Role};
use aegret::scheme;
use aegret::store::Bound;

use crate::support::*;

const HALF: u64 = 1 << 31;
const WRAP: u64 = 1 << 32;

#[test]
fn both_edges_of_every_window_hold() {
    for size in [1, 2, 63, 64, 65, 128, 1000, 8192] {
        for highest in [10_048, 10_049, 10_111] {
            let mut b = ephemeral(&config(Role::B).with_window(size as usize).unwrap());
            let mut offer = |counter| b.open(&packet_at(counter), b"").map(|_| ());
            assert_eq!(offer(highest), Ok(()));
            assert_eq!(offer(highest - size), Err(Error::TooOld));
            assert_eq!(offer(highest - size + 1).is_ok(), size > 1);
            assert_eq!(offer(highest - size + 1), Err(Error::Replay));
            assert_eq!(offer(highest), Err(Error::Replay));
            assert_eq!(offer(highest + 1), Ok(()));
            assert_eq!(offer(highest - size + 1), Err(Error::TooOld));
        }
    }
}

#[test]
fn the_window_agrees_with_a_set() {
    let mut a = pair().0;
    let packets = Vec::from_iter((0..30_000).map(|_| a.seal(b"", b"").unwrap()));
    for size in [1, 7, 64, 65, 192, 200] {
        let config = config(Role::B).with_window(size).unwrap();
        let mut growing = ephemeral(&config);
        let mut fixed = Link::ephemeral(&config.with_memory::<Fixed<1, 5>>()).unwrap();
        fixed.install_key(0, &key(0)).unwrap();
        let (mut seen, mut highest, mut dice) = (HashSet::new(), 0_usize, Dice(size as u64));
        while highest < 29_000 {
            let counter = match dice.below(60) {
                0 => highest + dice.below(500),
                1..10 => highest + dice.below(8),
                _ => highest.saturating_sub(dice.below(size + 10)),
            };
            let expected = if counter + size <= highest {
                Err(Error::TooOld)
            } else if seen.insert(counter) {
                Ok(Vec::new())
            } else {
                Err(Error::Replay)
            };
            assert_eq!(growing.open(&packets[counter], b""), expected);
            assert_eq!(fixed.open(&packets[counter], b""), expected);
            highest = highest.max(counter);
        }
    }
}

#[test]
fn counters_cross_two_to_the_32_in_any_order() {
    let [mut a, mut b] = [Role::A, Role::B].map(|role| starting_at(&config(role), WRAP - 3));
    let packets = Vec::from_iter((0..6).map(|_| a.seal(b"payload", b"").unwrap()));
    assert_eq!(packets, Vec::from_iter((WRAP - 3..WRAP + 3).map(packet_at)));
    for index in [4, 0, 3, 2, 5, 1] {
        assert!(b.open(&packets[index], b"").is_ok());
        assert_eq!(b.open(&packets[index], b""), Err(Error::Replay));
    }
}

#[test]
fn the_upper_half_is_the_one_within_two_to_the_31() {
    let offer = |start, counter| {
        starting_at(&config(Role::B), start).open(&packet_at(counter), b"").map(|_| ())
    };
    let start = 5 * WRAP + 77;
    assert_eq!(offer(start, start + HALF - 1), Ok(()));
    assert_eq!(offer(start, start + HALF), Err(Error::InvalidTag));
    assert_eq!(offer(start, start - HALF), Err(Error::TooOld));
    assert_eq!(offer(start, start - HALF - 1), Err(Error::InvalidTag));
    // What would be negative lies 2^32 higher.
    assert_eq!(offer(0, WRAP - 1), Ok(()));
    assert_eq!(offer(5, HALF + 5), Ok(()));
    assert_eq!(offer(0, WRAP), Err(Error::InvalidTag));

    // From the highest accepted, and not from the bound above it.
    let mut b = starting_at(&config(Role::B), start);
    b.open(&packet_at(start), b"").unwrap();
    assert_eq!(b.open(&packet_at(start + HALF), b""), Err(Error::InvalidTag));
}

#[test]
fn a_resync_bridges_a_long_gap_and_admits_no_replay() {
    let (mut b, out) = (pair().1, &mut [0; 7]);
    b.open(&packet_at(3), b"").unwrap();
    let far = packet_at(7 * WRAP + 1);
    assert_eq!(b.open(&far, b""), Err(Error::InvalidTag));
    assert_eq!(b.resync(&far, b"", out, 6), Err(Error::InvalidTag));
    assert_eq!(b.resync(&far, b"", out, 7).unwrap(), b"payload");
    assert_eq!(b.resync(&far, b"", out, 7), Err(Error::Replay));
    assert_eq!(*out, [0; 7]);
    assert_eq!(b.resync(&packet_at(3), b"", out, 100), Err(Error::InvalidTag));
    assert!(b.open(&packet_at(7 * WRAP + 2), b"").is_ok());
}

#[test]
fn the_last_counter_is_never_used() {
    let config_a = config(Role::A);
    let disk = disk_with(&config_a, &[(SENDING, Bound::at(u64::MAX - 2))]);
    let (mut a, mut b) = (keyed(resume(&disk, &config_a)), starting_at(&config(Role::B), !2));
    for counter in [u64::MAX - 2, u64::MAX - 1] {
        assert_eq!(a.seal(b"payload", b"").unwrap(), packet_at(counter));
        assert!(b.open(&packet_at(counter), b"").is_ok());
    }
    assert_eq!(a.seal(b"", b""), Err(Error::Exhausted));
    assert_eq!(keyed(resume(&disk.snapshot(), &config_a)).seal(b"", b""), Err(Error::Exhausted));
    for counter in [u64::MAX, 0, 5] {
        assert_eq!(b.resync(&packet_at(counter), b"", &mut [0; 7], 9), Err(Error::InvalidTag));
    }
    let mut near = starting_at(&config(Role::B), u64::MAX - WRAP);
    assert_eq!(near.resync(&packet_at(u64::MAX), b"", &mut [0; 7], 9), Err(Error::InvalidTag));
    let mut ended = starting_at(&config(Role::B), u64::MAX);
    assert_eq!(ended.open(&packet_at(u64::MAX - 1), b""), Err(Error::TooOld));
    assert!(ended.close().is_ok());

    a.install_key(1, &key(1)).unwrap();
    a.send_with(1).unwrap();
    assert_eq!(a.seal(b"", b"").unwrap()[..5], [1, 0, 0, 0, 0]);
}

#[test]
fn a_sender_stops_at_the_data_limit_however_it_restarts() {
    // 2^54 bytes for Ascon and 2^68 for Schwaemm, in units of 16.
    for (name, limit) in [("ascon-aead128", 1 << 50), ("schwaemm128-128", u64::MAX - 1)] {
        let config = Config::new(scheme::by_name(name).unwrap(), LINK_ID, Role::A).unwrap();
        let disk = disk_with(&config, &[(SENDING, Bound { counter: 9, usage: limit - 20 })]);
        // A nonce, a header, the associated data and the payload: 10 units.
        let send = |link: &mut Link<_>| link.seal(&[0; 130], &[0; 9]).map(|_| ());

        let mut a = keyed(resume(&disk, &config));
        assert_eq!(send(&mut a), Ok(()));
        let crashed = disk.snapshot();
        assert_eq!(send(&mut keyed(resume(&crashed, &config))), Err(Error::Exhausted));
        a.close().unwrap();
        assert_eq!(stored(&disk, &config, SENDING), Bound { counter: 10, usage: limit - 10 });

        let mut a = keyed(resume(&disk, &config));
        assert_eq!(a.seal(&[0; 131], &[0; 9]), Err(Error::Exhausted));
        assert_eq!(send(&mut a), Ok(()));
        assert_eq!(a.seal(b"", b""), Err(Error::Exhausted));
    }
}

#[test]
fn stored_usage_stays_ahead_of_long_packets() {
    let config = config(Role::A).with_send_step(4).unwrap();
    let disk = disk_with(&config, &[]);
    let mut a = keyed(resume(&disk, &config));
    for sent in 1..10 {
        a.seal(&vec![0; 200_000], b"").unwrap();
        assert!(stored(&disk, &config, SENDING).usage * 16 >= sent * 200_021);
    }
}
