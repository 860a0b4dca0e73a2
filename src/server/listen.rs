//! Listening on an address that is written the way Go programs take it.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::time::Duration;

use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};

use super::Error;

/// A flag's address, resolved but not yet bound.
pub struct Address {
    flag: &'static str,
    text: String,
    candidates: Vec<SocketAddr>,
}

impl Address {
    pub fn resolve(flag: &'static str, text: &str) -> Result<Self, Error> {
        let candidates = match text.strip_prefix(':').and_then(|port| port.parse::<u16>().ok()) {
            Some(port) => {
                vec![(Ipv6Addr::UNSPECIFIED, port).into(), (Ipv4Addr::UNSPECIFIED, port).into()]
            }
            None => {
                let invalid = |cause| Error::Address { flag, address: text.into(), cause };
                let mut found: Vec<_> = text.to_socket_addrs().map_err(invalid)?.collect();
                // As in Go, `localhost` is 127.0.0.1 before it is ::1.
                found.sort_by_key(SocketAddr::is_ipv6);
                found
            }
        };
        Ok(Self { flag, text: text.into(), candidates })
    }

    /// Binds the first candidate whose address family this machine has.
    pub fn bind(self) -> Result<Listener, Error> {
        let mut cause = io::ErrorKind::AddrNotAvailable.into();
        for candidate in self.candidates {
            match Listener::bind(candidate) {
                Ok(listener) => return Ok(listener),
                Err(error) => cause = error,
            }
            if cause.kind() == io::ErrorKind::AddrInUse {
                break;
            }
        }
        Err(Error::Bind { flag: self.flag, address: self.text, cause })
    }
}

pub struct Listener {
    socket: TcpListener,
    pub address: SocketAddr,
}

impl Listener {
    fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        if address.is_ipv6() {
            socket.set_only_v6(false)?;
        }
        socket.set_reuse_address(true)?;
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        socket.listen(1024)?;
        let socket = TcpListener::from_std(socket.into())?;
        Ok(Self { address: socket.local_addr()?, socket })
    }

    /// Waits out errors, such as a lack of file descriptors: open connections are still served.
    pub async fn accept(&self) -> (TcpStream, SocketAddr) {
        loop {
            match self.socket.accept().await {
                Ok((stream, peer)) => {
                    // This fails only on a dead socket, which the first read reports.
                    let _ = stream.set_nodelay(true);
                    return (stream, peer);
                }
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    tokio::time::sleep(Duration::from_millis(500)).await;
                }
            }
        }
    }
}
