from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import patch_cache_control
from django.utils.functional import SimpleLazyObject

from players.models import Player
from players.visitors.visitor import GUEST_COOKIE, guest_token, new_token, visitor_of
from realtime import limits


class RememberVisitor:
    """Hands out the guest cookie, and makes it and a log-in last from the latest visit."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        known = guest_token(request.COOKIES)
        request.COOKIES[GUEST_COOKIE] = known or new_token()
        outer = limits.player.set(SimpleLazyObject(lambda: visitor_of(request).identity))
        try:
            response = self.get_response(request)
        finally:
            limits.player.reset(outer)
        # Another site's form arrives without our cookie, and must not replace the guest.
        is_ours = known or request.method in ("GET", "HEAD")
        if is_ours and "visitor" in request.__dict__ and response.status_code < 500:
            _remember(request, response, request.COOKIES[GUEST_COOKIE])
        return response


def _remember(request: HttpRequest, response: HttpResponse, token: str) -> None:
    response.set_cookie(
        GUEST_COOKIE,
        token,
        max_age=settings.SESSION_COOKIE_AGE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    patch_cache_control(response, private=True, no_cache=True)
    player = visitor_of(request).player
    if player and player.last_seen != timezone.localdate():
        Player.objects.filter(pk=player.pk).update(last_seen=timezone.localdate())
    today = timezone.localdate().isoformat()
    if request.user.is_authenticated and request.session.get("visited") != today:
        request.session["visited"] = today
