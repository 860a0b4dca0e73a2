//! One line on standard error that says how far a long command has got.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::write;

/// A command that is done sooner shows nothing.
const INTERVAL: Duration = Duration::from_millis(200);

/// Returns to the start of the line, and clears it.
const ERASE: &str = "\r\x1b[K";

/// The line is erased when this is dropped. Nothing is written unless to a terminal.
pub(super) struct Progress(Option<Mutex<Line>>);

struct Line {
    drawn_at: Instant,
    is_drawn: bool,
}

impl Progress {
    pub(super) fn new() -> Self {
        let line = Line { drawn_at: Instant::now(), is_drawn: false };
        Self(io::stderr().is_terminal().then(|| Mutex::new(line)))
    }

    pub(super) fn show(&self, text: std::fmt::Arguments) {
        if let Some(Ok(mut line)) = self.0.as_ref().map(Mutex::try_lock)
            && line.drawn_at.elapsed() >= INTERVAL
        {
            *line = Line { drawn_at: Instant::now(), is_drawn: true };
            _ = write(io::stderr(), &format!("{ERASE}{text}"));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if matches!(self.0.take().map(Mutex::into_inner), Some(Ok(line)) if line.is_drawn) {
            _ = write(io::stderr(), ERASE);
        }
    }
}
