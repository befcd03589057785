"""Changing a rating."""

from collections.abc import Callable

from django.utils import timezone
from django.utils.translation import gettext_noop

from players import notices
from players.models import Player
from races.models import Race, Racer
from races.ratings.glicko import LOSS, Strength
from races.ratings.models import RatedRace, Rating
from storage.transactions import lock, locked

_ONLY_LOSSES = gettext_noop(
    "Races that you played as a guest can’t raise this account’s rating. Log in before you race."
)
_LOSSES_FOLLOW = gettext_noop(
    "The races that you lost as a guest now count in this account’s rating."
)


def strength_of(player_id: int) -> Strength:
    return Rating.objects.of(player_id).strength_at(timezone.now())


def enter(racer: Racer, rival: Strength) -> None:
    """As a rated race starts, with its player locked."""
    player_id = racer.game.player_id
    Rating.objects.get_or_create(player_id=player_id)  # Now, so that the ending has a row to lock.
    RatedRace.objects.create(
        racer=racer, player_id=player_id, rival_rating=rival.rating, rival_deviation=rival.deviation
    )


def rate(race: Race, score_of: Callable[[int], float | None]) -> None:
    """Once for each racer, as soon as `score_of` their id says. Needs the race's lock."""
    unrated = RatedRace.objects.filter(racer__in=race.racers.all(), score=None)
    decided = []
    for each in locked(unrated):
        each.score, each.rated_at = score_of(each.pk), timezone.now()
        if each.score is not None:
            decided.append(each)
    player_ids = [each.player_id for each in decided]
    ratings = {each.pk: each for each in locked(Rating.objects.filter(player__in=player_ids))}
    for each in decided:
        _apply(each, ratings[each.player_id])
        each.save()
    for rating in ratings.values():
        rating.save()


def hand_over_rating(guest: Player, account: Player, **_signal: object) -> None:
    """The rating is worked out again from both's races, in the order that they were rated."""
    if not guest.rated_races.exists():
        return
    both = RatedRace.objects.filter(player__in=[guest, account])
    lock(both, Rating.objects.filter(player__in=[guest, account]))
    # Or one could race in a private window, and log in only after a win.
    if account.rated_races.exists() or (guest.is_banned and account.last_login):
        guest.rated_races.update(counts_only_if_lost=True)
        if guest.rated_races.exclude(score=LOSS).exists():
            notices.leave(account.pk, _ONLY_LOSSES)
        if guest.rated_races.filter(score=LOSS).exists():
            notices.leave(account.pk, _LOSSES_FOLLOW)
    guest.rated_races.update(player=account)
    rating, history = Rating(player=account), both.exclude(score=None).order_by("rated_at", "pk")
    for each in history:
        _apply(each, rating)
    RatedRace.objects.bulk_create(  # Several times as fast as `bulk_update`.
        history, update_conflicts=True, update_fields=["before", "after"], unique_fields=["racer"]
    )
    rating.save()


def export_rating(player: Player, **_signal: object) -> dict[str, object]:
    rating = Rating.objects.filter(player=player, races__gt=0)
    fields = (
        "rated_at",
        "rival_rating",
        "rival_deviation",
        "was_dealt",
        "score",
        "counts_only_if_lost",
        "before",
        "after",
    )
    return {
        "rating": rating.values("value", "deviation", "volatility", "races", "rated_at").first(),
        "rated_races": player.rated_races.order_by("pk").values(*fields),
    }


def _apply(race: RatedRace, rating: Rating) -> None:
    assert race.score is not None
    assert race.rated_at
    rival = Strength(race.rival_rating, race.rival_deviation)
    strength = rating.strength_at(race.rated_at).after([(rival, race.score)])
    race.before = rating.shown
    if race.score == LOSS or not race.counts_only_if_lost:
        rating.value, rating.deviation, rating.volatility = strength
        rating.races, rating.rated_at = rating.races + 1, race.rated_at
    race.after = rating.shown
