"""A player's races and tournaments, as profiles/lifecycle.py merges, exports and deletes them."""

from functools import partial
from itertools import zip_longest

from django.db import transaction
from django.utils.translation import gettext_noop

from players import notices
from players.models import Player
from races import rooms
from races.models import Racer, Room
from races.ratings.glicko import LOSS
from races.ratings.models import RatedRace, Rating
from races.tournaments import hosting
from storage.transactions import lock

ROOMS_TOLD = 20  # The latest. Nobody is watching the others.
_RACE = ("race__starts_at", "nickname", "ending", "place", "points", "cards_left")
_TOURNAMENT = ("tournament__name", "tournament__starts_at", "nickname", "scores")
_RIVAL = ("rated_at", "rival_rating", "rival_deviation", "was_dealt")
_ONLY_LOSSES = gettext_noop(
    "Races that you played as a guest can’t raise this account’s rating. Log in before you race."
)
_LOSSES_FOLLOW = gettext_noop(
    "The races that you lost as a guest now count in this account’s rating."
)


def export(player: Player) -> dict[str, object]:
    racers = Racer.objects.filter(game__player=player, is_ghost=False)
    rating = Rating.objects.filter(player=player, races__gt=0)
    rated = player.rated_races.order_by("pk")
    return {
        "races": list(racers.values(*_RACE)),
        "race_rooms": list(player.seats.values("room__code", "nickname")),
        "tournaments": list(player.entries.values(*_TOURNAMENT, "name_is_hidden", "is_removed")),
        "tournaments_hosted": list(player.hosted_tournaments.values("name", "starts_at")),
        "rating": rating.values("value", "deviation", "volatility", "races", "rated_at").first(),
        "rated_races": rated.values(*_RIVAL, "score", "counts_only_if_lost", "before", "after"),
    }


def merge_seats(guest: Player, account: Player) -> None:
    own = {seat.room_id: seat for seat in account.seats.all()}
    for seat in guest.seats.select_related("room"):
        if twin := own.get(seat.room_id):
            max(twin, seat, key=lambda each: each.pk).delete()  # The earlier may be the host.
        rooms.announce(seat.room)
    guest.seats.update(player=account)


def merge_tournaments(guest: Player, account: Player) -> None:
    """If both have played, the better of each round counts. Logging in lifts no removal."""
    account.hosted_tournaments.add(*guest.hosted_tournaments.all())
    own = {entrant.tournament_id: entrant for entrant in account.entries.all()}
    for entrant in guest.entries.all():
        if twin := own.get(entrant.tournament_id):
            rounds_played = zip_longest(twin.scores, entrant.scores)
            twin.scores = [
                max((each for each in both if each is not None), default=None)
                for both in rounds_played
            ]
            if entrant.name_is_hidden:
                twin.nickname, twin.name_is_hidden = entrant.nickname, True
            if entrant.is_removed and not twin.is_removed:
                twin.is_removed = True
                text = gettext_noop(
                    "The host had removed the guest in this browser from a tournament, "
                    "so your account is out of it too."
                )
                notices.leave(account.pk, text)
            twin.save()
            entrant.delete()
    guest.entries.update(player=account)
    for entrant in account.entries.filter(name_is_hidden=True):
        seats = account.seats.filter(room__tournament=entrant.tournament_id)
        seats.update(nickname=entrant.nickname)
        if entrant.is_removed:
            seats.delete()
            # Afterwards, since it takes the room's lock.
            transaction.on_commit(partial(hosting.uphold_removal, entrant.tournament, account.pk))


def merge_rating(guest: Player, account: Player) -> None:
    """The rating is worked out again from the races of both, in the order that they were rated."""
    if not guest.rated_races.exists():
        return
    both = RatedRace.objects.filter(player__in=[guest, account])
    lock(both, Rating.objects.filter(player__in=[guest, account]))
    # Or one could race in a private window, and log in only after a win.
    if account.rated_races.exists() or (guest.is_banned and not account.is_new_account):
        guest.rated_races.update(counts_only_if_lost=True)
        if guest.rated_races.exclude(score=LOSS).exists():
            notices.leave(account.pk, _ONLY_LOSSES)
        if guest.rated_races.filter(score=LOSS).exists():
            notices.leave(account.pk, _LOSSES_FOLLOW)
    guest.rated_races.update(player=account)
    rating, rated = Rating(player=account), both.exclude(score=None).order_by("rated_at", "pk")
    for each in rated:
        each.apply_to(rating)
    RatedRace.objects.bulk_create(  # Several times as fast as `bulk_update`.
        rated, update_conflicts=True, update_fields=["before", "after"], unique_fields=["racer"]
    )
    rating.save()


def hide_nicknames(player: Player) -> None:
    racers, seats = Racer.objects.filter(game__player=player), player.seats.all()
    for seat in seats.filter(nickname__in=player.hidden_among(seats)).select_related("room"):
        rooms.announce(seat.room)
    for rows in (racers, player.entries.all(), seats):
        rows.filter(nickname__in=player.hidden_among(rows)).update(nickname="")


def leave_tournaments(player: Player) -> None:
    """Their points stay, so that nobody's place changes."""
    for room in Room.objects.filter(tournament__entrants__player=player):
        rooms.announce(room)
    player.entries.update(nickname="", name_is_hidden=False)


def withdraw(player: Player) -> None:
    """Takes a player out of rooms and races at once, as deleting their row would."""
    # First, while their entry still says whether a host has removed them.
    Racer.objects.filter(game__player=player, race__is_over=False).delete()
    player.entries.update(player=None)
    player.hosted_tournaments.clear()
    for seat in player.seats.select_related("room").order_by("-here_until")[:ROOMS_TOLD]:
        rooms.announce(seat.room)
    player.seats.all().delete()
