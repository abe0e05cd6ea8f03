//! age plugins, with a mock that speaks their protocol.

use aegret_testkit::program;

use crate::shell::Folder;

const RECIPIENT: &str = "age1mock1wdkx7apqdahx2gr0vcs8g6r9ypkk7cmtyp6x76m9dchfx3zr";
const IDENTITY: &str = "AGE-PLUGIN-MOCK-1WDKX7APQDAHX2GR0VCS8G6R9YPKK7CMTYP6X76M9DCQSRDJX";

/// With `plain` encrypted to the plugin and to `key` in `sealed`.
fn with_plugin() -> Folder {
    let folder = Folder::new();
    folder.write("token", IDENTITY);
    folder.write("plugin", include_str!("age-plugin-mock"));
    folder.ok(&format!(
        "install -D plugin bin/age-plugin-mock; aegret encrypt -r {RECIPIENT} -i key -o sealed plain"
    ));
    folder
}

#[test]
fn a_plugin_wraps_and_unwraps() {
    let folder = with_plugin();
    folder.ok("aegret decrypt -i token sealed | cmp plain").says(r"touch the \u{1b}[2Jtoken");
    folder.ok("aegret encrypt -i token plain | aegret decrypt -i token | cmp plain");
    folder.ok("aegret verify -i token -i key sealed").never_says("touch");
    folder.refuses("aegret encrypt -i key plain | aegret verify -i token", "no identity matches");
    folder.refuses("aegret keygen -y token", "only the plugin itself");
    if program("age").is_some() {
        folder.ok(&format!("age -r {RECIPIENT} plain | aegret decrypt -i token | cmp plain"));
    }
}

#[test]
fn a_plugin_asks_on_the_terminal() {
    let folder = with_plugin();
    let attempt = |pin| {
        let terminal = folder.on_terminal("MOCK_PIN=2468 aegret verify -i token sealed");
        let terminal = terminal.wait_for("Insert it [y: plugged, n: skip]").press("y\n");
        terminal.answer_secretly("PIN:", pin).finish().never_says(pin)
    };
    attempt("2468").exits(0);
    attempt("1357").exits(1).says("wrong PIN");
}

#[test]
fn a_missing_or_dead_plugin_is_named() {
    let folder = with_plugin();
    folder.ok("install /bin/true bin/age-plugin-mock");
    folder.refuses("aegret verify -i token sealed", "aegret: sealed: ");
    folder.refuses(&format!("aegret encrypt -r {RECIPIENT} plain"), "aegret: ");
    folder.ok("rm bin/age-plugin-mock; aegret verify -i token -i key sealed");
    folder.refuses("aegret verify -i token sealed", "age-plugin-mock");
    folder.refuses(&format!("aegret encrypt -r {RECIPIENT} plain"), "age-plugin-mock");
}
