//! Errors as codes. A code keeps its number in every release.

use std::ffi::{c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

use aegret::stream;

/// `AEGRET_OK`, or a negative code. Later releases may add codes.
pub type Status = c_int;

/// The call succeeded.
pub const AEGRET_OK: Status = 0;
/// The message is forged or damaged, or the key, nonce or associated data is not its own.
pub const AEGRET_ERR_INVALID_TAG: Status = -1;
/// A pointer is null where a value is needed.
pub const AEGRET_ERR_NULL: Status = -2;
/// The key does not have the scheme's size.
pub const AEGRET_ERR_KEY_SIZE: Status = -3;
/// The nonce does not have the scheme's size.
pub const AEGRET_ERR_NONCE_SIZE: Status = -4;
/// The scheme has no tag of this size, or the cipher was made for another.
pub const AEGRET_ERR_TAG_SIZE: Status = -5;
/// The output buffer does not fit the result.
pub const AEGRET_ERR_BUFFER_SIZE: Status = -6;
/// An input is longer than the scheme, the format or the address space allows.
pub const AEGRET_ERR_TOO_LONG: Status = -7;
/// Buffers overlap in a way that the call does not allow.
pub const AEGRET_ERR_OVERLAP: Status = -8;
/// The scheme, the input or the platform cannot do this.
pub const AEGRET_ERR_UNSUPPORTED: Status = -9;
/// An argument is out of its range.
pub const AEGRET_ERR_ARGUMENT: Status = -10;
/// The source of random bytes failed.
pub const AEGRET_ERR_RANDOM: Status = -11;
/// There is no memory for a copy of an input, or for a batch.
pub const AEGRET_ERR_MEMORY: Status = -12;
/// The object is finished, closed or has failed before. It can only be freed.
pub const AEGRET_ERR_SPENT: Status = -13;
/// A fault in the library. Free the object, and please report it.
pub const AEGRET_ERR_INTERNAL: Status = -14;

/// A stream's key, scheme or context is wrong, or its header is damaged.
pub const AEGRET_ERR_WRONG_KEY: Status = -20;
/// A stream is damaged or cut.
pub const AEGRET_ERR_DAMAGED: Status = -21;
/// The `read` or `seek` callback failed.
pub const AEGRET_ERR_INPUT: Status = -22;
/// The `write` callback failed.
pub const AEGRET_ERR_OUTPUT: Status = -23;

/// A sentence for any status. The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn aegret_status_message(status: Status) -> *const c_char {
    let message = match status {
        AEGRET_OK => c"success",
        AEGRET_ERR_INVALID_TAG => c"the message is not authentic",
        AEGRET_ERR_NULL => c"a pointer is null where a value is needed",
        AEGRET_ERR_KEY_SIZE => c"the key has the wrong size for this scheme",
        AEGRET_ERR_NONCE_SIZE => c"the nonce has the wrong size for this scheme",
        AEGRET_ERR_TAG_SIZE => c"the tag has the wrong size for this scheme",
        AEGRET_ERR_BUFFER_SIZE => c"the output buffer does not fit the result",
        AEGRET_ERR_TOO_LONG => c"an input is too long",
        AEGRET_ERR_OVERLAP => c"buffers overlap in a way that is not allowed",
        AEGRET_ERR_UNSUPPORTED => c"the scheme, the input or the platform cannot do this",
        AEGRET_ERR_ARGUMENT => c"an argument is out of its range",
        AEGRET_ERR_RANDOM => c"the source of random bytes failed",
        AEGRET_ERR_MEMORY => c"out of memory",
        AEGRET_ERR_SPENT => c"the object is finished, closed or has failed before",
        AEGRET_ERR_INTERNAL => c"a fault in the library",
        AEGRET_ERR_WRONG_KEY => c"wrong key or context, or a damaged header",
        AEGRET_ERR_DAMAGED => c"the stream is damaged or cut",
        AEGRET_ERR_INPUT => c"cannot read the input",
        AEGRET_ERR_OUTPUT => c"cannot write the output",
        _ => c"unknown status",
    };
    message.as_ptr()
}

/// A status other than `AEGRET_OK`, which the library's errors convert into.
#[derive(Clone, Copy)]
pub(crate) struct Failure(pub Status);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

/// Runs the body of an entry point, so that no panic reaches C.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result) -> Status {
    catch_unwind(AssertUnwindSafe(body)).map_or(AEGRET_ERR_INTERNAL, status_of)
}

pub(crate) fn status_of(result: Result) -> Status {
    result.map_or_else(|Failure(status)| status, |()| AEGRET_OK)
}

/// Refuses a null pointer.
pub(crate) fn given<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or(Failure(AEGRET_ERR_NULL))
}

impl From<aegret::Error> for Failure {
    fn from(error: aegret::Error) -> Failure {
        use aegret::Error;
        Failure(match error {
            Error::InvalidTag => AEGRET_ERR_INVALID_TAG,
            Error::KeySize => AEGRET_ERR_KEY_SIZE,
            Error::NonceSize => AEGRET_ERR_NONCE_SIZE,
            Error::TagSize => AEGRET_ERR_TAG_SIZE,
            Error::BufferSize => AEGRET_ERR_BUFFER_SIZE,
            Error::TooLong => AEGRET_ERR_TOO_LONG,
            Error::Random => AEGRET_ERR_RANDOM,
            _ => AEGRET_ERR_UNSUPPORTED,
        })
    }
}

impl From<stream::Error> for Failure {
    fn from(error: stream::Error) -> Failure {
        use stream::Error;
        Failure(match error {
            Error::Input(_) => AEGRET_ERR_INPUT,
            Error::Output(_) => AEGRET_ERR_OUTPUT,
            Error::WrongKey => AEGRET_ERR_WRONG_KEY,
            Error::Damaged { .. } => AEGRET_ERR_DAMAGED,
            Error::UnsupportedScheme(_) => AEGRET_ERR_UNSUPPORTED,
            Error::TooLong => AEGRET_ERR_TOO_LONG,
            Error::Random => AEGRET_ERR_RANDOM,
            Error::Abandoned => AEGRET_ERR_SPENT,
            _ => AEGRET_ERR_INTERNAL,
        })
    }
}

impl From<std::collections::TryReserveError> for Failure {
    fn from(_: std::collections::TryReserveError) -> Failure {
        Failure(AEGRET_ERR_MEMORY)
    }
}
