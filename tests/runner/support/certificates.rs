//! Certificates in the shape that Crossplane issues: RSA-2048 keys in PKCS#1, and one subject and
//! one serial number for the authority and its leaves. OpenSSL makes them; ring cannot make RSA keys.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, RootCertStore, SupportedProtocolVersion};
use tempfile::TempDir;

/// Two unrelated Crossplane installations.
pub static FIRST: LazyLock<Issued> = LazyLock::new(Issued::new);
pub static SECOND: LazyLock<Issued> = LazyLock::new(Issued::new);

const CONFIG: &str = "
[req]
distinguished_name = name
prompt = no
[name]
O = Crossplane
CN = Crossplane
[ca]
basicConstraints = critical, CA:true
keyUsage = critical, keyCertSign, cRLSign
[server]
basicConstraints = critical, CA:false
extendedKeyUsage = serverAuth
subjectAltName = IP:127.0.0.1
[client]
basicConstraints = critical, CA:false
extendedKeyUsage = clientAuth
subjectAltName = DNS:crossplane.crossplane-system
";

pub struct Pair {
    pub certificate: String,
    pub key: String,
}

pub struct Issued {
    pub authority: String,
    pub server: Pair,
    pub client: Pair,
}

impl Issued {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("config"), CONFIG).unwrap();
        let attempt = |arguments: &str| {
            let mut openssl = Command::new("openssl");
            openssl.args(arguments.split(' ')).current_dir(&folder);
            openssl.output().expect("these tests need the `openssl` command")
        };
        let openssl = |arguments: String| {
            let output = attempt(&arguments);
            assert!(output.status.success(), "{output:?}");
        };
        let read = |name: String| fs::read_to_string(folder.path().join(name)).unwrap();

        let [authority, server, client] = ["ca", "server", "client"].map(|name| {
            // Before OpenSSL 3, PKCS#1 is the default, and has no flag.
            if !attempt(&format!("genrsa -traditional -out {name}.key 2048")).status.success() {
                openssl(format!("genrsa -out {name}.key 2048"));
            }
            openssl(format!("req -new -config config -key {name}.key -out request"));
            let signer = if name == "ca" { "-signkey ca.key" } else { "-CA ca.crt -CAkey ca.key" };
            openssl(format!(
                "x509 -req -in request {signer} -sha256 -set_serial 2022 -days 3650 \
                 -extfile config -extensions {name} -out {name}.crt"
            ));
            Pair { certificate: read(format!("{name}.crt")), key: read(format!("{name}.key")) }
        });
        assert!(server.key.contains("BEGIN RSA PRIVATE KEY"));
        Self { authority: authority.certificate, server, client }
    }

    /// The server's files in a new folder.
    pub fn folder(&self) -> TempDir {
        let folder = TempDir::new().unwrap();
        self.mount(folder.path());
        folder
    }

    /// Puts the server's files in `folder` as the kubelet does, by swapping one symbolic link.
    pub fn mount(&self, folder: &Path) {
        let version: PathBuf = TempDir::new_in(folder).unwrap().keep();
        let Pair { certificate, key } = &self.server;
        for (name, text) in
            [("ca.crt", &self.authority), ("tls.crt", certificate), ("tls.key", key)]
        {
            fs::write(version.join(name), text).unwrap();
            if !folder.join(name).is_symlink() {
                std::os::unix::fs::symlink(format!("..data/{name}"), folder.join(name)).unwrap();
            }
        }
        std::os::unix::fs::symlink(version, folder.join("..next")).unwrap();
        fs::rename(folder.join("..next"), folder.join("..data")).unwrap();
    }

    /// Crossplane's side.
    pub fn crossplane(&self) -> ClientConfig {
        self.trusting(Some(&self.client), &rustls::version::TLS13)
    }

    /// A client that trusts this authority, and shows `identity`.
    pub fn trusting(
        &self,
        identity: Option<&Pair>,
        version: &'static SupportedProtocolVersion,
    ) -> ClientConfig {
        let parse = |pem: &str| CertificateDer::from_pem_slice(pem.as_bytes()).unwrap();
        let mut roots = RootCertStore::empty();
        roots.add(parse(&self.authority)).unwrap();
        #[expect(deprecated, reason = "the only provider that is linked")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let builder = ClientConfig::builder_with_provider(crypto)
            .with_protocol_versions(&[version])
            .unwrap()
            .with_root_certificates(roots);
        let mut config = match identity {
            None => builder.with_no_client_auth(),
            Some(Pair { certificate, key }) => {
                let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap();
                builder.with_client_auth_cert(vec![parse(certificate)], key).unwrap()
            }
        };
        config.alpn_protocols = vec![b"h2".to_vec()];
        config
    }
}
