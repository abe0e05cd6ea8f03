//! Deciding which messages share a register. It looks at lengths alone, which are public.

use core::mem;

use super::message::Parts;
use super::{Lane, LaneCosts, Opening, Sealing};
use crate::{Backend, Direction, Error, MAX_KEY_SIZE, MAX_NONCE_SIZE, Scheme, verify};

/// How many messages are sorted together. Their order is kept on the stack.
const WINDOW: usize = 64;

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
        (batch.scheme.seal)(batch.backend, key, nonce, ad, text, self.tag)
            .expect("the sizes were checked");
    }

    #[inline(always)]
    fn conclude(&mut self, computed: &mut [u8]) {
        // The usual size is told apart to spare it a call to `memcpy`.
        match (self.tag.as_mut_array::<16>(), computed.as_array()) {
            (Some(tag), Some(computed)) => *tag = *computed,
            _ => self.tag.copy_from_slice(computed),
        }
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
        self.verdict = (batch.scheme.open)(batch.backend, key, nonce, ad, text, self.tag);
    }

    #[inline(always)]
    fn conclude(&mut self, computed: &mut [u8]) {
        self.verdict = verify::message(computed, self.tag, &mut self.parts.text);
    }
}

impl<'key> Batch<'key> {
    pub fn seal(&self, messages: &mut [Sealing<'_>]) -> Result<(), Error> {
        for message in &*messages {
            self.check(&message.parts, message.tag)?;
        }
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

    #[inline(always)]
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
    #[inline(never)]
    fn run_in_lanes<'a, M: Message<'a>, const LANES: usize>(
        &self,
        messages: &mut [M],
        costs: LaneCosts,
    ) {
        let mut places = [Place(0); WINDOW];
        let mut lanes = [(); LANES].map(|()| Lane::default());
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
                if pays::<LANES>(costs, group) {
                    self.run_group(window, group, &mut lanes);
                    waiting = rest;
                } else {
                    window[longest.index()].run_alone(self);
                    waiting = shorter;
                }
            }
        }
    }

    #[inline(always)]
    fn run_group<'a: 'lane, 'lane, M: Message<'a>>(
        &self,
        window: &mut [M],
        group: &[Place],
        lanes: &mut [Lane<'lane, 'a>],
    ) where
        'key: 'lane,
    {
        for (i, lane) in lanes.iter_mut().enumerate() {
            if let Some(place) = group.get(i) {
                let Parts { key, nonce, ad, text } = window[place.index()].parts();
                (lane.key, lane.nonce, lane.ad) = (key.unwrap_or(self.key), nonce, ad);
                lane.text = mem::take(text);
            } else {
                // An idle lane computes a tag too, so it must not have a real key.
                lane.key = &[0; MAX_KEY_SIZE][..self.key.len()];
                lane.nonce = &[0; MAX_NONCE_SIZE][..self.scheme.nonce_size()];
                lane.ad = &[];
            }
        }
        (self.scheme.crypt_lanes)(self.backend, M::DIRECTION, lanes, self.tag_size);
        for (i, lane) in lanes.iter_mut().enumerate() {
            if let Some(place) = group.get(i) {
                let message = &mut window[place.index()];
                message.parts().text = mem::take(&mut lane.text);
                message.conclude(&mut lane.tag[..self.tag_size]);
            }
        }
    }
}

/// A message's size of text, size of associated data and index in its window, packed so that places
/// sort by size. Sizes past 4 GiB and 64 MiB are cut to those, which at worst misjudges a group.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place(u64);

impl Place {
    const MOST_AD: u64 = u32::MAX as u64 / WINDOW as u64;

    #[inline(always)]
    fn new(index: usize, parts: &Parts<'_>) -> Place {
        let text = (parts.text.len() as u64).min(u32::MAX.into());
        let ad = (parts.ad.len() as u64).min(Self::MOST_AD);
        Place(text << 32 | (ad * WINDOW as u64 + index as u64))
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0 as usize % WINDOW
    }

    #[inline(always)]
    fn sizes(self) -> [u64; 2] {
        [(self.0 / WINDOW as u64) & Self::MOST_AD, self.0 >> 32]
    }
}

/// Whether the group takes less time side by side than one message after another.
#[inline(always)]
fn pays<const LANES: usize>(costs: LaneCosts, group: &[Place]) -> bool {
    let (mut shortest, mut longest) = ([u64::MAX; 2], [0; 2]);
    let mut alone = costs.single_overhead * group.len() as u64;
    for lane in 0..LANES {
        let sizes = group.get(lane).map_or([0; 2], |place| place.sizes());
        for phase in 0..2 {
            shortest[phase] = sizes[phase].min(shortest[phase]);
            longest[phase] = sizes[phase].max(longest[phase]);
            alone += sizes[phase];
        }
    }
    let even = shortest[0] + shortest[1];
    let ragged = longest[0] + longest[1] - even;
    costs.group_overhead + (even * costs.even_byte + ragged * costs.ragged_byte) / 16 < alone
}
