//! Reading a request, which takes no turn: a caller may stop half-way, and must delay only itself.
//!
//! A request that fits a stream's window is read at once, since HTTP/2 would buffer as much anyway.
//! A larger one stays with its caller until there is room for it, so a burst cannot fill our memory.
//!
//! One connection has room for `--max-recv-message-size` bytes of large requests that have no turn
//! yet. It may also have only `--max-concurrent-calls` large requests, counting those that run. All
//! connections together have room for twice those bytes. An unfinished request gives up its room
//! after [`READ_TIMEOUT`].
//!
//! So one frozen caller delays no other connection, and no number of them delays a small request.
//! Several delay large requests only while they fill the common room. With the defaults, that takes
//! about 80 connections that are stuck in requests of 100 KB, or two that are stuck in the largest.
//!
//! A larger read buffer would gain little, since reading the socket is about 1% of a call.

use std::sync::Arc;
use std::time::Duration;

use bytes::{Buf, Bytes, BytesMut};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tonic::Status;

use super::Options;
use crate::time::MAX_ENDING;

/// The most that a call can make us buffer while it has no room.
pub const STREAM_WINDOW: u32 = 64 << 10;

/// How long a caller may take to send what we are ready to read.
const READ_TIMEOUT: Duration = Duration::from_secs(10);

/// What gRPC puts before a message: whether it is compressed, and its length.
const PREFIX: usize = 5;

/// Room is counted in KiB, so that the largest setting fits a semaphore on any platform.
const KIB: u32 = 1 << 10;

/// The memory for large requests that have no turn yet. One connection may take half of it.
pub struct Room {
    kib: Arc<Semaphore>,
    max_request_mb: u16,
    max_calls: u16,
}

impl Room {
    pub fn new(options: &Options) -> Self {
        let max_request_mb = options.max_recv_message_size;
        let kib = semaphore(2 * (usize::from(max_request_mb) << 10));
        Self { kib, max_request_mb, max_calls: options.max_concurrent_calls }
    }

    /// For a new connection.
    pub fn share(&self) -> Share {
        Share {
            calls: semaphore(self.max_calls.into()),
            own_kib: semaphore(usize::from(self.max_request_mb) << 10),
            all_kib: Arc::clone(&self.kib),
            max_request_mb: self.max_request_mb,
        }
    }
}

fn semaphore(permits: usize) -> Arc<Semaphore> {
    Arc::new(Semaphore::new(permits))
}

/// What one connection may take of the [`Room`].
pub struct Share {
    calls: Arc<Semaphore>,
    own_kib: Arc<Semaphore>,
    all_kib: Arc<Semaphore>,
    max_request_mb: u16,
}

/// A whole request.
pub struct Upload {
    pub request: Bytes,
    /// To keep until the call has its turn.
    pub room: Option<[OwnedSemaphorePermit; 2]>,
    /// To keep until the call ends, so that a connection reads no more than could run.
    pub place: Option<OwnedSemaphorePermit>,
}

impl Share {
    pub async fn read(&self, body: Incoming) -> Result<Upload, Status> {
        let mut reader = Reader { body, unread: Bytes::new() };
        let mut prefix = in_time(reader.take(PREFIX)).await?;
        let (is_compressed, length) = (prefix.get_u8() != 0, prefix.get_u32());
        if is_compressed {
            return Err(Status::internal("the request is marked as compressed, with no encoding"));
        }
        let limit = self.max_request_mb;
        if u64::from(length) > u64::from(limit) << 20 {
            return Err(Status::resource_exhausted(format!(
                "the request is larger than {limit} MB: raise --max-recv-message-size"
            )));
        }

        let (mut place, mut room) = (None, None);
        if length > STREAM_WINDOW {
            // The connection's own limits come first, so its backlog is not in the common queue.
            let kib = length.div_ceil(KIB);
            place = Some(acquire(&self.calls, 1).await?);
            room = Some([acquire(&self.own_kib, kib).await?, acquire(&self.all_kib, kib).await?]);
        }
        let request = in_time(reader.take_last(length as usize)).await?;
        Ok(Upload { request, room, place })
    }
}

pub async fn acquire(from: &Arc<Semaphore>, permits: u32) -> Result<OwnedSemaphorePermit, Status> {
    let acquired = Arc::clone(from).acquire_many_owned(permits).await;
    acquired.map_err(|_| Status::unavailable("the function is stopping"))
}

async fn in_time(read: impl Future<Output = Result<Bytes, Status>>) -> Result<Bytes, Status> {
    tokio::time::timeout(READ_TIMEOUT, read).await.map_err(|_| {
        Status::deadline_exceeded(format!("the request took over {READ_TIMEOUT:?} to arrive"))
    })?
}

/// A body that is read no further than the frame that is needed. Reading invites the caller to
/// send more.
struct Reader {
    body: Incoming,
    unread: Bytes,
}

impl Reader {
    async fn take(&mut self, length: usize) -> Result<Bytes, Status> {
        let mut taken = BytesMut::with_capacity(length + MAX_ENDING);
        while taken.len() < length {
            if !self.has_more().await? {
                return Err(not_one_request());
            }
            let part = self.unread.len().min(length - taken.len());
            taken.extend_from_slice(&self.unread.split_to(part));
        }
        Ok(taken.freeze())
    }

    async fn take_last(&mut self, length: usize) -> Result<Bytes, Status> {
        let taken = self.take(length).await?;
        if self.has_more().await? { Err(not_one_request()) } else { Ok(taken) }
    }

    async fn has_more(&mut self) -> Result<bool, Status> {
        while self.unread.is_empty() {
            let Some(frame) = self.body.frame().await else { return Ok(false) };
            let frame = frame.map_err(|_| Status::cancelled("the caller left"))?;
            self.unread = frame.into_data().unwrap_or_default();
        }
        Ok(true)
    }
}

fn not_one_request() -> Status {
    Status::internal("a call must hold exactly one request")
}
