//! Streams, judged by a plain construction of the format, by Python and by Wycheproof.

mod copying;
mod damage;
mod files;
mod format;
mod in_memory;
mod plain;
mod seeking;
mod support;
mod writing;
