"""A passkey in software. Like a synced one, it keeps no count of its uses."""

import hashlib
import json
import secrets

import cbor2
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from django.utils.http import urlsafe_base64_encode as encoded

SAVE, USE = "/me/devices/passkeys/", "/accounts/passkey/"
ORIGIN = "http://testserver"
PRESENT_AND_VERIFIED, HAS_KEY = 0x05, 0x40


class Authenticator:
    def __init__(self, seed=None):
        seed = seed or secrets.randbits(127) + 1
        self._key, self._id = ec.derive_private_key(seed, ec.SECP256R1()), seed.to_bytes(16)

    def creation(self, browser, origin=ORIGIN):
        """The fields of the form that saves it."""
        options = browser.get(f"{SAVE}options/").json()
        self.host, self.user_handle = options["rp"]["id"], options["user"]["id"]
        point = self._key.public_key().public_numbers()
        key = cbor2.dumps({1: 2, 3: -7, -1: 1, -2: point.x.to_bytes(32), -3: point.y.to_bytes(32)})
        data = self._data(HAS_KEY) + bytes(16) + len(self._id).to_bytes(2) + self._id + key
        return self._fields(
            clientDataJSON=encoded(_client_data("create", options, origin)),
            attestationObject=encoded(
                cbor2.dumps({"fmt": "none", "attStmt": {}, "authData": data})
            ),
        )

    def assertion(self, browser, origin=ORIGIN):
        """The fields of the form that logs in with it."""
        client_data = _client_data("get", browser.get(f"{USE}options/").json(), origin)
        signed = self._data() + hashlib.sha256(client_data).digest()
        return self._fields(
            clientDataJSON=encoded(client_data),
            authenticatorData=encoded(self._data()),
            signature=encoded(self._key.sign(signed, ec.ECDSA(hashes.SHA256()))),
            userHandle=self.user_handle,
        )

    def saved_by(self, browser):
        browser.post(SAVE, self.creation(browser))
        browser.cookies.pop("messages")
        return self

    def _data(self, flags=0):
        host = hashlib.sha256(self.host.encode()).digest()
        return host + bytes([PRESENT_AND_VERIFIED | flags]) + bytes(4)

    def _fields(self, **response):
        named = {"id": encoded(self._id), "rawId": encoded(self._id), "type": "public-key"}
        return {"credential": json.dumps(named | {"response": response})}


def _client_data(kind, options, origin):
    data = {"type": f"webauthn.{kind}", "challenge": options["challenge"], "origin": origin}
    return json.dumps(data).encode()
