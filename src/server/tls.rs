//! Mutual TLS, from a folder whose files may change.
//!
//! A client must show a certificate that `ca.crt` signed. TLS 1.2 and 1.3 are offered through
//! rustls and ring, so there is no post-quantum key exchange and no FIPS mode.
//!
//! The three files are read again for each new connection, so a changed Secret needs no restart. If
//! the new files are unusable, the previous ones stay in use. An open connection is never checked
//! again, so the pods must be restarted after an authority is withdrawn.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use tokio_rustls::TlsAcceptor;

/// Why the folder cannot be used. No message quotes a file, which may hold a key.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read `{0}`: {1}")]
    Read(PathBuf, io::Error),
    #[error("`{0}` is not {1} in PEM format")]
    Pem(PathBuf, &'static str),
    #[error("`{0}` is not a usable certificate authority: {1}")]
    Authority(PathBuf, String),
    #[error("tls.crt and tls.key in `{0}` are not a usable pair: {1}")]
    Pair(PathBuf, rustls::Error),
}

/// The last good configuration of a certificate folder.
pub struct Certificates {
    folder: PathBuf,
    /// Contents, not times: a Secret volume changes by swapping a symbolic link.
    seen: Option<Files>,
    acceptor: TlsAcceptor,
}

impl Certificates {
    pub fn load(folder: &Path) -> Result<Self, Error> {
        let files = Files::read(folder)?;
        Ok(Self { folder: folder.into(), acceptor: files.acceptor(folder)?, seen: Some(files) })
    }

    pub fn acceptor(&self) -> TlsAcceptor {
        self.acceptor.clone()
    }

    /// Takes up changed files. Returns `None` if nothing changed, so a fault is reported once.
    ///
    /// Three small reads cost less than a handshake, so this runs before each.
    pub fn reload(&mut self) -> Option<Result<(), Error>> {
        let files = Files::read(&self.folder);
        if files.as_ref().ok() == self.seen.as_ref() {
            return None;
        }
        self.seen = files.as_ref().ok().cloned();
        let acceptor = files.and_then(|files| files.acceptor(&self.folder));
        Some(acceptor.map(|acceptor| self.acceptor = acceptor))
    }
}

#[derive(Clone, PartialEq)]
struct Files {
    chain: Vec<u8>,
    key: Vec<u8>,
    authorities: Vec<u8>,
}

impl Files {
    fn read(folder: &Path) -> Result<Self, Error> {
        let read = |name| {
            let path = folder.join(name);
            let bytes = fs::read(&path).map_err(|cause| Error::Read(path, cause))?;
            Ok(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).to_vec())
        };
        Ok(Self { chain: read("tls.crt")?, key: read("tls.key")?, authorities: read("ca.crt")? })
    }

    fn acceptor(&self, folder: &Path) -> Result<TlsAcceptor, Error> {
        let chain = certificates(&self.chain, folder.join("tls.crt"))?;
        let key = PrivateKeyDer::from_pem_slice(&self.key)
            .map_err(|_| Error::Pem(folder.join("tls.key"), "an unencrypted private key"))?;

        let unusable = |cause: String| Error::Authority(folder.join("ca.crt"), cause);
        let mut roots = RootCertStore::empty();
        for authority in certificates(&self.authorities, folder.join("ca.crt"))? {
            roots.add(authority).map_err(|cause| unusable(cause.to_string()))?;
        }
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but is far smaller than aws-lc"
        )]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let clients = WebPkiClientVerifier::builder_with_provider(roots.into(), crypto.clone());
        let clients = clients.build().map_err(|cause| unusable(cause.to_string()))?;

        let mut config = ServerConfig::builder_with_provider(crypto)
            .with_safe_default_protocol_versions()
            .and_then(|tls| tls.with_client_cert_verifier(clients).with_single_cert(chain, key))
            .map_err(|cause| Error::Pair(folder.into(), cause))?;
        // grpc-go refuses a server that negotiates no protocol.
        config.alpn_protocols = vec![b"h2".to_vec()];
        Ok(Arc::new(config).into())
    }
}

fn certificates(text: &[u8], path: PathBuf) -> Result<Vec<CertificateDer<'static>>, Error> {
    let all: Result<Vec<_>, pem::Error> = CertificateDer::pem_slice_iter(text).collect();
    all.ok().filter(|all| !all.is_empty()).ok_or(Error::Pem(path, "a certificate"))
}
