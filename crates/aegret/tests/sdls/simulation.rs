//! A million frames over a bad channel, between ends that lose power.

use crate::medium::{Chip, ChipLedger, STEPS_IN_A_WRITE};
use crate::*;

const FRAMES: u64 = 1_000_000;
const STEP: u64 = 64;
const KEY: [u8; 16] = [7; 16];
/// 2^32 falls in the middle of the run.
const FIRST: u64 = (1 << 32) - FRAMES / 2;

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }
}

/// An end's memory, and the mishaps that it has had.
#[derive(Default)]
struct Board {
    chip: Chip,
    pending_cut: Option<usize>,
    cuts_at_step: [u32; STEPS_IN_A_WRITE],
    rotted_copies: u32,
}

impl Board {
    /// Either plans a cut in the next write, or says to restart now, with a copy rotted.
    fn mishap(&mut self, dice: &mut Dice) -> bool {
        if dice.below(3) == 0 {
            self.rotted_copies += u32::from(self.chip.rot(dice.below(usize::MAX)));
            return true;
        }
        let step = *self.pending_cut.insert(dice.below(STEPS_IN_A_WRITE));
        self.chip.cut_power_after(step, dice.below(usize::MAX));
        false
    }

    fn lost_power(&mut self) {
        self.cuts_at_step[self.pending_cut.expect("a write fails only by plan")] += 1;
    }

    fn boot(&mut self) -> &Chip {
        self.pending_cut = None;
        self.chip.restore_power();
        &self.chip
    }
}

struct World {
    association: Association,
    sender: Sender<ChipLedger>,
    receiver: Receiver<ChipLedger>,
    boards: [Board; 2],
    last_sent: u64,
    last_accepted: u64,
    accepted: u64,
    /// A receiver that restarted may refuse a step's worth of frames, up to this counter.
    excused_below: u64,
}

impl World {
    fn new() -> World {
        let algorithm = Algorithm::non_standard(scheme::AEGIS_128L);
        let association = Association::builder(SPI, Layout::TM, algorithm)
            .first_iv(&iv(FIRST))
            .window(8 * STEP)
            .send_step(STEP)
            .receive_step(STEP)
            .build()
            .unwrap();
        let boards = <[Board; 2]>::default();
        World {
            sender: Sender::create(&association, &KEY, boards[0].chip.store()).unwrap(),
            receiver: Receiver::create(&association, &KEY, boards[1].chip.store()).unwrap(),
            association,
            boards,
            last_sent: 0,
            last_accepted: 0,
            accepted: 0,
            excused_below: 0,
        }
    }

    fn restart_sender(&mut self) {
        self.sender =
            Sender::resume(&self.association, &KEY, self.boards[0].boot().store()).unwrap();
    }

    fn restart_receiver(&mut self) {
        let store = self.boards[1].boot().store();
        self.receiver = Receiver::resume(&self.association, &KEY, store).unwrap();
        self.excused_below = self.last_sent + STEP;
    }

    /// The IVs on the wire only rise, so none is used twice.
    fn send(&mut self) -> Vec<u8> {
        let frame = self.sender.seal(TM_HEADER, DATA, &[]).unwrap_or_else(|error| {
            assert!(matches!(error, Error::Store(_)), "{error}");
            self.boards[0].lost_power();
            self.restart_sender();
            self.sender.seal(TM_HEADER, DATA, &[]).unwrap()
        });
        assert!(counter_on_the_wire(&frame) > self.last_sent);
        self.last_sent = counter_on_the_wire(&frame);
        frame
    }

    /// Likewise the frames accepted. An intact frame that is new must get through.
    fn deliver(&mut self, frame: &[u8]) {
        let counter = counter_on_the_wire(frame);
        match receive(&mut self.receiver, frame) {
            Ok(_) => {
                assert!(counter > self.last_accepted);
                (self.last_accepted, self.accepted) = (counter, self.accepted + 1);
            }
            Err(Error::Store(_)) => {
                self.boards[1].lost_power();
                self.restart_receiver();
            }
            Err(error) => {
                assert_eq!(error, Error::Replay);
                assert!(counter <= self.last_accepted || counter < self.excused_below);
            }
        }
    }
}

fn counter_on_the_wire(frame: &[u8]) -> u64 {
    u64::from_be_bytes(frame[12..20].try_into().unwrap())
}

#[test]
fn no_iv_is_used_twice_no_frame_is_accepted_twice_and_traffic_resumes() {
    let (mut world, mut dice) = (World::new(), Dice(6));
    let mut recorded = vec![world.send(); 16];
    for _ in 1..FRAMES {
        let mut frame = world.send();
        match dice.below(100) {
            0..5 => {}
            5..8 => {
                world.deliver(&frame);
                world.deliver(&frame);
            }
            8..11 => {
                let late = std::mem::replace(&mut recorded[dice.below(16)], frame);
                world.deliver(&late);
            }
            11..14 => {
                let at = TM_HEADER.len() + dice.below(frame.len() - TM_HEADER.len());
                frame[at] ^= 1 << dice.below(8);
                assert!(!matches!(
                    receive(&mut world.receiver, &frame),
                    Ok(_) | Err(Error::Store(_))
                ));
            }
            _ => world.deliver(&frame),
        }
        match dice.below(1000) {
            0 if world.boards[0].mishap(&mut dice) => world.restart_sender(),
            1 if world.boards[1].mishap(&mut dice) => {
                world.restart_receiver();
                recorded.iter().for_each(|old| world.deliver(old));
            }
            _ => {}
        }
    }
    assert!(world.accepted > FRAMES * 8 / 10 && world.last_accepted > 1 << 32);
    for board in &world.boards {
        assert!(board.cuts_at_step.iter().all(|&cuts| cuts > 100) && board.rotted_copies > 100);
    }
}
