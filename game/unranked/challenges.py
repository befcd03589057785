"""A free game's link gives friends the same deal, and compares everybody's results."""

from django.db.models import Case, Q, QuerySet, When

from game.engine.deal import Deal
from game.models import GENTLE, Game, Outcome
from game.unranked import free_play
from players.models import Player
from realtime.hub import hub
from storage.transactions import write

MOST_SHOWN = 50


def open_to_challenge() -> QuerySet[Game]:
    """Only ordinary free play: any other mode's deal may be a daily's."""
    return Game.objects.filter(~GENTLE, mode=free_play.MODE, player__is_active=True)


def games_of(challenge: Game) -> QuerySet[Game]:
    return Game.objects.filter(Q(pk=challenge.pk) | Q(challenge=challenge), player__is_active=True)


def results(challenge: Game) -> list[Game]:
    """Winners first, in the daily's order."""
    winners_first = Case(When(outcome=Outcome.WON, then=0), default=1)
    games = games_of(challenge).select_related("player")
    return list(games.order_by(winners_first, "ms", "moves", "pk")[:MOST_SHOWN])


def topics(challenge: Game) -> list[str]:
    """On which a change to its table is announced."""
    players = games_of(challenge).values_list("player", flat=True)
    return [_topic(challenge), *map(free_play.topic, players)]


def game_of(player: Player | None, challenge: Game) -> Game | None:
    return games_of(challenge).filter(player=player).order_by("pk").first() if player else None


def accept(player: Player, challenge: Game) -> Game:
    """Once: accepting again leads back to the same game."""
    with write(player):
        if game := game_of(player, challenge):
            return game
        game = free_play.new_game(player, Deal.parse(challenge.deal))
        game.challenge = challenge
        game.save(update_fields=["challenge"])
        # The friend may be its player, in a private window.
        Game.objects.filter(pk=challenge.pk, outcome="").update(is_fresh=False)
        hub.publish_from_thread(_topic(challenge))
        return game


def _topic(challenge: Game) -> str:
    return f"challenge:{challenge.pk}"
