//! Independent messages side by side, one in each lane of a register.
//!
//! In each phase the lanes first take the blocks before their last. A lane that runs out of them
//! computes nonsense from then on, and afterwards gets its state back. Then all take their last
//! block together. Which lanes are busy depends on lengths alone, and those are public.

use core::marker::PhantomData;

use aegret_simd::{Register, Row, Vector, Word, WordKernel, Words};

use super::{Block, Duplex, Phase, before_last, crypt, crypt_bytes, has_last, padded, tag};
use crate::batch::{Lane, LaneCosts};
use crate::{Backend, Direction, wipe};

/// The most words in a register.
const MOST_LANES: usize = 16;

/// What a scheme's lanes cost.
pub struct Costs {
    /// The time to set up and close a message, as a number of its bytes.
    pub overhead: u64,
    /// The time of a step in all lanes, in sixteenths of the time of a step on plain words.
    pub step: u64,
}

#[inline(always)]
pub fn costs<D: Duplex>(backend: Backend, Costs { overhead, step }: Costs) -> Option<LaneCosts> {
    let lanes = backend.cpu().word_lanes::<D::Word>();
    (lanes > 1).then_some(LaneCosts {
        lanes,
        single_overhead: overhead,
        group_overhead: overhead * step / 16 + 8 * lanes as u64,
        even_byte: step,
        ragged_byte: step,
    })
}

pub struct Group<'group, 'key, 'a, D> {
    direction: Direction,
    lanes: &'group mut [Lane<'key, 'a>],
    duplex: PhantomData<D>,
}

impl<'group, 'key, 'a, D> Group<'group, 'key, 'a, D> {
    pub fn new(direction: Direction, lanes: &'group mut [Lane<'key, 'a>]) -> Self {
        Group { direction, lanes, duplex: PhantomData }
    }
}

impl<D: Duplex> WordKernel for Group<'_, '_, '_, D> {
    type Word = D::Word;

    #[inline(always)]
    fn run<R: Register>(self, register: R) {
        let count = Vector::<R, D::Word>::LANES;
        let mut rows = [Row::default(); MOST_LANES];
        let mut run = Run::<D, R> {
            direction: self.direction,
            lanes: &mut self.lanes[..count],
            rows: &mut rows[..count],
            any: Vector::new(register),
        };
        run.all();
        wipe(run.rows.as_flattened_mut());
    }
}

type V<D, R> = Vector<R, <D as Duplex>::Word>;
type State<D, R> = <D as Duplex>::State<V<D, R>>;

struct Run<'run, 'key, 'a, D: Duplex, R> {
    direction: Direction,
    lanes: &'run mut [Lane<'key, 'a>],
    /// Each lane's bytes on their way into or out of vectors.
    rows: &'run mut [Row],
    /// A vector to make others with.
    any: V<D, R>,
}

