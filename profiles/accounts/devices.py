"""The list of a player's devices, and the pages on both sides of adding one."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from leaderboard.dailies import attempts
from players.devices import browsers, links
from players.models import Device, DeviceLink, Player
from players.stale_forms import ITS_ADDRESS, NOTHING, about
from players.visitors import list_log_in, visitor_of, waiting_text
from profiles.accounts import becoming
from realtime import limits
from realtime import links as addresses
from storage.transactions import write


@require_safe
def device_list(request: HttpRequest) -> HttpResponse:
    visitor = visitor_of(request)
    list_log_in(request)
    if visitor.device:
        browsers.note_use(visitor.device, request)
    listed = list(browsers.listed(visitor.player)) if visitor.player else []
    if not any(each.key == visitor.guest_key for each in listed):  # A guest's only one has no row.
        only = Device(key=visitor.guest_key, name=browsers.name_of(request))
        only.added_at = visitor.player.joined_at if visitor.player else None
        listed.append(only)
    listed.sort(key=lambda each: (each.key != visitor.guest_key, each.state != browsers.WAITING))
    waiting = None if visitor.account else browsers.find(visitor.guest_key).waiting
    context = {"devices": listed, "waits": waiting and waiting_text(waiting)}
    return render(request, "devices/list.html", context)


@require_POST
@about(NOTHING)
def add(request: HttpRequest) -> HttpResponse:
    visitor, name = visitor_of(request), browsers.name_of(request)
    player = visitor.stored_player()
    with write(Player(pk=player.pk)):
        becoming.require_still(request, player)
        return redirect("show_device_link", links.make(player, visitor.guest_key, name))


@require_safe
def show_link(request: HttpRequest, token: str) -> HttpResponse:
    link, address = links.find(token), reverse("device_link", args=[token])
    if link is None or link.player != visitor_of(request).player:
        return redirect(address)  # Someone has sent this page's address instead of the link.
    code = links.code_of(token)
    context = {
        "made": link,
        "link": addresses.to(address, request),
        "code": f"{code[:4]}-{code[4:]}",
    }
    return render(request, "devices/add.html", context)


@require_safe
def type_code(request: HttpRequest) -> HttpResponse:
    if not (typed := request.GET.get("code", "").strip()):
        return render(request, "devices/code.html")
    if secret := links.read(typed):
        return redirect("device_link", secret)
    return _code_box(request, typed, _("A code has eight letters and digits. Check it again."), 404)


@about(ITS_ADDRESS)
def open_link(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST changes anything, since a chat's preview fetches the link too."""
    visitor, code = visitor_of(request), secret if len(secret) == links.CODE_LENGTH else ""
    try:
        link = links.find(secret)
    except limits.OverLimit as refusal:
        response = _code_box(request, code, refusal.text, 429)
        response["Retry-After"] = refusal.limit.window_s
        return response
    if link is None:
        mistyped = _("There is no such code. Check it for a typing mistake.")
        fault = mistyped if code else _("There is no such link. Part of it may be missing.")
        return _code_box(request, code, fault, 404)
    player = link.player
    if player == visitor.player and (link.is_open or request.method == "POST"):
        text = _("This browser already plays as %(name)s. The link is for another device.")
        messages.info(request, text % {"name": player.name})
        return redirect("devices")
    if not link.is_open:
        return _dead(request, link, code)
    context = {"player": player, "has_games": visitor.player and visitor.player.games.exists()}
    try:
        becoming.check(request, player)
    except becoming.Refused as refusal:
        return render(request, "devices/confirm.html", context | {"refusal": refusal}, status=409)
    if request.method != "POST":
        return render(request, "devices/confirm.html", context)
    with write(*filter(None, [visitor.player, player])):
        if not links.use(link):
            return _dead(request, links.find(secret) or link, code)
        becoming.become(request, player)
    messages.success(request, _("This browser now plays as %(name)s") % {"name": player.name} + ".")
    return redirect("daily" if attempts.is_on_the_clock(player) else "home")


@about(ITS_ADDRESS)
def shut_out(request: HttpRequest, number: int) -> HttpResponse:
    player, device = _own_device(request, number)
    names = {"device": str(device), "name": player.name}
    if device.state == browsers.OUT:
        messages.info(request, _("That device is shut out already."))
    elif device.key == visitor_of(request).guest_key:
        messages.info(request, _("A device can only be shut out from another one."))
    elif request.method != "POST":
        consequence = _(
            "It stops playing as %(name)s at once, and your games stay with you. "
            "Whoever has your password, passkey or recovery code can come back."
        )
        context = {
            "question": _("Shut out %(device)s?") % names,
            "consequence": consequence % names,
            "button": _("Yes, shut it out"),
            "back_url": reverse("devices"),
        }
        return render(request, "parts/confirm.html", context)
    else:
        with write(Player(pk=player.pk)):
            becoming.require_still(request, player)
            browsers.shut_out(player, device)
        messages.success(request, _("%(device)s is shut out.") % names)
    return redirect("devices")


@require_POST
@about(ITS_ADDRESS)
def let_in(request: HttpRequest, number: int) -> HttpResponse:
    player, device = _own_device(request, number)
    if device.state == browsers.OUT:
        messages.info(request, _("That device is shut out already."))
    else:
        becoming.let_in(request, player, device)
        names = {"device": str(device), "name": player.name}
        messages.success(request, _("%(device)s now plays as %(name)s.") % names)
    return redirect("devices")


def _own_device(request: HttpRequest, number: int) -> tuple[Player, Device]:
    player = visitor_of(request).player
    if player is None or (device := player.devices.filter(pk=number).first()) is None:
        raise Http404
    return player, device


def _dead(request: HttpRequest, link: DeviceLink, code: str) -> HttpResponse:
    if link.used_at:
        fault = _("That link or code has been used. Make a new one on your other device.")
    else:
        fault = _("That link or code has expired. Make a new one on your other device.")
    return _code_box(request, code, fault, 410)


def _code_box(request: HttpRequest, code: str, fault: str, status: int) -> HttpResponse:
    return render(request, "devices/code.html", {"code": code, "fault": fault}, status=status)
