//! Mutual TLS.

use std::fs;
use std::path::Path;

use rustls::ClientConfig;
use rustls::version::{TLS12, TLS13};

use crate::support::caller::Caller;
use crate::support::certificates::{FIRST, SECOND};
use crate::support::runner::{Runner, on_loopback};

pub async fn serve(folder: &Path) -> Runner {
    Runner::start(on_loopback().arg("--tls-certs-dir").arg(folder)).await
}

/// Under TLS 1.3 a client learns that it was refused only when it reads.
pub async fn is_served(runner: &Runner, client: ClientConfig) -> bool {
    match Caller::tls(runner.address(), client).await {
        Ok(caller) => caller.call("").await.is_ok(),
        Err(_) => false,
    }
}

#[tokio::test]
async fn only_a_client_certificate_from_the_authority_is_let_in() {
    let folder = FIRST.folder();
    let runner = serve(folder.path()).await;
    for version in [&TLS12, &TLS13] {
        for (who, identity, served) in [
            ("no certificate", None, false),
            ("another authority's, with the same subject", Some(&SECOND.client), false),
            ("another function's server certificate", Some(&FIRST.server), false),
            ("Crossplane", Some(&FIRST.client), true),
        ] {
            let client = FIRST.trusting(identity, version);
            assert_eq!(is_served(&runner, client).await, served, "{who}, {version:?}");
        }
    }
    assert_eq!(runner.wait_for_log("TLS handshake failed").await["level"], "WARN");
}

#[tokio::test]
async fn new_files_apply_to_new_connections_and_leave_open_ones_alone() {
    let folder = FIRST.folder();
    let runner = serve(folder.path()).await;
    let open = Caller::tls(runner.address(), FIRST.crossplane()).await.unwrap();
    open.call("").await.unwrap();

    SECOND.mount(folder.path());
    assert!(is_served(&runner, SECOND.crossplane()).await);
    assert!(!is_served(&runner, SECOND.trusting(Some(&FIRST.client), &TLS13)).await);
    open.call("").await.unwrap();
    assert_eq!(runner.logged("reloaded the certificates").len(), 1);
}

#[tokio::test]
async fn unusable_files_are_reported_once_and_the_previous_ones_stay() {
    let folder = FIRST.folder();
    let runner = serve(folder.path()).await;
    let key = folder.path().join("tls.key");

    fs::write(&key, &SECOND.server.key).unwrap();
    for failures in [1, 2] {
        assert!(is_served(&runner, FIRST.crossplane()).await);
        assert!(is_served(&runner, FIRST.crossplane()).await);
        let counted = runner.metrics().value("function_emr_tls_reload_failures_total").await;
        assert_eq!(counted, Some(failures));
        let _ = fs::remove_file(&key);
    }
    assert_eq!(runner.logged("keeping the previous certificates").len(), 2);

    SECOND.mount(folder.path());
    assert!(is_served(&runner, SECOND.crossplane()).await);
}

#[tokio::test]
async fn files_saved_on_windows_and_bundles_of_authorities_work() {
    let folder = FIRST.folder();
    let bundle = format!("{}{}", FIRST.authority, SECOND.authority);
    let server = &FIRST.server;
    for (name, text) in
        [("ca.crt", &bundle), ("tls.crt", &server.certificate), ("tls.key", &server.key)]
    {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        fs::write(folder.path().join(name), saved).unwrap();
    }
    let runner = serve(folder.path()).await;
    for client in [&FIRST.client, &SECOND.client] {
        assert!(is_served(&runner, FIRST.trusting(Some(client), &TLS13)).await);
    }
}

#[test]
fn a_bad_folder_stops_the_start_and_names_the_file() {
    let not_der = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    for (name, text, expected) in [
        ("tls.crt", "", "tls.crt` is not a certificate in PEM format"),
        ("tls.key", "hunter2", "tls.key` is not an unencrypted private key in PEM format"),
        ("tls.key", &SECOND.server.key, "are not a usable pair"),
        ("ca.crt", &FIRST.server.key, "ca.crt` is not a certificate in PEM format"),
        ("ca.crt", not_der, "ca.crt` is not a usable certificate authority"),
    ] {
        let folder = FIRST.folder();
        fs::write(folder.path().join(name), text).unwrap();
        let output = on_loopback().arg("--tls-certs-dir").arg(folder.path()).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(error.contains(expected) && !error.contains("hunter2"), "{error}");
    }
}
