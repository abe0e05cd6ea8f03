//! The attached form, ciphertext then tag, split into the parts that a scheme takes.

use crate::{Buffer, Error};

/// The text and the room for the tag, at the start of `out`.
#[inline]
pub fn for_sealing<'a>(
    plaintext: &'a [u8],
    out: &'a mut [u8],
    tag_size: usize,
) -> Result<(Buffer<'a>, &'a mut [u8]), Error> {
    let out = out.get_mut(..plaintext.len() + tag_size).ok_or(Error::BufferSize)?;
    let (out, tag) = out.split_at_mut(plaintext.len());
    Ok((Buffer::new(plaintext, out)?, tag))
}

/// The text, going to the start of `out`, and the tag.
#[inline]
pub fn for_opening<'a>(
    sealed: &'a [u8],
    out: &'a mut [u8],
    tag_size: usize,
) -> Result<(Buffer<'a>, &'a [u8]), Error> {
    let size = sealed.len().checked_sub(tag_size).ok_or(Error::InvalidTag)?;
    let (ciphertext, tag) = sealed.split_at(size);
    Ok((Buffer::new(ciphertext, out.get_mut(..size).ok_or(Error::BufferSize)?)?, tag))
}

/// The text and the last `tag_size` bytes, or `None` if the buffer is shorter than a tag.
#[inline]
pub fn in_place(buffer: &mut [u8], tag_size: usize) -> Option<(Buffer<'_>, &mut [u8])> {
    let (text, tag) = buffer.split_at_mut(buffer.len().checked_sub(tag_size)?);
    Some((text.into(), tag))
}

/// Opens in place with `open`, and zeroes all of `sealed` if it is not authentic.
#[inline]
pub fn open_in_place(
    sealed: &mut [u8],
    tag_size: usize,
    open: impl FnOnce(Buffer<'_>, &[u8]) -> Result<(), Error>,
) -> Result<&mut [u8], Error> {
    let size = sealed.len().saturating_sub(tag_size);
    let parts = in_place(sealed, tag_size).ok_or(Error::InvalidTag);
    match parts.and_then(|(text, tag)| open(text, tag)) {
        Ok(()) => Ok(&mut sealed[..size]),
        Err(error) => {
            // The scheme has zeroed the text.
            if error == Error::InvalidTag {
                sealed[size..].fill(0);
            }
            Err(error)
        }
    }
}
