//! Who is served: this machine, and in its browser only our own page.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use http::header::{HOST, ORIGIN};
use http::uri::Authority;
use http::{Method, Request};

/// Reads `--address`. No name is looked up, since it could lead anywhere.
pub fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let parts = text.rsplit_once(':').and_then(|(host, port)| Some((host, port.parse().ok()?)));
    let (host, port) = parts.ok_or("write [HOST]:PORT, as in `localhost:9480`")?;
    let ip = loopback(if host.is_empty() { "localhost" } else { host }).ok_or(
        "the playground serves this machine only, so use `localhost` or a loopback address; to \
         share the page, host the files of `make site`",
    )?;
    Ok(SocketAddr::new(ip, port))
}

/// Any page in the browser can send requests to loopback. One from another site has that site's
/// `Origin`; one whose name was pointed at loopback has that name for its `Host`.
pub fn admit<B>(request: &Request<B>) -> Result<(), &'static str> {
    let host = request.headers().get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    // Any port will do, so that a forwarded one works.
    if !host.parse::<Authority>().is_ok_and(|host| loopback(host.host()).is_some()) {
        return Err("the playground answers only to localhost and loopback addresses");
    }
    match request.headers().get(ORIGIN) {
        Some(origin) if *origin == format!("http://{host}") => Ok(()),
        None if matches!(*request.method(), Method::GET | Method::HEAD) => Ok(()),
        _ => Err("the playground answers only to its own page"),
    }
}

fn loopback(host: &str) -> Option<IpAddr> {
    if host.eq_ignore_ascii_case("localhost") {
        return Some(Ipv4Addr::LOCALHOST.into());
    }
    let bare = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host);
    bare.parse().ok().filter(IpAddr::is_loopback)
}

#[cfg(test)]
mod tests {
    use super::address;

    #[test]
    fn only_a_loopback_address_is_taken() {
        for (text, expected) in [
            (":80", "127.0.0.1:80"),
            ("localhost:0", "127.0.0.1:0"),
            ("127.0.0.2:80", "127.0.0.2:80"),
            ("[::1]:80", "[::1]:80"),
        ] {
            assert_eq!(address(text).unwrap().to_string(), expected);
        }
        for text in ["0.0.0.0:80", "[::]:80", "192.0.2.1:80", "localhost.example:80"] {
            assert!(address(text).unwrap_err().contains("this machine only"), "{text}");
        }
        for text in ["80", "localhost", ":65536", "[::1]", ""] {
            assert!(address(text).unwrap_err().contains("[HOST]:PORT"), "{text}");
        }
    }
}
