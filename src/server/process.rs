//! The server as a process: logs, signals and the exit status.

use std::process::ExitCode;
use std::{io, panic};

use tokio::runtime;
use tokio::signal::unix::{SignalKind, signal};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::{Error, Options, Server};
use crate::engine::Engine;

/// Serves until SIGTERM or SIGINT. The status is 0 after a drain, and 2 if it could not start.
pub fn run(options: &Options) -> ExitCode {
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(options.max_concurrent_calls.into())
        .build();
    let served = runtime.map_err(Error::Runtime).and_then(|runtime| {
        let served = runtime.block_on(serve(options));
        // Dropping it would wait for a native call, which has no deadline.
        runtime.shutdown_background();
        served
    });
    match served {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

async fn serve(options: &Options) -> Result<(), Error> {
    let mut terminate = signal(SignalKind::terminate()).map_err(Error::Runtime)?;
    let mut interrupt = signal(SignalKind::interrupt()).map_err(Error::Runtime)?;
    let engine = Engine::new(options.engine)?;
    let engine_name = engine.name();
    let server = Server::bind(options, engine).await?;

    log_to_stderr(if options.debug { Level::DEBUG } else { Level::INFO });
    tracing::info!(
        version = env!("CARGO_PKG_VERSION"),
        engine = engine_name,
        address = %server.address(),
        metrics_address = server.metrics_address().map(tracing::field::display),
        tls = !options.insecure,
        fixed_time = options.now.map(tracing::field::display),
        "serving",
    );
    let stop = async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    };
    server.serve(stop).await;
    tracing::info!("stopped");
    Ok(())
}

/// Only this crate logs, and a panic only by its place: either could otherwise quote a request.
fn log_to_stderr(level: Level) {
    let lines = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_target(false)
        .log_internal_errors(false)
        .with_writer(io::stderr);
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    tracing_subscriber::registry().with(ours).with(lines).init();
    panic::set_hook(Box::new(|panic| {
        tracing::error!(place = panic.location().map(tracing::field::display), "panic");
    }));
}
