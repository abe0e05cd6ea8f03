//! Names as people type them.

/// Whether two names are the same but for letter case, `-` and `_`.
pub fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|c| !b"-_".contains(c)).map(|c| c.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}
