"""Certificates in the shape that Crossplane issues (internal/initializer/tls.go).

The shape is unusual, and some TLS libraries refuse it: the CA and its leaves
share one subject and one serial number, no leaf has an authority key ID, and
the keys are RSA in PKCS#1.
"""

import warnings
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID


def issue(folder: Path) -> None:
    """Writes `client/` and `server/`, each with ca.crt, tls.crt and tls.key."""
    ca_key = rsa.generate_private_key(65537, 2048)
    ca = (
        _template(ca_key, is_ca=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(ca_key.public_key()), critical=False)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("crossplane-root-ca")]), critical=False)
        .sign(ca_key, SHA256())
    )
    leaves = [
        ("client", ExtendedKeyUsageOID.CLIENT_AUTH, x509.DNSName("crossplane.crossplane-system")),
        ("server", ExtendedKeyUsageOID.SERVER_AUTH, x509.IPAddress(ip_address("127.0.0.1"))),
    ]
    for side, usage, name in leaves:
        key = rsa.generate_private_key(65537, 2048)
        leaf = (
            _template(key, is_ca=False)
            .add_extension(x509.ExtendedKeyUsage([usage]), critical=False)
            .add_extension(x509.SubjectAlternativeName([name]), critical=False)
            .sign(ca_key, SHA256())
        )
        (folder / side).mkdir(parents=True)
        (folder / side / "ca.crt").write_bytes(ca.public_bytes(Encoding.PEM))
        (folder / side / "tls.crt").write_bytes(leaf.public_bytes(Encoding.PEM))
        (folder / side / "tls.key").write_bytes(
            key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption())
        )


def _template(key: rsa.RSAPrivateKey, *, is_ca: bool) -> x509.CertificateBuilder:
    # "Earth" is no country code, which the library warns of.
    with warnings.catch_warnings(action="ignore"):
        subject = x509.Name(
            [
                x509.NameAttribute(NameOID.COUNTRY_NAME, "Earth", _validate=False),
                x509.NameAttribute(NameOID.STATE_OR_PROVINCE_NAME, "Earth"),
                x509.NameAttribute(NameOID.LOCALITY_NAME, "Earth"),
                x509.NameAttribute(NameOID.ORGANIZATION_NAME, "Crossplane"),
                x509.NameAttribute(NameOID.COMMON_NAME, "Crossplane"),
            ]
        )
    usage = x509.KeyUsage(
        digital_signature=not is_ca,
        key_encipherment=not is_ca,
        data_encipherment=not is_ca,
        key_cert_sign=is_ca,
        crl_sign=is_ca,
        content_commitment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
    now = datetime.now(UTC)
    return (
        x509.CertificateBuilder(subject, subject, key.public_key(), 2022, now, now + timedelta(days=3650))
        .add_extension(x509.BasicConstraints(ca=is_ca, path_length=None), critical=True)
        .add_extension(usage, critical=True)
    )
