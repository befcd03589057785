"""Works out members' placings from their attempts. It stores nothing."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from threading import Lock

from cachetools import LRUCache, cached

from game.engine.moves import parse_action
from game.models import Game
from game.play import log
from leaderboard.clubs.models import Member, Placing
from leaderboard.dailies import days
from leaderboard.dailies.days import Period, Span
from leaderboard.dailies.streaks import wins_among
from leaderboard.models import HELD_BACK, NOT_EXTRA, RESULTS, Attempt, Win
from leaderboard.ranking import tallies
from storage.clock import to_ms

_WON_IN_TIME = RESULTS + HELD_BACK


def placings(
    members: Sequence[Member], wanted: Sequence[Period], *, playing: Collection[int] = ()
) -> list[Placing]:
    """The placings that aren't stored yet. Nobody's cards are counted while `playing`."""
    due = {
        period: {each.player_id: each for each in members if each.stored_through < period.last}
        for period in wanted
    }
    players = {player for owners in due.values() for player in owners}
    if not players:
        return []
    dates = (min(each.first for each in wanted), max(each.last for each in wanted))
    attempts = Attempt.objects.filter(NOT_EXTRA, player__in=players, daily__day__range=dates)
    spans = {period.span for period in wanted}
    won: dict[tuple[Period, int], list[Win]] = defaultdict(list)
    for win in wins_among(attempts.filter(standing__in=_WON_IN_TIME)):
        for span in spans:
            won[Period.around(span, win.daily_id), win.player_id].append(win)
    found = [
        scored(_blank(due[period][player], period), wins)
        for (period, player), wins in won.items()
        if player in due.get(period, ())
    ]
    if Span.DAY in spans:
        others = attempts.exclude(standing__in=_WON_IN_TIME).exclude(player__in=playing)
        unwon = [
            (_blank(due[day][attempt.player_id], day), attempt.game)
            for attempt in others.select_related("game")
            if attempt.player_id in due.get(day := Period.around(Span.DAY, attempt.daily_id), ())
        ]
        found += _with_cards_left(unwon)
    return found


def unstored(members: Sequence[Member], through: date, spans: Collection[Span]) -> list[Placing]:
    """The placings that aren't stored yet, in all the periods that end by that day."""
    after = min((member.stored_through for member in members), default=through)
    return placings(members, [p for span in spans for p in _ending(span, after, through)])


def scored(placing: Placing, wins: list[Win]) -> Placing:
    """A win that is held back leaves it with no wins, until a moderator releases it."""
    counted = [win for win in wins if win.standing in RESULTS]
    placing.points, placing.wins, placing.ms = tallies.total(counted)
    if placing.span == Span.DAY and counted:
        placing.moves, placing.tiebreak = counted[0].moves, to_ms(counted[0].finished_at)
    return placing


def _blank(member: Member, period: Period) -> Placing:
    return Placing(
        club_id=member.club_id,
        player_id=member.player_id,
        span=period.span,
        first=period.first,
        tiebreak=member.pk,
    )


def _with_cards_left(unwon: list[tuple[Placing, Game]]) -> list[Placing]:
    """As the pyramid stood when its day closed, whatever was played afterwards."""
    logs = log.read_all([game.pk for _, game in unwon])
    for placing, game in unwon:
        closes_ms = to_ms(days.closes_at(placing.first))
        rows = (row for row in logs.get(game.pk, []) if row.action != log.NEW_OWNER)
        line = "\n".join(row.action for row in rows if row.at_ms < closes_ms)
        placing.cards_left = _cards_left(game, line)
    return [placing for placing, _ in unwon]


# Every push asks again. The key leaves out the line itself, which may be 100 kB long.
@cached(LRUCache(2048), key=lambda game, line: (game.key, hash(line)), lock=Lock())
def _cards_left(game: Game, line: str) -> int:
    state, at = game.first_state(), to_ms(game.created_at)
    for action in line.splitlines():
        state = state.after(parse_action(action), at)
    return state.position.left.bit_count()


def _ending(span: Span, after: date, through: date) -> list[Period]:
    """The periods whose last day is later than `after`, and no later than `through`."""
    if after >= through:
        return []
    found, period = [], Period.around(span, after + days.ONE_DAY)
    while period.last <= through:
        found.append(period)
        period = period.after
    return found