impl<D: Duplex, R: Register> Run<'_, '_, '_, D, R> {
    #[inline(always)]
    fn all(&mut self) {
        for (row, lane) in self.rows.iter_mut().zip(&*self.lanes) {
            row[..D::KEY_SIZE].copy_from_slice(&lane.key[..D::KEY_SIZE]);
        }
        let key = self.any.gather(self.rows, D::KEY_SIZE);
        for (row, lane) in self.rows.iter_mut().zip(&*self.lanes) {
            row[..D::RATE].copy_from_slice(&lane.nonce[..D::RATE]);
        }
        let mut state = D::start(&key, &self.any.gather(self.rows, D::RATE));

        for phase in [Phase::Ad, Phase::Text] {
            self.inner_blocks(&mut state, phase);
            self.last_block(&mut state, phase, &key);
            if phase == Phase::Ad {
                D::separate(&mut state);
            }
        }

        Vector::scatter(&tag::<D, _>(&state, &key), self.rows, D::KEY_SIZE);
        for (row, lane) in self.rows.iter().zip(&mut *self.lanes) {
            lane.tag[..D::KEY_SIZE].copy_from_slice(&row[..D::KEY_SIZE]);
        }
    }

    /// Takes every block but each lane's last, in stretches that end where some lane's do.
    #[inline(always)]
    fn inner_blocks(&mut self, state: &mut State<D, R>, phase: Phase) {
        let mut at = 0;
        loop {
            let (mut busy, mut until) = (0, usize::MAX);
            for (i, lane) in self.lanes.iter().enumerate() {
                let end = before_last::<D>(input(lane, phase).len());
                if end > at {
                    (busy, until) = (busy | 1 << i, until.min(end));
                }
            }
            if busy == 0 {
                return;
            }
            let (before, mask) = (*state, self.mask(busy));
            while at < until {
                let block = self.exchange(state, phase, busy, at);
                D::absorb(state, &block);
                at += D::RATE;
            }
            undo_outside::<D, R>(mask, state, &before);
        }
    }

    /// Reads the busy lanes' block at `at`, writes it back if it is text, and returns what to absorb.
    #[inline(always)]
    fn exchange(
        &mut self,
        state: &State<D, R>,
        phase: Phase,
        busy: u32,
        at: usize,
    ) -> Block<V<D, R>> {
        for (i, (row, lane)) in self.rows.iter_mut().zip(&*self.lanes).enumerate() {
            if busy >> i & 1 == 1 {
                row[..D::RATE].copy_from_slice(&input(lane, phase)[at..at + D::RATE]);
            }
        }
        let input = self.any.gather(self.rows, D::RATE);
        if phase == Phase::Ad {
            return input;
        }
        let output = crypt::<D, _>(state, &input);
        Vector::scatter(&output, self.rows, D::RATE);
        for (i, (row, lane)) in self.rows.iter().zip(&mut *self.lanes).enumerate() {
            if busy >> i & 1 == 1 {
                lane.text.output()[at..at + D::RATE].copy_from_slice(&row[..D::RATE]);
            }
        }
        if self.direction == Direction::Seal { input } else { output }
    }

    #[inline(always)]
    fn last_block(&mut self, state: &mut State<D, R>, phase: Phase, key: &Block<V<D, R>>) {
        if !self.lanes.iter().any(|lane| has_last::<D>(phase, input(lane, phase).len())) {
            return;
        }
        let keystream = crypt::<D, _>(state, &[self.any.splat(Default::default()); 8]);
        Vector::scatter(&keystream, self.rows, D::RATE);
        let (busy, full) = last_rows::<D>(self.lanes, self.rows, phase, self.direction);
        let block = self.any.gather(self.rows, D::RATE);
        let (before, busy, full) = (*state, self.mask(busy), self.mask(full));
        D::absorb_last(state, phase, &block, full, key);
        undo_outside::<D, R>(busy, state, &before);
    }

    /// All ones in the lanes whose bit is set. It overwrites the rows.
    #[inline(always)]
    fn mask(&mut self, lanes: u32) -> V<D, R> {
        for (i, row) in self.rows.iter_mut().enumerate() {
            row[..16].fill(if lanes >> i & 1 == 1 { 0xff } else { 0 });
        }
        self.any.gather(self.rows, D::Word::BYTES)[0]
    }
}

#[inline(always)]
fn input<'lane>(lane: &'lane Lane<'_, '_>, phase: Phase) -> &'lane [u8] {
    if phase == Phase::Ad { lane.ad } else { lane.text.input() }
}

/// Turns each row from the keystream of its lane's last block into that block, padded. Returns a bit
/// for each lane that has such a block, and one for each where it is full.
#[inline(never)]
fn last_rows<D: Duplex>(
    lanes: &mut [Lane<'_, '_>],
    rows: &mut [Row],
    phase: Phase,
    direction: Direction,
) -> (u32, u32) {
    let (mut busy, mut full) = (0, 0);
    for (i, (row, lane)) in rows.iter_mut().zip(lanes).enumerate() {
        let size = input(lane, phase).len();
        let start = before_last::<D>(size);
        busy |= u32::from(has_last::<D>(phase, size)) << i;
        full |= u32::from(size - start == D::RATE) << i;
        *row = padded::<D>(match phase {
            Phase::Ad => &lane.ad[start..],
            Phase::Text => {
                let mut last = lane.text.reborrow();
                last.take_front(start);
                crypt_bytes(row, direction, last);
                &row[..size - start]
            }
        });
    }
    (busy, full)
}

/// Gives the lanes outside `mask` the state that they had `before`.
#[inline(always)]
fn undo_outside<D: Duplex, R: Register>(
    mask: V<D, R>,
    state: &mut State<D, R>,
    before: &State<D, R>,
) {
    for (word, old) in state.as_mut().iter_mut().zip(before.as_ref()) {
        *word = *old ^ ((*word ^ *old) & mask);
    }
}
