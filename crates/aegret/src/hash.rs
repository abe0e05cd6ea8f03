//! Hashes and extendable-output functions.
//!
//! Each has a type. [`Hasher`] runs one that is chosen at run time, from [`ALL`] or [`by_name`].
//!
//! ```
//! use aegret::hash::{self, AsconHash256, Hasher};
//!
//! let mut hasher = Hasher::new(hash::by_name("Ascon-Hash256")?);
//! hasher.update(b"firmware ");
//! hasher.update(b"image");
//! let mut digest = [0; 32];
//! hasher.finish_into(&mut digest)?;
//! assert_eq!(digest, AsconHash256::hash(b"firmware image"));
//! # Ok::<(), aegret::Error>(())
//! ```

pub use aegret_schemes::hash::{
    AsconCxof128, AsconHash256, AsconXof128, Esch256, Esch384, Function, Hasher, Reader, XoEsch256,
    XoEsch384,
};
use aegret_schemes::same_name;

use crate::Error;

macro_rules! table {
    ($($name:ident = $type:ident,)*) => {
        $(
            #[doc = concat!("The function of [`", stringify!($type), "`].")]
            pub const $name: &Function = $type::FUNCTION;
        )*

        /// Every function.
        pub const ALL: &[&Function] = &[$($name),*];
    };
}

table! {
    ASCON_HASH256 = AsconHash256,
    ASCON_XOF128 = AsconXof128,
    ASCON_CXOF128 = AsconCxof128,
    ESCH256 = Esch256,
    ESCH384 = Esch384,
    XOESCH256 = XoEsch256,
    XOESCH384 = XoEsch384,
}

/// The function with this name. Letter case, `-` and `_` do not matter.
pub fn by_name(name: &str) -> Result<&'static Function, Error> {
    let named = |function: &&Function| same_name(function.name(), name);
    ALL.iter().copied().find(named).ok_or(Error::UnknownScheme)
}
