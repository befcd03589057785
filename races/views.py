"""Making and finding a room, and the room's own page."""

from contextlib import suppress

from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.utils.translation import get_language
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from game.dealing import rated_deals
from game.models import Game
from game.rendering.pages import board_of
from game.solver.difficulty import Level
from players.visitors.visitor import visitor_of
from races.display import rendering, snapshots
from races.display.presenter import present
from races.forms import REACTIONS, RoomForm
from races.lobby import quick, rooms
from races.models import LONGEST_IDLE, TIME_LIMIT, Room
from races.play import actions, rounds
from realtime import limits


@require_http_methods(["GET", "HEAD", "POST"])
def races(request: HttpRequest) -> HttpResponse:
    if request.method != "POST" and "code" in request.GET:
        return room_page(request, request.GET["code"])
    form = RoomForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return _front(request, form=form)
    rated_deals.stock_up(form.cleaned_data["level"])
    return redirect(rooms.create(visitor_of(request).stored_player(), form.cleaned_data["level"]))


@require_POST
def quick_race(request: HttpRequest) -> HttpResponse:
    room = quick.enter(visitor_of(request).stored_player())
    rated_deals.stock_up(Level(room.level))
    rounds.start_if_ready(room)
    return redirect(room)


@require_safe
def room_page(request: HttpRequest, code: str) -> HttpResponse:
    visitor = visitor_of(request)
    try:
        room = rooms.find(code)
        rooms.require_space(room, visitor.player)
    except rooms.Refused as error:
        return _front(request, error.status, fault=str(error), code=code)
    if request.path != room.get_absolute_url():
        return redirect(room)
    return _room(request, room)


@require_safe
def board(request: HttpRequest, code: str) -> HttpResponse:
    """A fragment: the player's own board in the room's latest race, if they have one."""
    try:
        room = rooms.find(code)
    except rooms.Refused:
        return HttpResponse()
    context = _own_board(request, room)
    return render(request, "game/board.html", context) if context else HttpResponse()


@require_POST
def act(request: HttpRequest, code: str) -> HttpResponse:
    """The room's socket shows the effect. The answer is only for a refusal."""
    is_swap = getattr(request, "htmx", False)
    try:
        limits.ROOM_ACTIONS.spend()
        room = rooms.find(code)
        player, sent = visitor_of(request).stored_player(), request.POST
        actions.perform(room, player, sent.get("do", ""), sent.get("nickname"))
    except (rooms.Refused, limits.OverLimit) as error:
        fault = error.text if isinstance(error, limits.OverLimit) else str(error)
        if is_swap:
            return render(request, "races/room/notice.html", {"fault": fault})
        return _front(request, getattr(error, "status", 429), fault=fault, code=code)
    return HttpResponse() if is_swap else redirect(room)


@require_POST
def leave(request: HttpRequest, code: str) -> HttpResponse:
    player = visitor_of(request).player
    with suppress(rooms.NoRoom):
        if player and (room := rooms.find(code)).seats.filter(player=player).exists():
            rounds.leave(room, player)
    return redirect("races")


def _front(request: HttpRequest, status: int = 200, **context: object) -> HttpResponse:
    player = visitor_of(request).player
    now = timezone.now()
    is_open = Q(is_quick=False, active_at__gt=now - LONGEST_IDLE) | Q(
        active_at__gt=now - TIME_LIMIT
    )
    open_rooms = Room.objects.filter(is_open)
    own = open_rooms.filter(seats__player=player).order_by("-active_at")[:3] if player else []
    context = {"form": RoomForm(), "own_rooms": own} | context
    return render(request, "races/races.html", context, status=status)


def _room(request: HttpRequest, room: Room) -> HttpResponse:
    player = visitor_of(request).player
    viewer = (player.pk if player else None, get_language() or settings.LANGUAGE_CODE)
    regions = present(room, {viewer}).regions_for(*viewer)
    html = {name.removeprefix("room-"): mark_safe(markup) for name, markup in regions.items()}
    context = {
        "room": room,
        "regions": html,
        "rivals": [(region, html[region]) for region in rendering.RIVALS],
        "reactions": REACTIONS,
        "link": request.build_absolute_uri(room.get_absolute_url()),
        "seat": room.seats.filter(player=player).first() if player else None,
    }
    return render(request, "races/room.html", context | _own_board(request, room))


def _own_board(request: HttpRequest, room: Room) -> dict[str, object]:
    player, race = visitor_of(request).player, room.races.order_by("pk").last()
    if player is None or race is None:
        return {}
    entry = snapshots.result_of(race).entry_of(player.pk)
    game = Game.objects.filter(pk=entry.game_id).first() if entry else None
    return {"board": board_of(game), "in_race": True} if game else {}
