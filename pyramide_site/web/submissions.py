"""A form applies once, however often and however simultaneously it is sent.

Each drawing of a form carries an idempotency key, which `{% csrf_token %}` adds. The first POST
with a given key and content is applied, and a repeat is given the same response, cookies included.
The response is stored in the transaction of the form's effect, so a crash leaves both or neither.
"""

import hashlib
import json
import re
import zlib
from base64 import urlsafe_b64encode
from contextlib import suppress
from datetime import timedelta

from cryptography.fernet import Fernet
from django.db import IntegrityError, connection
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from players.stale_forms import answer_stands
from players.visitors import guest_token
from pyramide_site.web.middleware import View, unavailable
from storage import jobs
from storage.models import Submission
from storage.threads import UNAVAILABLE, ping, reconnecting
from storage.transactions import form_transaction

FIELD = "once"
REMEMBERED_FOR = timedelta(hours=1)
_KEY = re.compile("[0-9A-Za-z]{32,64}")


class ApplyOnce:
    """Comes before the CSRF check, which the repeat of a log-in would fail.

    That is safe because a response is only ever repeated to the guest cookie that it was made for.
    """

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        is_form = request.method == "POST"
        record = _Record(identity) if is_form and (identity := _identity(request)) else None
        try:
            if is_form or connection.vendor != "sqlite":
                reconnecting(ping)  # A view can't be run twice, so find a dead connection first.
            if not is_form:
                return self.get_response(request)
            if record and (earlier := record.response()):
                if answer_stands(request, earlier):
                    return earlier
                record.disregard()
            return self._apply(request, record)
        except UNAVAILABLE as error:
            return unavailable(request, error)

    def _apply(self, request: HttpRequest, record: "_Record | None") -> HttpResponse:
        """A refusal keeps what it wrote, such as that its page has shown a notice."""
        try:
            with suppress(_Crashed), form_transaction():
                response = self.get_response(request)
                # A session that could not be saved is a 400.
                if response.status_code == 400 or response.status_code >= 500:
                    raise _Crashed
                if record and _was_applied(request, response):
                    record.store(response)
                    return response
        except IntegrityError as error:  # The key is taken, or a row that it refers to has gone.
            response = unavailable(request, error)
        # Another process may have applied the same form meanwhile.
        return (record and record.response()) or response


class _Crashed(Exception):
    """Rolls back, since Django has turned the view's own exception into a response."""


class _Record:
    """A response may hold a session's key, so only its own request can decrypt it."""

    def __init__(self, identity: bytes) -> None:
        secret = hashlib.sha256(identity).digest()
        self._key = hashlib.sha256(secret).hexdigest()
        self._cipher = Fernet(urlsafe_b64encode(secret))
        self._read = self._outdated = ""

    def response(self) -> HttpResponse | None:
        row = Submission.objects.filter(key=self._key, expires_at__gt=timezone.now()).first()
        self._read = row.response if row else ""
        is_valid = self._read not in ("", self._outdated)
        return _unpack(self._cipher.decrypt(self._read)) if is_valid else None

    def disregard(self) -> None:
        """The response that was just read gives way, but not one that another process stores."""
        self._outdated = self._read

    def store(self, response: HttpResponse) -> None:
        sealed = self._cipher.encrypt(_pack(response)).decode()
        replaced = Submission.expired() | Submission.objects.filter(response=self._outdated)
        replaced.filter(key=self._key).delete()
        expires_at = timezone.now() + REMEMBERED_FOR
        Submission.objects.create(key=self._key, response=sealed, expires_at=expires_at)


class ForgetSubmissions(jobs.Task):
    name = "submissions"
    can_wait = True
    needs_steady_clock = True

    def due(self) -> list[str]:
        return ["expired"] if Submission.expired().exists() else []

    def store(self, argument: str, result: None) -> None:
        Submission.expired().delete()


def _identity(request: HttpRequest) -> bytes | None:
    """None for a request that has no key, as from a script."""
    browser = guest_token(request.COOKIES)
    if not browser or not _KEY.fullmatch(request.POST.get(FIELD, "")):
        return None
    fields = sorted(each for each in request.POST.lists() if each[0] != "csrfmiddlewaretoken")
    return json.dumps([browser, request.get_full_path(), _is_htmx(request), fields]).encode()


def _is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def _was_applied(request: HttpRequest, response: HttpResponse) -> bool:
    """A form that is drawn again, with its errors, has changed nothing and may be retried."""
    return response.status_code < 400 and (response.status_code != 200 or _is_htmx(request))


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
