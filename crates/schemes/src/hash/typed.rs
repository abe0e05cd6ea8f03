//! A type for each function, with its sizes checked at compile time.

use zeroize::ZeroizeOnDrop;

use super::{Function, Hasher, Reader};
use crate::sparkle::esch;
use crate::{Backend, Error, ascon};

macro_rules! hasher {
    ($(#[doc = $doc:literal])* $type:ident = $function:expr) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug)]
        pub struct $type(Hasher);

        impl $type {
            /// The same function, for code that chooses at run time.
            pub const FUNCTION: &'static Function = &$function;

            /// Begins a hash on the [current](Backend::current) back end.
            pub fn new() -> Self {
                $type(Hasher::new(Self::FUNCTION))
            }

            /// The same hash, going on with a chosen back end.
            pub fn with_backend(self, backend: Backend) -> Self {
                $type(self.0.with_backend(backend))
            }

            /// Takes the next piece of data.
            pub fn update(&mut self, data: &[u8]) {
                self.0.update(data);
            }
        }

        impl Default for $type {
            fn default() -> Self {
                Self::new()
            }
        }

        impl ZeroizeOnDrop for $type {}
    };
}

macro_rules! fixed {
    ($($(#[doc = $doc:literal])* $type:ident = $function:expr, $size:literal;)*) => {$(
        hasher!($(#[doc = $doc])* $type = $function);

        impl $type {
            /// The digest of `data`.
            pub fn hash(data: &[u8]) -> [u8; $size] {
                let mut hasher = Self::new();
                hasher.update(data);
                hasher.finish()
            }

            /// The digest of all the pieces.
            pub fn finish(self) -> [u8; $size] {
                let mut digest = [0; $size];
                self.0.squeeze().read(&mut digest);
                digest
            }
        }
    )*};
}

macro_rules! extendable {
    ($($(#[doc = $doc:literal])* $type:ident = $function:expr;)*) => {$(
        hasher!($(#[doc = $doc])* $type = $function);

        impl $type {
            /// Fills `out` with the output for `data`. A shorter output is the start of a longer one.
            pub fn hash_into(data: &[u8], out: &mut [u8]) {
                let mut hasher = Self::new();
                hasher.update(data);
                hasher.finish().read(out);
            }

            /// The output for all the pieces.
            pub fn finish(self) -> Reader {
                self.0.squeeze()
            }
        }
    )*};
}

fixed! {
    /// Ascon-Hash256, with a digest of 32 bytes.
    AsconHash256 = ascon::hash::HASH256, 32;
    /// Esch256, with a digest of 32 bytes.
    Esch256 = esch::ESCH256, 32;
    /// Esch384, with a digest of 48 bytes.
    Esch384 = esch::ESCH384, 48;
}

extendable! {
    /// Ascon-XOF128, with output of any length.
    AsconXof128 = ascon::hash::XOF128;
    /// Ascon-CXOF128, with output of any length and a [customization](Self::customized).
    AsconCxof128 = ascon::hash::CXOF128;
    /// XOEsch256, with output of any length.
    XoEsch256 = esch::XOESCH256;
    /// XOEsch384, with output of any length.
    XoEsch384 = esch::XOESCH384;
}

impl AsconCxof128 {
    /// Begins a hash whose output is unrelated to that under any other `customization`, which has at
    /// most 256 bytes.
    pub fn customized(customization: &[u8]) -> Result<Self, Error> {
        Hasher::customized(Self::FUNCTION, customization).map(AsconCxof128)
    }
}
