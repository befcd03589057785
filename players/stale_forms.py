"""Refuses a form whose page was drawn for another player, or before its object changed.

`{% csrf_token %}` draws both markers: `whose`, which needs nothing of a view, and `about`, with
the facts that the view names in its `@about`. A request is not checked for one that it lacks.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import wraps
from typing import Any, NamedTuple, TypeVar, cast
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import Resolver404, resolve
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from players import whose
from players.visitors import GUEST_COOKIE, visitor_of, visitor_with

View = TypeVar("View", bound=Callable[..., Any])

FIELD = "about"
# The fields that people type in. A refusal shows their text, so that it isn't lost.
TYPED = ("name", "nickname", "username", "login", "email", "deal", "text", "english", "starts_at")


class Fact(NamedTuple):
    """Something that a page showed, and that a press on it takes for granted."""

    name: str
    value: object  # Compared by its `repr`, so a number, a string or a tuple of them.
    news: str  # A sentence for someone whose page showed another value.
    matters: bool = True  # False if the button that was pressed does the same either way.

    @property
    def token(self) -> str:
        digest = salted_hmac(__name__, repr(self.value), algorithm="sha256").hexdigest()
        return f"{self.name}:{digest[:12]}"


class NoFacts(Enum):
    NOTHING = auto()  # A press means the same whatever has happened since.
    ITS_ADDRESS = auto()  # That or a field names the object, and the view says if it has moved on.


NOTHING, ITS_ADDRESS = NoFacts.NOTHING, NoFacts.ITS_ADDRESS


class Stale(Exception):
    """In words for the player."""


def about(facts: Callable[..., Sequence[Fact]] | NoFacts) -> Callable[[View], View]:
    """Says what a view's form is about. `facts` is called with the view's own arguments."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if not isinstance(facts, NoFacts):
                # Before the view reads, so that the marker is never newer than its page.
                require(request, facts(request, *args, **kwargs))
            return view(request, *args, **kwargs)

        checked.__dict__["about"] = facts
        return cast("View", checked)

    return decorate


def repeated_while(stands: Callable[..., bool]) -> Callable[[View], View]:
    """For a form with `data-keeps-key`, whose repeat leads to what it made instead of to a twin.

    `stands` takes the player and the arguments in that thing's address. Once it is false, the
    stored answer would be untrue, so the form is applied anew.
    """

    def decorate(view: View) -> View:
        view.__dict__["stands"] = stands
        return view

    return decorate


def answer_stands(request: HttpRequest, answer: HttpResponse) -> bool:
    """Whether a form's stored answer is still true. Runs before the session's middleware."""
    guest = answer.cookies.get(GUEST_COOKIE)
    is_new_guest = guest and guest.value != request.COOKIES[GUEST_COOKIE]
    if is_new_guest or settings.SESSION_COOKIE_NAME in answer.cookies:
        return True  # The form itself may have changed who the player is, as a log-in does.
    visitor = visitor_with(request.COOKIES)
    if visitor is None or whose.change_since(request.POST.get(whose.FIELD, ""), visitor):
        return False
    with suppress(Resolver404):
        if stands := getattr(resolve(request.path_info).func, "stands", None):
            made = resolve(answer.get("Location", "")).kwargs
            return bool(visitor.player and stands(visitor.player, **made))
    return True


def require(request: HttpRequest, facts: Sequence[Fact]) -> None:
    """Raises Stale unless the form's facts still hold. Any page in answer carries these."""
    request.__dict__["facts"] = facts
    # A live page has a marker from when it was loaded, and a newer one in a pushed region.
    shown = " ".join(request.POST.getlist(FIELD)).split()
    names = {token.rpartition(":")[0] for token in shown}
    changed = [each for each in facts if each.name in names and each.token not in shown]
    if news := [each.news for each in changed if each.matters]:
        raise Stale(" ".join(dict.fromkeys(news)))


def facts_of(request: HttpRequest | None) -> Sequence[Fact]:
    return getattr(request, "facts", ())


def marker_of(facts: Iterable[Fact]) -> str:
    return " ".join(each.token for each in facts)


class RefuseStaleForms(MiddlewareMixin):
    """A link that acts for its player, such as the download, has `whose` in its query."""

    def process_view(self, request: HttpRequest, *_view: object) -> HttpResponse | None:
        return refusal_of_another_player(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Stale):
            return None
        return _refusal(request, " ".join([str(error), _("Nothing was changed.")]), _typed(request))


def refusal_of_another_player(request: HttpRequest, *, echo: bool = True) -> HttpResponse | None:
    marker = request.POST.get(whose.FIELD) or request.GET.get(whose.FIELD)
    if not marker or (change := whose.change_since(marker, visitor_of(request))) is None:
        return None
    reason = _("%(reason)s, so nothing changed.") % {"reason": change.clause}
    return _refusal(request, reason, _typed(request) if echo else [], change.log_in_helps)


def _typed(request: HttpRequest) -> list[str]:
    return [text for name in TYPED if (text := request.POST.get(name, "").strip())]


def _refusal(
    request: HttpRequest, reason: str, typed: list[str], log_in_helps: bool = False
) -> HttpResponse:
    """For htmx it is a dialog, which forms.js lays over the page and its typed text."""
    context = {"reason": reason, "typed": typed, "log_in_helps": log_in_helps}
    context["page"] = _sending_page(request)
    if "HX-Request" not in request.headers:
        return render(request, "errors/stale_form.html", context, status=409)
    response = render(request, "errors/stale_form.html#dialog", context, status=409)
    response["Pyramide-Stale"] = "1"
    return response


def _sending_page(request: HttpRequest) -> str:
    origin = f"{request.scheme}://{request.get_host()}/"
    if not (referrer := request.headers.get("Referer", "")).startswith(origin):
        return "/"
    address = urlsplit(referrer)
    path = "/" + address.path.lstrip("/\\")  # Two slashes would name another host.
    return f"{path}?{address.query}" if address.query else path
