"""The two things that a player is offered, once each: to save their player, and the home screen.

A page asks when it has an occasion and the offer's place is in sight, so none is spent unseen.
"""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe

from leaderboard.dailies.days import opens_at
from players.keys.player_data import has_a_key
from players.models import Player
from players.visitors import visitor_of
from storage.transactions import write

SAVE, HOME_SCREEN = "save", "home-screen"
OCCASIONS = ("streak", "club")


@require_GET
@never_cache
def offer(request: HttpRequest) -> HttpResponse:
    """Only htmx gets one, so no link uses it up."""
    occasion = request.GET.get("occasion")
    is_asked = getattr(request, "htmx", False) and occasion in OCCASIONS
    player = visitor_of(request).player if is_asked else None
    if player and (name := take(player, fits_home_screen="installable" in request.GET)):
        return render(request, "profiles/offer.html", {"offer": name, "occasion": occasion})
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@require_safe
def home_screen(request: HttpRequest) -> HttpResponse:
    return render(request, "profiles/home_screen.html")


def is_saved(player: Player) -> bool:
    """Whether they can come back with no cookie."""
    return not player.is_guest or has_a_key(player)


def take(player: Player, *, fits_home_screen: bool) -> str | None:
    """The offer that is due, which then counts as made. A day has at most one."""
    today, made = timezone.localdate(), dict(player.offers)
    if today.isoformat() in made.values():
        return None
    if SAVE not in made and is_saved(player):
        made[SAVE] = ""  # Not needed, so their results stop asking.
    is_first_day = player.joined_at >= opens_at(today)
    due = [SAVE, HOME_SCREEN] if fits_home_screen and not is_first_day else [SAVE]
    if name := next((each for each in due if each not in made), None):
        made[name] = today.isoformat()
    return name if made != player.offers and _store(player, made) else None


def _store(player: Player, made: dict[str, str]) -> bool:
    """False if another tab got here first."""
    with write(player):
        row = Player.objects.filter(pk=player.pk)
        is_unchanged = row.values_list("offers", flat=True).first() == player.offers
        return is_unchanged and bool(row.update(offers=made))
