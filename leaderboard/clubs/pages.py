"""What each of a club's pages shows, the same for the page and for a push."""

from leaderboard.clubs import events
from leaderboard.clubs.tables import Tables, champions
from leaderboard.dailies import days
from leaderboard.dailies.days import Period, Span

WINNERS_A_PAGE = 26

Context = dict[str, object]


def front(tables: Tables, *, only_confirmed: bool) -> Context:
    today, week = (Period.around(span, days.today()) for span in (Span.DAY, Span.WEEK))
    finished, others = tables.day(today.first)
    if only_confirmed:
        finished = [line for line in finished if line.result and line.result.is_confirmed]
    return {
        "club": tables.club,
        "only_confirmed": only_confirmed,
        "finished": finished,
        "others": others,
        "ranked": tables.ranked(week),
        "won_yesterday": tables.ranked(today.before)[:1],
        "won_last_week": tables.ranked(week.before)[:1],
    }


def period(tables: Tables, shown: Period) -> Context:
    context: Context = {
        "club": tables.club,
        "period": shown,
        "route": f"club_{shown.span}",
        "earlier": shown.before if tables.goes_back_before(shown) else None,
        "later": shown.later,
    }
    if shown.span == Span.DAY:
        return context | tables.day(shown.first)._asdict()
    return context | {"ranked": tables.ranked(shown), "is_closed": days.is_closed(shown.last)}


def hall_of_fame(tables: Tables, page: int) -> Context:
    weeks, start, end = tables.weekly_winners(), (page - 1) * WINNERS_A_PAGE, page * WINNERS_A_PAGE
    tournaments = events.finished_tournaments(tables.club)
    return {
        "club": tables.club,
        "has_open_events": bool(events.open_in([tables.club.pk])),
        "tournaments": [events.champions_of(each, tables) for each in tournaments[start:end]],
        "champions": champions(weeks) if page == 1 and len(weeks) > 1 else [],
        "weeks": weeks[start:end],
        "page": page,
        "has_more": len(weeks) > end or tournaments[end:].exists(),
    }
