//! Deciding which messages share a register. It looks at lengths alone, which are public.

use core::mem;

use super::message::Parts;
use super::{Lane, LaneCosts, Opening, Sealing};
use crate::{Backend, Direction, Error, MAX_KEY_SIZE, MAX_NONCE_SIZE, Scheme, verify};

/// How many messages are sorted together. Their order is kept on the stack.
const WINDOW: usize = 128;

/// A cipher, as far as a batch needs it.
pub struct Batch<'k> {
    pub scheme: &'static Scheme,
    pub backend: Backend,
    pub key: &'k [u8],
    pub tag_size: usize,
}

/// What differs between sealing and opening.
trait Message<'a> {
    const DIRECTION: Direction;

    fn parts(&mut self) -> &mut Parts<'a>;

    /// Whether the message has parts of the right sizes.
    fn is_runnable(&self) -> bool;

    fn run_alone(&mut self, batch: &Batch<'_>);

    /// Takes the tag that a lane has computed.
    fn conclude(&mut self, computed: &mut [u8]);
}

impl<'a> Message<'a> for Sealing<'a> {
    const DIRECTION: Direction = Direction::Seal;

    fn parts(&mut self) -> &mut Parts<'a> {
        &mut self.parts
    }

    fn is_runnable(&self) -> bool {
        true
    }

    fn run_alone(&mut self, batch: &Batch<'_>) {
        let Parts { key, nonce, ad, text } = &mut self.parts;
        let key = key.unwrap_or(batch.key);
        (batch.scheme.seal)(batch.backend, key, nonce, ad, text.reborrow(), self.tag)
            .expect("the sizes were checked");
    }

    fn conclude(&mut self, computed: &mut [u8]) {
        self.tag.copy_from_slice(computed);
    }
}

impl<'a> Message<'a> for Opening<'a> {
    const DIRECTION: Direction = Direction::Open;

    fn parts(&mut self) -> &mut Parts<'a> {
        &mut self.parts
    }

    fn is_runnable(&self) -> bool {
        self.verdict.is_ok()
    }

    fn run_alone(&mut self, batch: &Batch<'_>) {
        let Parts { key, nonce, ad, text } = &mut self.parts;
        let key = key.unwrap_or(batch.key);
        self.verdict =
            (batch.scheme.open)(batch.backend, key, nonce, ad, text.reborrow(), self.tag);
    }

    fn conclude(&mut self, computed: &mut [u8]) {
        self.verdict = verify::message(computed, self.tag, &mut self.parts.text);
    }
}

