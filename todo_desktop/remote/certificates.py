"""Deciding whether a server is who it claims to be."""

import hashlib
import re
import ssl
from dataclasses import dataclass
from datetime import date

from todo_desktop.errors import UserError
from todo_desktop.remote.errors import NeedsAttention, Unreachable


@dataclass(frozen=True, slots=True)
class Certificate:
    subject: str
    issuer: str
    expires: date
    fingerprint: str


class UntrustedCertificate(Unreachable):
    """The user may look at the certificate and pin it. It may also be a hotel's network, and pass by itself."""

    def __init__(self, text: str, der: bytes) -> None:
        from cryptography import x509

        super().__init__(f"{text} No password was sent.")
        parsed = x509.load_der_x509_certificate(der)
        self.certificate = Certificate(
            printable(parsed.subject.rfc4514_string()),
            printable(parsed.issuer.rfc4514_string()),
            parsed.not_valid_after_utc.date(),
            fingerprint(der),
        )


def fingerprint(der: bytes) -> str:
    return hashlib.sha256(der).digest().hex(":").upper()


def read_fingerprint(typed: str | None) -> str | None:
    """In the form that `fingerprint` gives, however it was spaced."""
    digits = re.sub(r"[\s:]", "", typed or "")
    if typed and not re.fullmatch(r"[0-9a-fA-F]{64}", digits):
        raise UserError("A certificate's SHA-256 fingerprint has 64 hexadecimal digits.")
    return bytes.fromhex(digits).hex(":").upper() or None


def printable(text: str) -> str:
    """A server's own words, made short and safe to show."""
    return "".join(filter(str.isprintable, text[:200]))


def verifying_context(ca_file: str | None) -> ssl.SSLContext:
    if ca_file is None:
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise NeedsAttention(f"Cannot use the CA file {ca_file}: {cause}.") from None


def inspecting_context() -> ssl.SSLContext:
    """Accepts any certificate, so the caller must check its fingerprint before sending anything."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context
