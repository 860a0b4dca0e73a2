"""Turns the PEM certificates on standard input into a trust store for Java, on standard output."""

import sys

from cryptography.hazmat.primitives.serialization import NoEncryption, pkcs12
from cryptography.x509 import load_pem_x509_certificates

certificates = load_pem_x509_certificates(sys.stdin.buffer.read())
named = [pkcs12.PKCS12Certificate(each, str(number).encode()) for number, each in enumerate(certificates)]
sys.stdout.buffer.write(pkcs12.serialize_java_truststore(named, NoEncryption()))
