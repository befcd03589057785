"""Making and finding a room, and the room's own page and screen."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from game.computers import COMPUTERS
from game.dealing import rated_deals
from game.models import Game
from game.rendering.board import board_of
from game.solver.difficulty import Level
from players.models import Player
from players.stale_forms import ITS_ADDRESS, NOTHING, Fact, about
from players.visitors import visitor_of
from races import rooms
from races.display import front
from races.display.room_views import PHONE_RIVALS, RACERS, RIVALS, Presenter, Viewer
from races.forms import REACTIONS, RoomForm
from races.models import CLUB_CODE_LENGTH, Room, letters_in, read_code
from races.names import names_in
from races.play import actions, quick, rounds
from races.tournaments import hosting
from races.tournaments.models import tournament_in
from realtime import limits, links


@require_http_methods(["GET", "HEAD", "POST"])
@about(NOTHING)
def races(request: HttpRequest) -> HttpResponse:
    if request.method != "POST" and "code" in request.GET:
        typed = request.GET["code"]
        if "/clubs/join/" in typed or len(letters_in(typed)) == CLUB_CODE_LENGTH:
            return redirect(reverse("clubs", query={"code": typed}))  # Which limits guessing.
        return room_page(request, typed)
    form = RoomForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return front.page(request, fault=" ".join(map(str, form["level"].errors)))
    rated_deals.stock_up(form.cleaned_data["level"])
    return redirect(rooms.create(visitor_of(request).stored_player(), form.cleaned_data["level"]))


@require_POST
@about(NOTHING)
def quick_race(request: HttpRequest) -> HttpResponse:
    player = visitor_of(request).stored_player()
    room = quick.enter(player, None if "person" in request.POST else quick.wait_for(player))
    rated_deals.stock_up(Level(room.level))
    rounds.start_if_ready(room)
    return redirect(room)


@require_safe
@front.with_room
def room_page(request: HttpRequest, room: Room) -> HttpResponse:
    player, tournament = visitor_of(request).player, tournament_in(room)
    rooms.require_space(room, player)
    if request.path != room.get_absolute_url():
        return redirect(room)
    html, names = _regions(request, room, is_screen=False), names_in(room, player)
    nickname = names.nicknames.get(player.pk, "") if player else ""
    context = {
        "room": room,
        "tournament": tournament,
        "asks_name": tournament and not (nickname or visitor_of(request).chosen_name),
        "is_host": tournament and tournament.is_hosted_by(player),
        "regions": html,
        "rivals": [(region, html[region]) for region in (PHONE_RIVALS if tournament else RIVALS)],
        "computers": COMPUTERS.values(),
        "reactions": REACTIONS,
        "link": links.to(room.get_absolute_url(), request),
        "nickname": nickname,
        "has_club_nickname": player and player.pk in names.from_club,
    }
    return render(request, "races/room.html", context | _own_board(request, room))


@require_safe
@front.with_room
def screen_page(request: HttpRequest, room: Room) -> HttpResponse:
    if request.path != room.screen_url:
        return redirect(room.screen_url)
    html = _regions(request, room, is_screen=True)
    context = {
        "room": room,
        "tournament": tournament_in(room),
        "regions": html,
        "racers": [(region, html[region]) for region in RACERS],
        "typed": links.to(reverse("races"), request).partition("://")[2],
        "link": links.to(room.get_absolute_url(), request),
    }
    return render(request, "races/screen/screen.html", context)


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
@about(ITS_ADDRESS)  # A host's button also names its round, which `hosting` checks.
def act(request: HttpRequest, code: str) -> HttpResponse:
    """The room's socket shows the effect. The answer is for a refusal, or a nickname."""
    is_swap, sent = getattr(request, "htmx", False), request.POST
    word, nickname = sent.get("do", ""), sent.get("nickname")
    if word != "join" and nickname == sent.get("saved_nickname"):
        nickname = None  # Untouched, so one that another tab has saved stays.
    try:
        limits.ROOM_ACTIONS.spend()
        room = rooms.find(code)
        player = visitor_of(request).stored_player()
        if tournament_in(room):
            hosting.perform(room, player, sent.dict(), nickname)
        elif "screen" in sent and word == "start":
            rounds.start_as_host(room, player)
        else:
            actions.perform(room, player, word, nickname)
    except (rooms.Refused, limits.OverLimit) as error:
        fault = error.text if isinstance(error, limits.OverLimit) else str(error)
        if is_swap:
            return render(request, "races/room/snippets.html#notice", {"fault": fault})
        return front.page(request, getattr(error, "status", 429), fault=fault, code=code)
    if nickname is not None and word in actions.RENAMING:
        return _renamed(request, room, nickname)
    if is_swap:
        return HttpResponse()
    return redirect(room.screen_url if "screen" in sent else room)


