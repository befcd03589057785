"""A push service on loopback, and the browser behind it. Written from the RFCs, not the library."""

import atexit
import json
import secrets
import socket
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.waiting import PATIENCE_S

SILENCE = None


def _encoded(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def _decoded(text):
    return urlsafe_b64decode(text + "==")


def _public_key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


def _derived(secret, salt, info, length):
    return HKDF(hashes.SHA256(), length, salt, info).derive(secret)


@cache
def _refusing_socket():
    """Bound and not listening, so that nobody else can have its port."""
    held = socket.socket()
    held.bind(("127.0.0.1", 0))
    atexit.register(held.close)
    return held


class Subscription:
    """Without a port, its service is down."""

    def __init__(self, port=None, site_key=""):
        self.origin = f"http://127.0.0.1:{port or _refusing_socket().getsockname()[1]}"
        self.site_key, self.path = site_key, f"/{secrets.token_hex(8)}"
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        self._point = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.answer = (201, {})
        self.pushes = []  # Each one that was rightly signed and encrypted, however it was answered.

    @property
    def fields(self):
        keys = {"p256dh": _encoded(self._point), "auth": _encoded(self._auth)}
        return {"endpoint": self.origin + self.path, **keys}

    def receive(self, headers, body):
        assert headers["Content-Encoding"] == "aes128gcm"
        sender = self._verified(headers["Authorization"])
        self.pushes.append(self._decrypted(body) | {"ttl": int(headers["TTL"]), "from": sender})

    def _verified(self, authorization):
        scheme, _, rest = authorization.partition(" ")
        given = dict(part.strip().split("=", 1) for part in rest.split(","))
        assert (scheme, given["k"]) == ("vapid", self.site_key)
        signed, _, signature = given["t"].rpartition(".")
        raw = _decoded(signature)
        der = encode_dss_signature(int.from_bytes(raw[:32]), int.from_bytes(raw[32:]))
        _public_key(_decoded(self.site_key)).verify(der, signed.encode(), ec.ECDSA(hashes.SHA256()))
        head, claims = (json.loads(_decoded(part)) for part in signed.split("."))
        assert (head["alg"], claims["aud"]) == ("ES256", self.origin)
        assert 0 < claims["exp"] - time.time() <= 24 * 3600
        return claims["sub"]

    def _decrypted(self, body):
        salt, sender, record = body[:16], body[21:86], body[86:]
        shared = self._key.exchange(ec.ECDH(), _public_key(sender))
        secret = _derived(shared, self._auth, b"WebPush: info\0" + self._point + sender, 32)
        key = _derived(secret, salt, b"Content-Encoding: aes128gcm\0", 16)
        nonce = _derived(secret, salt, b"Content-Encoding: nonce\0", 12)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded.endswith(b"\2")
        return json.loads(padded[:-1])


class PushService(ThreadingHTTPServer):
    """Leaving it fails the test if any request was not a valid push."""

    request_queue_size = 100

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.subscriptions, self.faults, self.closing = {}, [], threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()
        assert self.faults == []

    def subscribe(self, site_key):
        made = Subscription(self.server_port, site_key)
        self.subscriptions[made.path] = made
        return made


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            subscription = self.server.subscriptions[self.path]
            answer = subscription.answer
            subscription.receive(self.headers, body)
        except Exception as error:
            self.server.faults.append(error)
            answer = (403, {})
        if answer is SILENCE:
            self.server.closing.wait(PATIENCE_S)
            return
        self.send_response(answer[0])
        for name, value in {"Content-Length": "0", **answer[1]}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_line):
        pass


def key_on(page):
    return page.partition('data-key="')[2].partition('"')[0]
