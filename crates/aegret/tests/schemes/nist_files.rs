//! The known-answer files of NIST's lightweight competition.

use std::collections::HashMap;

use aegret_testkit::vectors;

/// The fields of each case, such as `Key` or `Msg`. Without the vectors there are no cases.
pub fn cases(file: &str, count: usize) -> Vec<HashMap<String, Vec<u8>>> {
    let Some(text) = vectors::text(file) else { return Vec::new() };
    let field =
        |(name, value): (&str, &str)| (name.trim().into(), hex::decode(value.trim()).unwrap());
    let case =
        |case: &str| case.lines().filter_map(|line| line.split_once('=')).map(field).collect();
    let cases: Vec<_> = text.split("Count =").skip(1).map(case).collect();
    assert_eq!(cases.len(), count, "{file}");
    cases
}
