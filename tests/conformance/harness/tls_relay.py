"""TLS in front of a plain server on this host."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from select import select
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread

# More than a TLS record holds, so that no bytes wait where `select` cannot see them.
_CHUNK = 1 << 16


@contextmanager
def tls_relay(port: int, target_port: int, certificates: Path) -> Iterator[None]:
    """`certificates` is a folder with tls.crt and tls.key."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates / "tls.crt", certificates / "tls.key")

    class Relay(BaseRequestHandler):
        def handle(self) -> None:
            with (
                suppress(OSError),
                context.wrap_socket(self.request, server_side=True) as client,
                socket.create_connection(("127.0.0.1", target_port)) as target,
            ):
                other: dict[socket.socket, socket.socket] = {client: target, target: client}
                while data := (source := select(list(other), [], [])[0][0]).recv(_CHUNK):
                    other[source].sendall(data)

    with ThreadingTCPServer(("127.0.0.1", port), Relay) as server:
        server.daemon_threads = True
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