impl Batch<'_> {
    pub fn seal(&self, messages: &mut [Sealing<'_>]) -> Result<(), Error> {
        messages.iter().try_for_each(|message| self.check(&message.parts, message.tag))?;
        self.run(messages);
        Ok(())
    }

    pub fn open(&self, messages: &mut [Opening<'_>]) -> usize {
        for message in &mut *messages {
            message.verdict = match self.check(&message.parts, message.tag) {
                // A packet cut short of its tag is one more forgery.
                Err(Error::TagSize) => Err(Error::InvalidTag),
                checked => checked,
            };
            if message.verdict.is_err() {
                message.parts.text.output().fill(0);
            }
        }
        self.run(messages);
        messages.iter().filter(|message| message.verdict.is_err()).count()
    }

    #[inline]
    fn check(&self, parts: &Parts<'_>, tag: &[u8]) -> Result<(), Error> {
        if parts.key.is_some_and(|key| key.len() != self.key.len()) {
            Err(Error::KeySize)
        } else if parts.nonce.len() != self.scheme.nonce_size() {
            Err(Error::NonceSize)
        } else if tag.len() != self.tag_size {
            Err(Error::TagSize)
        } else if parts.text.len() as u64 > self.scheme.max_message_size() {
            Err(Error::TooLong)
        } else {
            Ok(())
        }
    }

    fn run<'a, M: Message<'a>>(&self, messages: &mut [M]) {
        let costs = if messages.len() > 1 { (self.scheme.lane_costs)(self.backend) } else { None };
        match costs {
            Some(costs @ LaneCosts { lanes: 2, .. }) => self.run_in_lanes::<M, 2>(messages, costs),
            Some(costs @ LaneCosts { lanes: 4, .. }) => self.run_in_lanes::<M, 4>(messages, costs),
            Some(costs @ LaneCosts { lanes: 8, .. }) => self.run_in_lanes::<M, 8>(messages, costs),
            Some(costs @ LaneCosts { lanes: 16, .. }) => {
                self.run_in_lanes::<M, 16>(messages, costs)
            }
            _ => {
                for message in messages.iter_mut().filter(|message| message.is_runnable()) {
                    message.run_alone(self);
                }
            }
        }
    }

    /// Works down from the longest message: it and the next ones share the lanes if that pays, and
    /// otherwise it runs alone.
    fn run_in_lanes<'a, M: Message<'a>, const LANES: usize>(
        &self,
        messages: &mut [M],
        costs: LaneCosts,
    ) {
        let mut places = [Place(0); WINDOW];
        for window in messages.chunks_mut(WINDOW) {
            let mut count = 0;
            for (index, message) in window.iter_mut().enumerate() {
                places[count] = Place::new(index, message.parts());
                count += usize::from(message.is_runnable());
            }
            places[..count].sort_unstable();

            let mut waiting = &places[..count];
            while let [shorter @ .., longest] = waiting {
                let (rest, group) = waiting.split_at(waiting.len().saturating_sub(LANES));
                if pays::<M, LANES>(costs, window, group) {
                    self.run_group::<M, LANES>(window, group);
                    waiting = rest;
                } else {
                    window[longest.index()].run_alone(self);
                    waiting = shorter;
                }
            }
        }
    }

    #[inline]
    fn run_group<'a, M: Message<'a>, const LANES: usize>(&self, window: &mut [M], group: &[Place]) {
        let mut lanes: [Lane<'_, '_>; LANES] = core::array::from_fn(|i| match group.get(i) {
            Some(place) => {
                let Parts { key, nonce, ad, text } = window[place.index()].parts();
                let text = mem::take(text);
                Lane { key: key.unwrap_or(self.key), nonce, ad, text, ..Lane::default() }
            }
            // An idle lane computes a tag too, so it must not have a real key.
            None => Lane {
                key: &[0; MAX_KEY_SIZE][..self.key.len()],
                nonce: &[0; MAX_NONCE_SIZE][..self.scheme.nonce_size()],
                ..Lane::default()
            },
        });
        (self.scheme.crypt_lanes)(self.backend, M::DIRECTION, &mut lanes, self.tag_size);
        for (place, lane) in group.iter().zip(&mut lanes) {
            let message = &mut window[place.index()];
            message.parts().text = mem::take(&mut lane.text);
            message.conclude(&mut lane.tag[..self.tag_size]);
        }
    }
}

/// A message's index in its window, below its lengths, so that places sort by length.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place(u32);

impl Place {
    #[inline]
    fn new(index: usize, parts: &Parts<'_>) -> Place {
        // Lengths past these all sort alike. That costs at most a missed chance to share lanes.
        let text = (parts.text.len() / 16).min(0xf_ffff) as u32;
        let ad = parts.ad.len().div_ceil(32).min(0x1f) as u32;
        Place((text << 5 | ad) * WINDOW as u32 + index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize % WINDOW
    }
}

/// Whether the group takes less time side by side than one message after another.
#[inline]
fn pays<'a, M: Message<'a>, const LANES: usize>(
    costs: LaneCosts,
    window: &mut [M],
    group: &[Place],
) -> bool {
    // With an idle lane, no byte is in every lane.
    let mut shortest = [if group.len() < LANES { 0 } else { u64::MAX }; 2];
    let (mut longest, mut alone) = ([0; 2], 0);
    for place in group {
        let parts = window[place.index()].parts();
        alone += costs.single_overhead;
        for (phase, size) in
            [parts.ad.len() as u64, parts.text.len() as u64].into_iter().enumerate()
        {
            shortest[phase] = size.min(shortest[phase]);
            longest[phase] = size.max(longest[phase]);
            alone += size;
        }
    }
    let even = shortest[0] + shortest[1];
    let ragged = longest[0] + longest[1] - even;
    costs.group_overhead + (even * costs.even_byte + ragged * costs.ragged_byte) / 16 < alone
}
