"""Works out members' placings from their attempts, and stores them once a period has closed.

Whatever changes a member's attempts or ends their membership stores their placings first. So a
table is the same before and after the job has run, however late that is.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from threading import Lock

from cachetools import LRUCache, cached
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from game.engine.moves import parse_action
from game.models import Game
from game.play import log
from leaderboard.clubs import names
from leaderboard.clubs.models import WHILE_BANNED, Club, Member, Placing, announce
from leaderboard.clubs.periods import yesterday
from leaderboard.dailies import days
from leaderboard.dailies.days import Period, Span
from leaderboard.dailies.streaks import wins_among
from leaderboard.models import HELD_BACK, NOT_EXTRA, RESULTS, Attempt, Daily, Standing, Win
from leaderboard.ranking import tallies
from players.models import Player
from storage import jobs
from storage.clock import to_ms
from storage.transactions import lock, locked, write

_WON_IN_TIME = (*RESULTS, *HELD_BACK, Standing.NO_CLOCK)


def unstored_in(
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
        _scored(_blank(due[period][player], period), wins)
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


def unstored_through(
    members: Sequence[Member], through: date, spans: Collection[Span]
) -> list[Placing]:
    """The placings that aren't stored yet, in all the periods that end by that day."""
    after = min((member.stored_through for member in members), default=through)
    return unstored_in(members, [p for span in spans for p in _ending(span, after, through)])


def _scored(placing: Placing, wins: list[Win]) -> Placing:
    """Fills in the placing's figures. A held-back win counts only once it is released."""
    counted = [win for win in wins if win.standing in RESULTS]
    placing.points, placing.wins, placing.ms, *_ = tallies.total(counted)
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
    """Fills in the cards that were left when the day closed, whatever was played afterwards."""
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


CLUBS_AT_ONCE = 100


class StorePlacings(jobs.Task):
    name = "club-placings"
    queue = jobs.Queue.CHORES
    check_every_s = 30
    needs_steady_clock = True

    def due(self) -> Iterable[str]:
        closed = days.last_closed()
        if not days.has_settled(closed):
            return []
        wrong = Member.objects.filter(Q(stored_through__lt=closed) | _is_ahead()).order_by("club")
        return map(str, wrong.values_list("club", flat=True).distinct()[:CLUBS_AT_ONCE])

    def work(self, argument: str) -> date:
        closed = days.last_closed()
        # Fills the cache of replayed games before anything is locked.
        unstored_through(list(Member.objects.filter(club=int(argument))), closed, [Span.DAY])
        return closed

    def store(self, argument: str, result: date) -> None:
        lock(Player.objects.filter(memberships__club=int(argument)))
        members = Member.objects.filter(club=int(argument))
        for member in members.filter(_is_ahead()):
            _reopen(member)
        store_placings(members, min(result, days.last_closed()))


def before_leaving(member: Member) -> None:
    """Needs the player's lock. Someone who leaves just after midnight was there all yesterday."""
    store_placings(Member.even_banned.filter(pk=member.pk), yesterday())
    names.keep(member)


def set_twins_apart(guest: Player, account: Player) -> None:
    """Before a log-in makes them one. In a club that knows both, the longer member goes on."""
    for club_id in _clubs_of(guest) & _clubs_of(account):
        members = list(Member.even_banned.filter(club=club_id, player__in=(guest, account)))
        twin = account if members and members[0].player_id == guest.pk else guest
        for later in members[1:]:
            names.keep(later)
        own = twin.placings.filter(club=club_id)
        own.filter(span="").delete()
        own.update(is_twin=True)


def follow_moderation(attempt: Attempt) -> None:
    """A result that is released or hidden changes closed periods too. Needs the player's lock."""
    wins = Attempt.objects.wins_of(attempt.player_id)
    for period in (Period.around(span, attempt.daily_id) for span in Span):
        stored = attempt.player.placings.filter(span=period.span, first=period.first)
        within = [win for win in wins if period.first <= win.daily_id <= period.last]
        counted = set[int]()
        for placing in stored.filter(cards_left=0).order_by("pk"):
            # A log-in may have left the player with two in one club.
            _scored(placing, [] if placing.club_id in counted else within).save()
            counted.add(placing.club_id)
    announce_clubs_of(attempt.player)


def _is_ahead() -> Q:
    """Members stored through a day to come, unless the clock seems to be behind just now."""
    played_later = Daily.objects.filter(
        Exists(Attempt.objects.filter(daily=OuterRef("pk"))), day__gt=days.today()
    )
    if played_later.count() > 1:
        return Q(pk__in=[])
    return Q(stored_through__gt=yesterday(), stored_through__lt=WHILE_BANNED)


def _reopen(member: Member) -> None:
    """Deletes a member's placings from their last closed day on, to be stored again."""
    own, closed = member.club.placings.filter(player=member.player_id), days.last_closed()
    latest = own.filter(span=Span.DAY, first__lte=closed).aggregate(day=Max("first"))["day"]
    first = latest or closed + days.ONE_DAY
    for span in Span:
        own.filter(span=span, first__gte=Period.around(span, first).first).delete()
    Member.objects.filter(pk=member.pk).update(stored_through=first - days.ONE_DAY)
    announce(member.club_id)


def lock_clubs_behind(members: QuerySet[Member]) -> None:
    """All that `store_placings` may need, for a transaction that changes a ranking on its way."""
    lock(Club.objects.filter(pk__in=members.filter(stored_through__lt=yesterday()).values("club")))


@write()
def store_placings(members: QuerySet[Member], through: date) -> None:
    """Needs the players' locks."""
    behind = members.filter(stored_through__lt=through)
    clubs = Club.objects.filter(pk__in=behind.values("club"))
    for club in locked(clubs):
        own = list(behind.filter(club=club))
        Placing.objects.bulk_create(unstored_through(own, through, list(Span)))
        members.filter(pk__in=[each.pk for each in own]).update(stored_through=through)


def announce_clubs_of(player: Player) -> bool:
    """Announces each club where they are a member or have a placing. False if there is none."""
    for club_id in (clubs := _clubs_of(player)):
        names.announce_nicknames(club_id)
    return bool(clubs)


def _clubs_of(player: Player) -> set[int]:
    joined = Member.even_banned.filter(player=player).order_by().values_list("club", flat=True)
    return set(joined.union(player.placings.values_list("club", flat=True)))
