//! The file format and its keys.
