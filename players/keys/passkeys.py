"""Saves a passkey, and finds whose one is. `webauthn` is slow to import, so that waits."""

import hashlib
import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from ipaddress import ip_address

from django.core import signing
from django.db import IntegrityError
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils import timezone
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from django.utils.translation import gettext as _

from players.keys.models import Passkey, SpentChallenge
from players.models import Player
from players.visitors import GUEST_COOKIE, fingerprint, visitor_of
from realtime import limits
from storage.transactions import locked, write

GOOD_FOR = timedelta(minutes=5)
# Far longer than a challenge is good for, in case the clock is set back.
SPENT_KEPT = timedelta(days=1)
LONGEST_ID = 1023


class Refused(Exception):
    """In words for the player."""


def obstacle(request: HttpRequest) -> str:
    """Why no browser can use a passkey at this address, or nothing if one can."""
    host = host_of(request)
    try:
        ip_address(host.strip("[]"))
    except ValueError:
        if request.is_secure() or f".{host}".endswith(".localhost"):
            return ""
        return _("Passkeys don’t work here, since the site is opened without HTTPS.")
    return _("Passkeys don’t work here, since the site is opened by an IP address.")


def host_of(request: HttpRequest) -> str:
    """The RP id. Django has checked it against `ALLOWED_HOSTS`."""
    return split_domain_port(request.get_host())[0]


def options_to_save(request: HttpRequest) -> str:
    """As JSON, for `navigator.credentials.create`. Stores nothing."""
    import webauthn
    from webauthn.helpers import structs

    visitor, host = visitor_of(request), host_of(request)
    saved = list(visitor.player.passkeys.all()) if visitor.player else []
    limits.PASSKEYS_PER_PLAYER.check(len(saved) + 1)  # Before the authenticator keeps one in vain.
    challenge = _signer(request, saving=True).sign(secrets.token_urlsafe()).encode()
    options = webauthn.generate_registration_options(
        rp_id=host,
        rp_name="Pyramidekabale",
        user_id=_user_handle(challenge),
        user_name=visitor.plain_name,
        challenge=challenge,
        timeout=GOOD_FOR.seconds * 1000,
        authenticator_selection=structs.AuthenticatorSelectionCriteria(
            resident_key=structs.ResidentKeyRequirement.REQUIRED
        ),
        exclude_credentials=[
            structs.PublicKeyCredentialDescriptor(urlsafe_base64_decode(each.credential_id))
            for each in saved
            if each.host == host and not each.is_waiting
        ],
    )
    return webauthn.options_to_json(options)


def options_to_use(request: HttpRequest) -> str:
    """As JSON, for `navigator.credentials.get`. Stores nothing, and names no passkey."""
    import webauthn

    options = webauthn.generate_authentication_options(
        rp_id=host_of(request),
        challenge=_signer(request, saving=False).sign(secrets.token_urlsafe()).encode(),
        timeout=GOOD_FOR.seconds * 1000,
    )
    return webauthn.options_to_json(options)


def verify_new(request: HttpRequest, answer: str) -> tuple[Passkey, bytes]:
    """The passkey and its challenge, for `save`."""
    import webauthn
    from webauthn import helpers

    with _refusing_faults():
        credential = helpers.parse_registration_credential_json(answer)
        challenge = _challenge_in(credential.response.client_data_json, request, saving=True)
        verified = webauthn.verify_registration_response(
            credential=credential,
            expected_challenge=challenge,
            expected_rp_id=host_of(request),
            expected_origin=_origin(request),
        )
        if len(verified.credential_id) > LONGEST_ID:
            raise ValueError("The credential's id is too long")
    passkey = Passkey(
        credential_id=urlsafe_base64_encode(verified.credential_id),
        public_key=urlsafe_base64_encode(verified.credential_public_key),
        user_handle=urlsafe_base64_encode(_user_handle(challenge)),
        host=host_of(request),
        sign_count=verified.sign_count,
    )
    return passkey, challenge


