//! `src/package.rs` embeds a folder, and `include_dir!` cannot tell cargo when that gains a file.

fn main() {
    println!("cargo::rerun-if-changed=../../package/configuration");
}
