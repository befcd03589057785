"""A club with a past, for pages that a real server draws."""

from django.utils import timezone

from leaderboard.clubs import events, membership
from leaderboard.clubs.models import Club, Member
from leaderboard.dailies import attempts, days
from leaderboard.models import Attempt
from races.tournaments.models import Tournament
from tests.support.results import store_results


def finish_tournament(member, *entrants, name=None):
    """Each entrant is the fields of one."""
    tournament = events.start_tournament(member).tournament
    for fields in entrants:
        tournament.entrants.create(**fields)
    over = {"rounds_begun": 1, "rounds_counted": 1, "round_count": 1, "finished_at": timezone.now()}
    Tournament.objects.filter(pk=tournament.pk).update(name=name or tournament.name, **over)
    return tournament


def fill_a_club(long_name):
    """The newest club gets two weeks of results, a former member and two tournaments."""
    club, long_ago = Club.objects.latest("pk"), days.today() - 30 * days.ONE_DAY
    results = store_results(long_ago, [(70_000, 60), (95_000, 70), (3_700_000, 1_200, 14)])
    players = [attempt.player for attempt in results]
    for player, nickname in zip(players, (long_name, "Bo", "Åse"), strict=True):
        membership.join(player, club, nickname)
    Member.objects.update(stored_through=long_ago - days.ONE_DAY)
    for ago in (0, 1, 7, 14):
        won = store_results(day := days.today() - ago * days.ONE_DAY, [(70_000, 60), (95_000, 70)])
        for attempt, player in zip(won, players, strict=False):
            Attempt.objects.filter(pk=attempt.pk).update(player=player)
        attempts.start(players[2], day)
    first, leaver, _ = (player.memberships.get() for player in players)
    membership.leave(leaver)
    shared = ({"player": players[0], "scores": [100]}, {"computer": 3, "scores": [100]})
    finish_tournament(first, *shared, name="Julefrokostens store kabalemesterskab")
    events.start_tournament(first)
