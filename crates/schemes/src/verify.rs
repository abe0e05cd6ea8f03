//! The one place where a tag is judged, and so where a secret becomes a public verdict.

use ctutils::CtEq;
use zeroize::Zeroize;

use crate::{Buffer, Error};

/// Compares in constant time. The right tag of a forged message is a secret, so it is wiped.
#[inline]
pub fn tag(computed: &mut [u8], given: &[u8]) -> Result<(), Error> {
    if computed.ct_eq(given).to_bool() {
        Ok(())
    } else {
        computed.zeroize();
        Err(Error::InvalidTag)
    }
}

/// Compares the tags, and leaves no plaintext if they differ.
#[inline]
pub fn message(computed: &mut [u8], given: &[u8], text: &mut Buffer<'_>) -> Result<(), Error> {
    tag(computed, given).inspect_err(|_| text.output().fill(0))
}