def _what_leaving_costs(request: HttpRequest, code: str) -> list[Fact]:
    player, room = visitor_of(request).player, Room.objects.filter(code=read_code(code)).first()
    if not (player and room):
        return []
    game = room.unfinished_games().filter(player=player).values_list("pk", flat=True).first()
    tournament = tournament_in(room)
    is_final = tournament is not None and rooms.is_locked_out(tournament, player)
    return [
        Fact("game", game, _("A race has begun since you were asked."), matters=game is not None),
        Fact("door", is_final, _("The door has been locked since you were asked."), is_final),
    ]


@require_http_methods(["GET", "HEAD", "POST"])
@about(_what_leaving_costs)
def leave(request: HttpRequest, code: str) -> HttpResponse:
    player, room = visitor_of(request).player, Room.objects.filter(code=read_code(code)).first()
    if not (player and room and room.seats.filter(player=player).exists()):
        return redirect("races")
    is_racing = room.unfinished_games().filter(player=player).exists()
    if request.method != "POST":
        return _ask_before_leaving(request, room, player, is_racing)
    tournament = tournament_in(room)
    if "unless_racing" in request.POST and (is_racing or (tournament and tournament.is_locked)):
        return redirect("leave_room", room.code)
    if not room.has_expired:
        rounds.leave(room, player)
    if tournament and is_racing:
        receipt = _("You have given up the round and left “%(title)s”.")
    elif tournament:
        receipt = _("You have left “%(title)s”.")
    elif is_racing:
        receipt = _("You have given up the race and left room %(code)s.")
    else:
        receipt = _("You have left room %(code)s.")
    messages.success(request, receipt % _names_of(room))
    return redirect("races")


def _ask_before_leaving(
    request: HttpRequest, room: Room, player: Player, is_racing: bool
) -> HttpResponse:
    question = _("Leave room %(code)s?")
    consequence, button = _("You can come back with its code or its link."), _("Leave the room")
    if is_racing:
        question = _("Leave the race in room %(code)s?")
        consequence = _("It has begun, so you give it up, and can’t play on in it.")
        if room.unfinished_games().filter(player=player, racers__rated__was_dealt=True).exists():
            consequence = " ".join([consequence, _("It counts as a loss in your rating.")])
        button = _("Give up and leave")
    if tournament := tournament_in(room):
        question = _("Leave “%(title)s”?")
        if is_racing:
            consequence = _("You give up the round that is on, and keep your points.")
        elif tournament.finished_at:
            consequence = _("It is over, so you can’t come back to its room.")
        elif rooms.is_locked_out(tournament, player):
            consequence = _(
                "The door is locked, so you can’t come back unless the host unlocks it."
            )
    context = {"question": question % _names_of(room), "consequence": consequence}
    context |= {"button": button, "back_url": room.get_absolute_url()}
    return render(request, "parts/confirm.html", context)


def _names_of(room: Room) -> dict[str, str]:
    tournament = tournament_in(room)
    title = tournament and (tournament.name or f"{tournament.title} {room.code}")
    return {"code": room.code, "title": title or ""}


def _renamed(request: HttpRequest, room: Room, nickname: str) -> HttpResponse:
    player, names = visitor_of(request).stored_player(), names_in(room)
    receipt = _("Saved. In this room you are %(name)s.")
    if player.pk in names.from_club:
        receipt = _("In this room and in the club you are %(name)s.")
    receipt %= {"name": names.of(player.pk)}
    if getattr(request, "htmx", False):
        context = {"receipt": receipt, "nickname": nickname}
        return render(request, "races/room/snippets.html#renamed", context)
    messages.success(request, receipt)
    return redirect(room)


def _regions(request: HttpRequest, room: Room, *, is_screen: bool) -> dict[str, SafeString]:
    """By their ids, less the prefix, since a template can't look up a name with a hyphen."""
    player, language = visitor_of(request).player, get_language() or settings.LANGUAGE_CODE
    viewer = Viewer(player.pk if player else None, language, is_screen)
    return {
        name.removeprefix("room-").removeprefix("screen-"): mark_safe(markup)
        for name, markup in Presenter(room, {viewer}).regions_for(viewer).items()
    }


def _own_board(request: HttpRequest, room: Room) -> dict[str, object]:
    player, race = visitor_of(request).player, room.races.last()
    if player is None or race is None:
        return {}
    own = Game.objects.filter(player=player, racers__in=race.ranked_racers().filter(is_ghost=False))
    # Logging in can give a player two. The one still being played comes first.
    game = min(own.order_by("pk"), key=lambda each: bool(each.outcome), default=None)
    return {"board": board_of(game), "in_race": True} if game else {}
