//! Microbenchmarks of core, linked in: no server and no sandbox.
//!
//! `micro FILE...` prints a table for those requests. `micro --repeat N FILE` only answers one N
//! times, for a profiler.
//!
//! This counts core's instructions on one request, which a busy machine does not disturb:
//!
//! ```sh
//! benches/run requests /tmp/requests
//! scripts/cargo rustc --release -p function-emr-micro --target-dir target -- -C strip=none
//! valgrind --tool=callgrind --toggle-collect=micro::repeat \
//!   target/release/micro --repeat 100 /tmp/requests/flat.binpb
//! ```

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use bytes::Bytes;
use function_emr_core::wire::{self, proto::RunFunctionRequest};
use prost::Message;
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SAMPLES: usize = 21;
const SAMPLE_TIME: Duration = Duration::from_millis(10);

fn main() -> Result<()> {
    match env::args().skip(1).collect::<Vec<_>>().as_slice() {
        [flag, count, file] if flag == "--repeat" => repeat(count.parse()?, &read(file)?),
        files @ [first, ..] if !first.starts_with('-') => table(files),
        _ => Err("usage: micro FILE... | micro --repeat N FILE".into()),
    }
}

fn read(file: &str) -> Result<Bytes> {
    Ok(fs::read(file).map_err(|cause| format!("cannot read {file}: {cause}"))?.into())
}

/// Never inlined, so that callgrind can count inside it alone.
#[inline(never)]
fn repeat(count: u32, request: &Bytes) -> Result<()> {
    for _ in 0..count {
        black_box(function_emr_core::run(black_box(request.clone()))?);
    }
    Ok(())
}

fn table(files: &[String]) -> Result<()> {
    println!("| Request | The whole call, µs | The envelope, µs | Decoding every object, µs |");
    println!("|---|--:|--:|--:|");
    for file in files {
        let request = read(file)?;
        let observed = RunFunctionRequest::decode(request.clone())?.observed.unwrap_or_default();
        let objects: Vec<_> =
            observed.composite.iter().chain(observed.resources.values()).collect();

        let whole = time(|| Ok(function_emr_core::run(request.clone())?))?;
        let envelope = time(|| Ok(RunFunctionRequest::decode(request.clone())?))?;
        let everything = time(|| {
            let decoded = objects.iter().map(|object| wire::decode(&object.resource));
            Ok(decoded.collect::<std::result::Result<Vec<Value>, _>>()?)
        })?;
        let name = Path::new(file).file_stem().unwrap_or_default().display();
        println!("| `{name}` | {whole} | {envelope} | {everything} |");
    }
    Ok(())
}

/// Microseconds a run: the median, and half of the distance between the quartiles.
fn time<T>(mut work: impl FnMut() -> Result<T>) -> Result<String> {
    let mut sample = |runs: u32| -> Result<Duration> {
        let start = Instant::now();
        (0..runs).try_for_each(|_| work().map(|result| drop(black_box(result))))?;
        Ok(start.elapsed() / runs)
    };
    let runs = SAMPLE_TIME.div_duration_f64(sample(3)?).clamp(1.0, 100_000.0) as u32;
    let mut samples = (0..SAMPLES).map(|_| sample(runs)).collect::<Result<Vec<_>>>()?;
    samples.sort();
    let [low, median, high] = [1, 2, 3].map(|quarter| {
        samples.get(SAMPLES * quarter / 4).map_or(f64::NAN, |time| time.as_secs_f64() * 1e6)
    });
    Ok(format!("{median:.1} ±{:.0}%", (high - low) / median * 50.0))
}
