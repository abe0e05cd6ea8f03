//! The test that a back end must pass before its first use.
//!
//! It guards against processors and emulators that claim an instruction and get it wrong, and
//! against miscompilation. It touches each vector width, whole and partial steps, and the lanes.

use crate::aegis::{Aegis128L, Aegis128X4, Aegis256X2};
use crate::ascon::AsconAead128;
use crate::batch::Lane;
use crate::sparkle::Schwaemm256_128;
use crate::{Algorithm, Backend, Buffer, Bytes, Direction};

/// The widest batch of any back end.
const MOST_LANES: usize = 16;

pub fn passes(backend: Backend) -> bool {
    let counting: [u8; 48] = core::array::from_fn(|i| i as u8);

    // Test vector 2 of each variant in the CFRG specification, and test vector 4 of AEGIS-128L.
    let repeating: [u8; 120] = core::array::from_fn(|i| 4 + i as u8 % 4);
    let wide = |size: usize, tag: u128| KnownAnswer {
        key: &counting[..size],
        nonce: &counting[16..16 + size],
        ad: &[1, 2, 3, 4, 1, 2, 3, 4],
        message: &repeating,
        tag: tag.to_be_bytes(),
    };
    let narrow = KnownAnswer {
        key: &(0x1001_u128 << 112).to_be_bytes(),
        nonce: &(0x10_0002_u128 << 104).to_be_bytes(),
        ad: &counting[..8],
        message: &counting[..14],
        tag: 0x5c04b3db_a849b270_1effbe32_c7f0fab7_u128.to_be_bytes(),
    };
    narrow.holds::<Aegis128L>(backend)
        && wide(16, 0x0e56ab94_e2e85db8_0f9d5401_0caabfb4).holds::<Aegis128X4>(backend)
        && wide(32, 0x635d3918_28520bf1_512763f0_c8f5cdbd).holds::<Aegis256X2>(backend)
        && lanes_agree::<Aegis128L>(backend)
        && words_pass(backend)
}

/// The schemes built on words, with the last case of each one's file of known answers.
fn words_pass(backend: Backend) -> bool {
    let counting: [u8; 80] = core::array::from_fn(|i| i as u8);
    let ascon = KnownAnswer {
        key: &counting[..16],
        nonce: &counting[16..32],
        ad: &counting[48..],
        message: &counting[32..64],
        tag: 0xfd191750_a47f211c_0a15ed28_173d7caa_u128.to_be_bytes(),
    };
    let schwaemm = KnownAnswer {
        key: &counting[..16],
        nonce: &counting[..32],
        ad: &counting[..32],
        message: &counting[..32],
        tag: 0xf1cfb089_2801fdd2_08a13418_2e5d50ce_u128.to_be_bytes(),
    };
    ascon.holds::<AsconAead128>(backend)
        && schwaemm.holds::<Schwaemm256_128>(backend)
        && lanes_agree::<AsconAead128>(backend)
        && lanes_agree::<Schwaemm256_128>(backend)
}

struct KnownAnswer<'a> {
    key: &'a [u8],
    nonce: &'a [u8],
    ad: &'a [u8],
    message: &'a [u8],
    tag: [u8; 16],
}

impl KnownAnswer<'_> {
    /// Whether sealing gives the tag, and opening the message.
    fn holds<A: Algorithm>(&self, backend: Backend) -> bool {
        let (Some(key), Some(nonce)) = (Bytes::from_slice(self.key), Bytes::from_slice(self.nonce))
        else {
            return false;
        };
        let (text, mut tag) = (&mut [0; 128][..self.message.len()], [0; 16]);
        text.copy_from_slice(self.message);
        A::seal(backend, key, nonce, self.ad, &mut text.into(), &mut tag);
        tag == self.tag
            && A::open(backend, key, nonce, self.ad, &mut text.into(), &tag).is_ok()
            && text == self.message
    }
}

/// Whether messages of unequal lengths, sealed side by side, open one at a time.
fn lanes_agree<A: Algorithm>(backend: Backend) -> bool {
    let Some(costs) = A::lane_costs(backend) else { return true };
    let bytes: [u8; 128] = core::array::from_fn(|i| i as u8);
    let mut texts = [bytes; MOST_LANES];
    let mut lanes: [Lane<'_, '_>; MOST_LANES] = Default::default();
    for (i, (lane, text)) in lanes.iter_mut().zip(&mut texts).enumerate() {
        lane.key = &bytes[i..][..A::Key::SIZE];
        lane.nonce = &bytes[2 * i..][..A::Nonce::SIZE];
        lane.ad = &bytes[..i];
        lane.text = Buffer::from(&mut text[..60 + 3 * i]);
    }
    let (lanes, tag_size) = (&mut lanes[..costs.lanes], A::INFO.tag_sizes[0]);
    A::crypt_lanes(backend, Direction::Seal, lanes, tag_size);
    lanes.iter_mut().all(|Lane { key, nonce, ad, text, tag }| {
        Bytes::from_slice(key).zip(Bytes::from_slice(nonce)).is_some_and(|(key, nonce)| {
            A::open(backend, key, nonce, ad, text, &tag[..tag_size]).is_ok()
                && bytes.starts_with(text.output())
        })
    })
}
