"""The pages that save, use, let in and remove a passkey."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from players.account import being_a_guest
from players.devices import browsers
from players.keys import passkeys
from players.keys.models import Passkey
from players.stale_forms import ITS_ADDRESS, NOTHING, Stale, about
from players.visitors import visitor_of
from profiles.accounts.becoming import become, require_still
from realtime import limits
from realtime.links import next_url
from storage.transactions import write


@require_safe
def options_to_save(request: HttpRequest) -> HttpResponse:
    return _options(request, passkeys.options_to_save)


@require_safe
def options_to_use(request: HttpRequest) -> HttpResponse:
    return _options(request, passkeys.options_to_use)


@never_cache
def _options(request: HttpRequest, of: Callable[[HttpRequest], str]) -> HttpResponse:
    """Fetched at the press, so that a page that has been open for long still works."""
    visitor_of(request)  # So that the browser gets the cookie that the challenge is bound to.
    try:
        return HttpResponse(of(request), content_type="application/json")
    except limits.OverLimit as error:
        return JsonResponse({"refusal": error.text}, **error.as_http)


@require_POST
@about(NOTHING)
def save(request: HttpRequest) -> HttpResponse:
    limits.ACCOUNT_CHANGES.spend()
    try:
        passkey, challenge = passkeys.verify_new(request, request.POST.get("credential", ""))
        passkey.name = browsers.name_of(request)
        with write(player := visitor_of(request).stored_player()):
            require_still(request, player)
            passkeys.save(passkey, challenge, player)
    except passkeys.Refused as refusal:
        messages.error(request, str(refusal))
    else:
        text = _("Your passkey is saved. Use it under Log in, and you are %(name)s again.")
        messages.success(request, text % {"name": passkey.player.name})
    return redirect(next_url(request, "devices"))


@require_POST
@about(being_a_guest)
def use(request: HttpRequest) -> HttpResponse:
    limits.LOG_INS.spend()
    onward = next_url(request, "home")
    try:
        passkey = passkeys.verify(request, request.POST.get("credential", ""))
        with write(*filter(None, [visitor_of(request).player, passkey.player])):
            passkeys.note_use(passkey)
            become(request, passkey.player)
    except passkeys.Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(reverse("account_login") + "?" + urlencode({"next": onward}))
    messages.success(request, _("Welcome back, %(name)s.") % {"name": passkey.player.name})
    return redirect(onward)


@about(ITS_ADDRESS)
def let_in(request: HttpRequest, number: int) -> HttpResponse:
    passkey = _own(request, number)
    if request.method != "POST":
        names = {"passkey": passkey, "name": passkey.player.name}
        return _asking(
            request,
            _("Let in the passkey from %(passkey)s?") % names,
            _("Whoever has it can then play as %(name)s.") % names,
            _("Yes, let it in"),
        )
    with write(passkey.player):
        require_still(request, passkey.player)
        passkey.player.passkeys.filter(pk=number).update(is_waiting=False)
    messages.success(request, _("The passkey from %(passkey)s now works.") % {"passkey": passkey})
    return redirect("devices")


@about(ITS_ADDRESS)
def remove(request: HttpRequest, number: int) -> HttpResponse:
    passkey = _own(request, number)
    if request.method != "POST":
        return _asking(
            request,
            _("Remove the passkey from %(passkey)s?") % {"passkey": passkey},
            _("It can then no longer bring you back. Devices that have used it stay logged in."),
            _("Yes, remove it"),
        )
    with write(passkey.player):
        require_still(request, passkey.player)
        passkey.player.passkeys.filter(pk=number).delete()
    messages.success(request, _("The passkey from %(passkey)s is removed.") % {"passkey": passkey})
    return redirect("devices")


def _own(request: HttpRequest, number: int) -> Passkey:
    player = visitor_of(request).player
    if passkey := player.passkeys.filter(pk=number).first() if player else None:
        return passkey
    raise Stale(_("That passkey has been removed."))


def _asking(request: HttpRequest, question: str, consequence: str, button: str) -> HttpResponse:
    context = {"question": question, "consequence": consequence, "button": button}
    return render(request, "parts/confirm.html", context | {"back_url": reverse("devices")})
