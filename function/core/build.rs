//! Generates the protocol's messages, without `protoc`.

use std::{env, error::Error, fs, path::PathBuf};

use prost::Message;
use prost_types::field_descriptor_proto::Type;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto");
    let mut files = protox::compile(["run_function.proto"], ["proto"])?;
    let out = PathBuf::from(env::var("OUT_DIR")?);

    let mut descriptors = files.clone();
    for file in &mut descriptors.file {
        file.source_code_info = None;
    }
    fs::write(out.join("descriptors.bin"), descriptors.encode_to_vec())?;

    // An embedded message and a `bytes` field look the same on the wire. With every Struct
    // declared as bytes, prost slices Kubernetes objects out of the request without decoding them.
    let messages = files.file.iter_mut().flat_map(|file| &mut file.message_type);
    for field in messages.flat_map(|message| &mut message.field) {
        if field.type_name() == ".google.protobuf.Struct" {
            field.type_name = None;
            field.set_type(Type::Bytes);
        }
    }

    prost_build::Config::new().btree_map(["."]).bytes(["."]).compile_fds(files)?;
    Ok(())
}
