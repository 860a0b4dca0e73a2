//! What the compiler and the linker add to the crates. Cargo knows nothing of it.

use std::fs;
use std::process::Command;

use crate::notices::Component;
use crate::{Result, standard};

/// Where Debian and Ubuntu keep the notices of glibc's parts that have other licences.
const GLIBC_NOTICES: &str = "/usr/share/doc/libc6/copyright";

/// Rust's standard library. Not every toolchain has its notices, so they are summed up here.
pub fn rust() -> Result<Component> {
    let licence = "(MIT OR Apache-2.0) AND Unicode-3.0 AND (Apache-2.0 WITH LLVM-exception)";
    let lines = [
        licence,
        "https://github.com/rust-lang/rust",
        "Copyright The Rust Project Developers, Alex Crichton, The Crossbeam Project Developers,",
        "Unicode, Inc. and the contributors to LLVM's compiler-rt.",
        "It brings its own copies of addr2line, adler2, cfg-if, compiler_builtins, dlmalloc, gimli,",
        "hashbrown, libc, memchr, miniz_oxide, object and rustc-demangle, under the same texts.",
    ];
    Ok(component("The Rust standard library", &lines, standard::texts(licence)?))
}

/// The C libraries that a static binary for Linux holds.
pub fn gnu() -> Result<[Component; 2]> {
    let version = Command::new("getconf").arg("GNU_LIBC_VERSION").output();
    let version = version.map(|it| String::from_utf8_lossy(&it.stdout).trim().to_owned());
    let built_with = version.map(|it| format!("The machine that built this program has {it}."));
    let built_with = built_with.unwrap_or_default();
    let licence = "LGPL-2.1-or-later";
    let other_notices = fs::read_to_string(GLIBC_NOTICES).ok();
    let mut glibc = vec![
        licence,
        "https://sourceware.org/glibc/",
        "Copyright Free Software Foundation, Inc. and others.",
        &built_with,
        "It is linked statically and unchanged. To use another version of it, build this program",
        "from its source on a machine that has that version.",
    ];
    if other_notices.is_none() {
        eprintln!("warning: {GLIBC_NOTICES} is missing; ship glibc's own file LICENSES as well");
        glibc.push("Parts of it have other licences, whose notices are in its file LICENSES.");
    }
    let mut texts = standard::texts(licence)?;
    texts.extend(other_notices);
    let libgcc = [
        "GPL-3.0-or-later WITH GCC-exception-3.1",
        "https://gcc.gnu.org/",
        "The exception puts no conditions on a program that is linked with it.",
    ];
    Ok([
        component("The GNU C Library", &glibc, texts),
        component("GCC's runtime library", &libgcc, Vec::new()),
    ])
}

fn component(title: &str, lines: &[&str], texts: Vec<String>) -> Component {
    let lines = lines.iter().map(|line| (*line).to_owned()).collect();
    Component { title: title.to_owned(), lines, texts }
}
