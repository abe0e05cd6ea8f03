//! Anti-replay, and the edges of the counter.

use aegret::sdls::{Association, Error};

use crate::*;

/// One for each way in which a frame tells its counter. All start from 1.
fn ways_to_count() -> [Builder<'static>; 5] {
    let unmasked = &[0; 22];
    [
        tm(),
        tm().sent_iv_size(1),
        tc(),
        tm().sequence_number_size(2),
        tm().sequence_number_size(2).mask(unmasked),
    ]
}

#[test]
fn both_edges_of_the_window_hold() {
    for builder in ways_to_count() {
        for window in [1, 5, 127] {
            let association = builder.clone().window(window).build().unwrap();
            for (counter, expected) in [
                (999, Err(Error::Replay)),
                (1000, Err(Error::Replay)),
                (1001, Ok(1001)),
                (1000 + window, Ok(1000 + window)),
                (1001 + window, Err(Error::OutsideWindow)),
            ] {
                let mut receiver = ends(&association).1;
                receiver.skip_to(1000).unwrap();
                assert_eq!(receive(&mut receiver, &frame_at(&association, 1000)), Ok(1000));
                assert_eq!(receive(&mut receiver, &frame_at(&association, counter)), expected);
            }
        }
    }
}

#[test]
fn the_counter_zero_is_accepted_only_once() {
    for association in [tm().first_iv(&iv(0)).build(), tc().first_sequence_number(0).build()] {
        let (mut sender, mut receiver) = ends(&association.unwrap());
        let frame = send(&mut sender).unwrap();
        assert_eq!(receive(&mut receiver, &frame), Ok(0));
        assert_eq!(receive(&mut receiver, &frame), Err(Error::Replay));
    }
}

#[test]
fn counters_cross_two_to_the_32() {
    let first = (1 << 32) - 2;
    let iv = iv(first);
    let by_iv = [1, 4, 5, 12].map(|size| tm().first_iv(&iv).sent_iv_size(size));
    for builder in
        by_iv.into_iter().chain([tc().sequence_number_size(5).first_sequence_number(first)])
    {
        let (mut sender, mut receiver) = ends(&builder.build().unwrap());
        let frames = [(); 4].map(|()| send(&mut sender).unwrap());
        for (counter, frame) in (first..).zip(&frames) {
            assert_eq!(receive(&mut receiver, frame), Ok(counter));
        }
        assert!(frames.iter().all(|frame| receive(&mut receiver, frame) == Err(Error::Replay)));
    }
}

#[test]
fn a_sender_stops_at_the_end_and_nothing_wraps() {
    let ends_at: [(Builder, u64); 6] = [
        (tm(), u64::MAX - 1),
        (tm().iv_size(16), 1 << 32),
        (tm().sequence_number_size(1), 255),
        (tm().sequence_number_size(2).first_sequence_number(0xfff0), 16),
        (tc(), u32::MAX.into()),
        (tc().sequence_number_size(8), u64::MAX - 1),
    ];
    for (builder, last) in ends_at {
        let association = builder.window(u64::MAX).build().unwrap();
        let (mut sender, mut receiver) = ends(&association);
        let first_frame = send(&mut sender).unwrap();
        assert_eq!(sender.skip_to(last + 1), Err(Error::CounterRange));
        sender.skip_to(last).unwrap();
        let last_frame = send(&mut sender).unwrap();
        assert_eq!(send(&mut sender), Err(Error::Exhausted));

        assert_eq!(receive(&mut receiver, &last_frame), Ok(last));
        assert_eq!(receive(&mut receiver, &last_frame), Err(Error::Replay));
        assert_eq!(receive(&mut receiver, &first_frame), Err(Error::Replay));
    }
}

#[test]
fn a_scheme_s_data_limit_ends_the_counter() {
    for (scheme, layout, frames) in [
        (scheme::ASCON_AEAD128, Layout::TM, 1 << (54 - 16)),
        (scheme::ASCON_AEAD128, Layout::TC, 1 << (54 - 10)),
        (scheme::SCHWAEMM256_128, Layout::TM, 1 << (68 - 16)),
        (scheme::SCHWAEMM256_256, Layout::TM, u64::MAX - 1),
    ] {
        let builder = Association::builder(SPI, layout, Algorithm::non_standard(scheme));
        assert_eq!(builder.build().unwrap().counters(), 1..1 + frames, "{scheme}");
    }
}

#[test]
fn an_old_frame_stays_dead_when_a_short_iv_comes_round() {
    let association = tm().sent_iv_size(1).build().unwrap();
    let (mut sender, mut receiver) = ends(&association);
    let old = frame_at(&association, 3);
    for counter in 1..600 {
        assert_eq!(receive(&mut receiver, &send(&mut sender).unwrap()), Ok(counter));
        assert!(counter < 3 || receive(&mut receiver, &old).is_err());
    }
}

#[test]
fn a_sequence_number_outside_the_mask_revives_no_frame() {
    let association = tm().sequence_number_size(2).mask(&[0; 22]).build().unwrap();
    let (mut sender, mut receiver) = ends(&association);
    let mut frame = send(&mut sender).unwrap();
    assert_eq!(receive(&mut receiver, &frame), Ok(1));
    frame[21] += 1;
    assert_eq!(receive(&mut receiver, &frame), Err(Error::Replay));
}

#[test]
fn a_peer_with_a_sequence_number_may_choose_its_ivs() {
    let builder = || tm().sequence_number_size(4);
    let mut receiver = ends(&builder().build().unwrap()).1;
    for number in 1..4 {
        let iv = pattern(number, 12);
        let peer = builder().first_iv(&iv).first_sequence_number(number).build().unwrap();
        let frame = send(&mut ends(&peer).0).unwrap();
        assert_eq!(receive(&mut receiver, &frame), Ok(number));
        assert_eq!(receive(&mut receiver, &frame), Err(Error::Replay));
    }
}

#[test]
fn a_wide_window_allows_blind_commanding() {
    let association = tc().window(u64::MAX).build().unwrap();
    let mut receiver = ends(&association).1;
    assert_eq!(receive(&mut receiver, &frame_at(&association, 4_000_000_000)), Ok(4_000_000_000));
    assert_eq!(receive(&mut receiver, &frame_at(&association, 7)), Err(Error::Replay));
}

#[test]
fn the_operator_resynchronises_forward_only() {
    let association = tm().window(5).build().unwrap();
    let mut receiver = ends(&association).1;
    let far = frame_at(&association, 1 << 40);
    assert_eq!(receive(&mut receiver, &far), Err(Error::OutsideWindow));

    let mut forged = far.clone();
    forged[12] ^= 1;
    assert_eq!(receiver.resync(&mut forged).unwrap_err(), Error::InvalidTag);
    assert_eq!(receiver.next_counter(), 1);

    assert_eq!(receiver.resync(&mut far.clone()).unwrap().data(), DATA);
    assert_eq!(receiver.resync(&mut far.clone()).unwrap_err(), Error::Replay);
    assert_eq!(receiver.skip_to(1 << 40), Err(Error::CounterRange));
    assert_eq!(receiver.next_counter(), (1 << 40) + 1);
}
