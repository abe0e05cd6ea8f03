//! Many messages in one call.
//!
//! Each step of one message waits for the step before, which leaves most of a processor idle.
//! Independent messages can share a register, one in each lane. A caller lists its messages in any
//! order; the scheduler sorts them by length and runs side by side those that gain from it.

mod message;
mod schedule;

pub use message::{Opening, Sealing};
pub(crate) use schedule::Batch;

use crate::{Buffer, MAX_TAG_SIZE};

/// One message as a scheme's lanes see it. The key and nonce have the scheme's sizes.
#[derive(Default)]
pub struct Lane<'key, 'a> {
    /// The key.
    pub key: &'key [u8],
    /// The nonce.
    pub nonce: &'a [u8],
    /// The associated data.
    pub ad: &'a [u8],
    /// The text. The scheme leaves this field as it is.
    pub text: Buffer<'a>,
    /// Receives the tag, at its start.
    pub tag: [u8; MAX_TAG_SIZE],
}

/// What running messages side by side costs, so that the scheduler does it only where it pays.
///
/// The unit is the time that one byte takes in a single call. Overestimate: a cost set too high
/// loses a little of the gain, and one set too low makes a batch slower than a loop.
#[derive(Clone, Copy, Debug)]
pub struct LaneCosts {
    /// How many messages run side by side: 2, 4, 8 or 16.
    pub lanes: usize,
    /// Setting up and closing a message in a single call.
    pub single_overhead: u64,
    /// Setting up and closing all lanes.
    pub group_overhead: u64,
    /// One byte in every lane, in sixteenths.
    pub even_byte: u64,
    /// One byte in some lanes after others have ended, in sixteenths.
    pub ragged_byte: u64,
}
