"""Short cuts to results."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from game.models import Game
from leaderboard.dailies import days
from leaderboard.dailies.streaks import wins_among
from leaderboard.models import Attempt, Standing
from leaderboard.ranking import standings
from players.models import Player
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.visitors import deal_daily


def backdate(seconds, **which):
    """A socket that opens afterwards finds that the game began this much earlier."""
    Game.objects.filter(**which).update(created_at=F("created_at") - timedelta(seconds=seconds))


def win_in(bot, seconds, before_winning=None):
    deal_daily(days.today())
    path = bot.start_daily().path
    backdate(seconds, key=path.split("/")[-2])
    if before_winning:
        before_winning()
    return bot.sit(path).play(*QUICK_LINE)


def store_results(day, scores, provisional=()):
    """Each score is (ms, moves[, undos]). They finished in that order, as "Player 0" and so on.

    They are confirmed, but for the numbers in `provisional`.
    """
    deal_daily(day)
    players = Player.objects.bulk_create(
        Player(guest_key=f"{day} {number}", name=f"Player {number}")
        for number in range(len(scores))
    )
    games = Game.objects.bulk_create(
        Game(player=each, mode="daily", deal=QUICK) for each in players
    )
    first = timezone.now() - timedelta(hours=1)
    attempts = Attempt.objects.bulk_create(
        Attempt(
            daily_id=day,
            player=game.player,
            game=game,
            standing=Standing.RANKED,
            finished_at=first + timedelta(milliseconds=number),
            ms=ms,
            moves=moves,
            undos=sum(undos),
            is_confirmed=number not in provisional,
        )
        for number, (game, (ms, moves, *undos)) in enumerate(zip(games, scores, strict=True))
    )
    standings.update_bands(wins_among(Attempt.objects.filter(daily=day)))
    return attempts


def win_earlier_days(count):
    """Gives the player of the newest game a streak up to yesterday."""
    player = Game.objects.latest("pk").player
    for ago in range(1, count + 1):
        (won,) = store_results(day := days.today() - ago * days.ONE_DAY, [(70_000, 60)])
        Attempt.objects.filter(pk=won.pk).update(player=player, finished_at=days.opens_at(day))
