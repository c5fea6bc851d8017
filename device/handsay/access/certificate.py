"""The phone listener's certificate: the owner's, or one that the box makes."""

import hashlib
import os
import re
import ssl
import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from handsay.errors import HandsayError, InputError
from handsay.files import replacing
from handsay.settings import host_name

FILE_NAME = "certificate.pem"
VALID = datetime(1970, 1, 2, tzinfo=UTC), datetime(2099, 1, 1, tzinfo=UTC)
"""Fixed, because the box's clock may be years out when it is made."""


@dataclass(frozen=True)
class Certificate:
    context: ssl.SSLContext
    fingerprint: str
    """SHA-256, as browsers show it."""
    names: tuple[str, ...] = ()
    supplied: bool = False


def supplied_certificate(path: Path, key: Path | None) -> Certificate:
    from cryptography import x509  # Large, and not needed on most starts.

    try:
        loaded = _load(path, key)
        extensions = x509.load_pem_x509_certificate(path.read_bytes()).extensions
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot use the certificate {path}. It and its key must be readable PEM files that "
            "belong together, with no password."
        ) from error
    names = [
        name.lower()
        for extension in extensions
        if isinstance(extension.value, x509.SubjectAlternativeName)
        for name in extension.value.get_values_for_type(x509.DNSName)
    ]
    return Certificate(loaded.context, loaded.fingerprint, tuple(names), supplied=True)


def own_certificate(data_dir: Path) -> Certificate:
    """It is made once and kept, so that phones are warned only once."""
    path = data_dir / FILE_NAME
    try:
        return _load(path)
    except (OSError, ValueError):
        content = _self_signed()
    try:
        with replacing(path) as file:
            os.fchmod(file.fileno(), 0o600)
            file.write(content)
        return _load(path)
    except HandsayError:  # The disk is full, and alerts must still reach the phones.
        memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
        with tempfile.NamedTemporaryFile(dir=memory, buffering=0) as passing:
            passing.write(content)
            return _load(Path(passing.name))


def _load(path: Path, key: Path | None = None) -> Certificate:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path, key, password="")
    pem = re.search(f"{ssl.PEM_HEADER}.*?{ssl.PEM_FOOTER}", path.read_text("latin-1"), re.DOTALL)
    digest = hashlib.sha256(ssl.PEM_cert_to_DER_cert(pem[0] if pem else "")).digest()
    return Certificate(context, digest.hex(":").upper())


def _self_signed() -> bytes:
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives import serialization as forms
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "handsay")])
    names = [x509.DNSName(name) for name in (f"{host_name()}.local", "localhost") if name.isascii()]
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(VALID[0])
        .not_valid_after(VALID[1])
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.oid.ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.PKCS8, forms.NoEncryption())
    return certificate.public_bytes(forms.Encoding.PEM) + private
