"""Making and finding a room, and the room's own page."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from game.computers.roster import COMPUTERS
from game.dealing import rated_deals
from game.models import Game
from game.rendering.pages import board_of
from game.solver.difficulty import Level
from players.visitors.visitor import visitor_of
from races.display import fields, own_rooms, rendering
from races.display.presenter import present
from races.forms import NICKNAME, REACTIONS, RoomForm
from races.lobby import quick, rooms
from races.models import Room, read_code, shown_name
from races.play import actions, rounds, stand_ins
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
    player = visitor_of(request).stored_player()
    room = quick.enter(player, None if "person" in request.POST else stand_ins.wait_for(player))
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
    """The room's socket shows the effect. The answer is for a refusal, or a nickname."""
    is_swap, sent = getattr(request, "htmx", False), request.POST
    word, nickname = sent.get("do", ""), sent.get("nickname")
    if word != "join" and nickname == sent.get("saved_nickname"):
        nickname = None  # Untouched, so one that another tab has saved stays.
    try:
        limits.ROOM_ACTIONS.spend()
        room = rooms.find(code)
        actions.perform(room, visitor_of(request).stored_player(), word, nickname)
    except (rooms.Refused, limits.OverLimit) as error:
        fault = error.text if isinstance(error, limits.OverLimit) else str(error)
        if is_swap:
            return render(request, "races/room/notice.html", {"fault": fault})
        return _front(request, getattr(error, "status", 429), fault=fault, code=code)
    # A script that sends a nickname along with Ready expects an empty answer.
    is_asked = word == "join" or (word in actions.RENAMING and "saved_nickname" in sent)
    if nickname is not None and is_asked:
        return _renamed(request, room, nickname)
    return HttpResponse() if is_swap else redirect(room)


@require_http_methods(["GET", "HEAD", "POST"])
def leave(request: HttpRequest, code: str) -> HttpResponse:
    player, room = visitor_of(request).player, Room.objects.filter(code=read_code(code)).first()
    if not (player and room and room.seats.filter(player=player).exists()):
        return redirect("races")
    is_racing, names = room.unfinished_games().filter(player=player).exists(), {"code": room.code}
    if request.method != "POST":
        return _ask_before_leaving(request, room, is_racing)
    if is_racing and "unless_racing" in request.POST:
        return redirect("leave_room", room.code)
    if not room.has_expired:
        rounds.leave(room, player)
    if is_racing:
        messages.success(request, _("You have given up the race and left room %(code)s.") % names)
    else:
        messages.success(request, _("You have left room %(code)s.") % names)
    return redirect("races")


def _ask_before_leaving(request: HttpRequest, room: Room, is_racing: bool) -> HttpResponse:
    question = _("Leave room %(code)s?")
    consequence, button = _("You can come back with its code or its link."), _("Leave the room")
    if is_racing:
        question = _("Leave the race in room %(code)s?")
        consequence = _("It has begun, so you give it up, and can’t play on in it.")
        if room.races.filter(is_over=False, is_rated=True).exists():
            consequence = " ".join([consequence, _("It counts as a loss in your rating.")])
        button = _("Give up and leave")
    context = {"question": question % {"code": room.code}, "consequence": consequence}
    context |= {"button": button, "back_url": room.get_absolute_url()}
    return render(request, "parts/confirm.html", context)


def _renamed(request: HttpRequest, room: Room, nickname: str) -> HttpResponse:
    name = shown_name(visitor_of(request).stored_player(), NICKNAME.clean(nickname))
    receipt = _("Saved. In this room you are %(name)s.") % {"name": name}
    if getattr(request, "htmx", False):
        context = {"receipt": receipt, "nickname": nickname}
        return render(request, "races/room/renamed.html", context)
    messages.success(request, receipt)
    return redirect(room)


def _front(request: HttpRequest, status: int = 200, **context: object) -> HttpResponse:
    if player := visitor_of(request).player:
        context["own_rooms"] = own_rooms.rooms_of(player)
        context["latest_race"] = own_rooms.latest_race(player)
    return render(request, "races/races.html", {"form": RoomForm()} | context, status=status)


def _room(request: HttpRequest, room: Room) -> HttpResponse:
    player = visitor_of(request).player
    viewer = (player.pk if player else None, get_language() or settings.LANGUAGE_CODE)
    regions = present(room, {viewer}).regions_for(*viewer)
    html = {name.removeprefix("room-"): mark_safe(markup) for name, markup in regions.items()}
    context = {
        "room": room,
        "regions": html,
        "rivals": [(region, html[region]) for region in rendering.RIVALS],
        "computers": COMPUTERS.values(),
        "reactions": REACTIONS,
        "link": request.build_absolute_uri(room.get_absolute_url()),
        "seat": room.seats.filter(player=player).first() if player else None,
    }
    return render(request, "races/room.html", context | _own_board(request, room))


def _own_board(request: HttpRequest, room: Room) -> dict[str, object]:
    player, race = visitor_of(request).player, room.races.order_by("pk").last()
    if player is None or race is None:
        return {}
    entry = fields.result_of(race).entry_of(player.pk)
    game = Game.objects.filter(pk=entry.game_id).first() if entry else None
    return {"board": board_of(game), "in_race": True} if game else {}