def save(passkey: Passkey, challenge: bytes, player: Player) -> None:
    passkey.player = player
    try:
        with write(player):
            limits.PASSKEYS_PER_PLAYER.check(player.passkeys.count() + 1)
            _spend(challenge)
            passkey.save()
    except IntegrityError:
        raise Refused(_("That passkey is saved already.")) from None


def verify(request: HttpRequest, answer: str) -> Passkey:
    """Uses up the challenge, and returns the passkey that has signed it."""
    import webauthn
    from webauthn import helpers

    with _refusing_faults():
        credential = helpers.parse_authentication_credential_json(answer)
        challenge = _challenge_in(credential.response.client_data_json, request, saving=False)
    known = Passkey.objects.filter(
        credential_id=urlsafe_base64_encode(credential.raw_id),
        user_handle=urlsafe_base64_encode(credential.response.user_handle or b""),
        host=host_of(request),
        player__is_active=True,
    )
    if (passkey := known.select_related("player").first()) is None:
        raise Refused(
            _("This site doesn’t know that passkey. It has been removed, or its player deleted.")
        )
    with _refusing_faults():
        verified = webauthn.verify_authentication_response(
            credential=credential,
            expected_challenge=challenge,
            expected_rp_id=passkey.host,
            expected_origin=_origin(request),
            credential_public_key=urlsafe_base64_decode(passkey.public_key),
            credential_current_sign_count=passkey.sign_count,
        )
    if passkey.is_waiting:
        raise Refused(
            _(
                "That passkey’s guest has become part of another player, who must first let it "
                "in under Devices on My page."
            )
        )
    _spend(challenge)
    passkey.sign_count = verified.new_sign_count
    return passkey


def note_use(passkey: Passkey) -> None:
    """With its player locked. Refuses one that has gone or changed hands since `verify`."""
    row = Passkey.objects.filter(pk=passkey.pk, player=passkey.player_id, is_waiting=False)
    if not row.update(sign_count=passkey.sign_count, used_at=timezone.now()):
        raise Refused(_("That passkey has been removed."))


def _origin(request: HttpRequest) -> str:
    return f"{request.scheme}://{request.get_host()}".lower()


def _signer(request: HttpRequest, *, saving: bool) -> signing.TimestampSigner:
    """A challenge is signed for one browser and one purpose, so it needn't be stored."""
    purpose = f"save for {visitor_of(request).identity}" if saving else "use"
    return signing.TimestampSigner(salt=f"{__name__} {request.COOKIES[GUEST_COOKIE]} {purpose}")


def _challenge_in(client_data: bytes, request: HttpRequest, *, saving: bool) -> bytes:
    challenge = urlsafe_base64_decode(json.loads(client_data)["challenge"])
    try:
        _signer(request, saving=saving).unsign(challenge.decode(), max_age=GOOD_FOR)
    except signing.SignatureExpired:
        raise Refused(_("That took too long, so nothing changed. Try again.")) from None
    return challenge


def _user_handle(challenge: bytes) -> bytes:
    """As random as the challenge, and so known again when the answer comes."""
    return hashlib.sha256(challenge).digest()


def _spend(challenge: bytes) -> None:
    try:
        with write():
            SpentChallenge.objects.create(digest=fingerprint(challenge.decode()))
    except IntegrityError:
        raise Refused(_("That answer from your passkey has been used. Try again.")) from None
    old = SpentChallenge.objects.filter(spent_at__lt=timezone.now() - SPENT_KEPT)
    with write():  # Skips what another request is deleting, since either may hold a player's lock.
        free = locked(old, to_delete=True, skip_busy=True)[:100]
        old.filter(pk__in=[each.pk for each in free]).delete()


@contextmanager
def _refusing_faults() -> Iterator[None]:
    """For what reads the browser's answer, and not the database."""
    try:
        yield
    except Refused:
        raise
    except Exception as error:  # Besides its own, `webauthn` lets its parsers' errors through.
        raise Refused(_("That passkey could not be checked, so nothing changed.")) from error
