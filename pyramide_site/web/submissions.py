"""A form applies once, however often and however simultaneously it is sent.

Each drawing of a form carries an idempotency key, which `{% csrf_token %}` adds. The first POST
with a given key and content is applied, and a repeat is given the same response, cookies included.
"""

import hashlib
import json
import re
import time
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from cryptography.fernet import Fernet
from django.db import IntegrityError, OperationalError, transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from players.visitors.visitor import guest_token
from pyramide_site.web.middleware import unavailable
from storage import jobs
from storage.models import Submission
from storage.sqlite import writer_lock
from storage.threads import UNAVAILABLE, reconnecting

FIELD = "once"
REMEMBERED_FOR = timedelta(hours=1)
LEASE = timedelta(minutes=1)  # After which a form whose process died may be sent again.
PATIENCE_S, POLL_S = 15, 0.03
_KEY = re.compile("[0-9A-Za-z]{32,64}")


class ApplyOnce:
    """Comes before the CSRF check, which the repeat of a log-in would fail.

    That is safe because a response is only ever repeated to the guest cookie that it was made for.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if (identity := _identity(request)) is None:
            return self.get_response(request)
        # A response may hold a session's key, so only its own request can decrypt it.
        secret = hashlib.sha256(identity).digest()
        key, cipher = hashlib.sha256(secret).hexdigest(), Fernet(urlsafe_b64encode(secret))
        try:
            if earlier := _claim_or_wait(key):
                return _unpack(cipher.decrypt(earlier))
        except UNAVAILABLE as error:
            return unavailable(request, error)
        response = self.get_response(request)
        claim = Submission.objects.filter(key=key)
        with suppress(*UNAVAILABLE), writer_lock():
            if _was_applied(request, response):
                sealed = cipher.encrypt(_pack(response)).decode()
                claim.update(response=sealed, expires_at=timezone.now() + REMEMBERED_FOR)
            else:
                claim.delete()
        return response


class ForgetSubmissions(jobs.Task):
    name = "submissions"

    def due(self) -> list[str]:
        return ["expired"] if Submission.objects.expired().exists() else []

    def store(self, argument: str, result: None) -> None:
        Submission.objects.expired().delete()


def _identity(request: HttpRequest) -> bytes | None:
    """None for a request that has no key, as from a script."""
    browser = guest_token(request.COOKIES)
    if request.method != "POST" or not browser or not _KEY.fullmatch(request.POST.get(FIELD, "")):
        return None
    fields = sorted(each for each in request.POST.lists() if each[0] != "csrfmiddlewaretoken")
    return json.dumps([browser, request.get_full_path(), _is_htmx(request), fields]).encode()


def _is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def _was_applied(request: HttpRequest, response: HttpResponse) -> bool:
    """A form that is drawn again, with its errors, has changed nothing and may be retried."""
    return response.status_code < 400 and (response.status_code != 200 or _is_htmx(request))


def _claim_or_wait(key: str) -> str | None:
    """The earlier response, or None if it is for this request to apply the form."""
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        earlier = reconnecting(Submission.objects.filter(key=key).first)
        if earlier is None or earlier.expires_at <= timezone.now():
            if _claim(key):
                return None
        elif earlier.response:
            return earlier.response
        time.sleep(POLL_S)
    raise OperationalError("The same form is still being applied")


def _claim(key: str) -> bool:
    try:
        with writer_lock(), transaction.atomic():
            Submission.objects.expired().filter(key=key).delete()
            Submission.objects.create(key=key, expires_at=timezone.now() + LEASE)
    except IntegrityError:
        return False
    return True


def _pack(response: HttpResponse) -> bytes:
    cookies = {name: [morsel.value, dict(morsel)] for name, morsel in response.cookies.items()}
    parts = [response.status_code, dict(response.headers), cookies, response.text]
    return zlib.compress(json.dumps(parts).encode())


def _unpack(packed: bytes) -> HttpResponse:
    status, headers, cookies, text = json.loads(zlib.decompress(packed))
    response = HttpResponse(text, status=status, headers=headers)
    for name, (value, attributes) in cookies.items():
        response.cookies[name] = value
        response.cookies[name].update(attributes)
    return response
