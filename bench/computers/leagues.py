"""Which league three weeks of dailies lead to, for someone who plays like one of the computers."""

from datetime import date, timedelta
from random import Random
from statistics import mean

from bench.computers.sample import Sample
from bench.harness.figures import Figure
from game.computers import COMPUTERS, FORM
from leaderboard.dailies.days import level_of
from leaderboard.leagues import rule

PLAYERS, WEEKS = 2000, 3
LEAGUES_ABOVE = 2
WEEK = [level_of(date.min + timedelta(days=day)) for day in range(7)]


def figures(sample: Sample, chance: Random) -> list[Figure]:
    def share_placed(number: int, days_a_week: int) -> float:
        leagues = (_league(sample, number, days_a_week, chance) for _ in range(PLAYERS))
        return 100 * mean(number <= league <= number + LEAGUES_ABOVE for league in leagues)

    return [
        *(
            Figure(
                f"league_{number}",
                f"Plays like {computer.short_name}: in its league or the two above",
                "%",
                share_placed(number, len(WEEK)),
                90,
                at_least=True,
            )
            for number, computer in COMPUTERS.items()
        ),
        Figure(
            "league_five_days",
            "… the worst of the eight, on five days a week",
            "%",
            min(share_placed(number, 5) for number in COMPUTERS),
        ),
    ]


def _league(sample: Sample, number: int, days_a_week: int, chance: Random) -> int:
    """Their pace varies from day to day as much as the computer's does from race to race."""
    league = rule.FIRST
    for _ in range(WEEKS):
        days = []
        for level in chance.sample(WEEK, days_a_week):
            deal = chance.choice(sample.dailies[level])
            ms = chance.choice(sample.played_ms[deal, number]) * chance.lognormvariate(0, FORM)
            days.append(rule.best_beaten(round(ms), sample.times[deal]))
        league = rule.league_after(league, days)
    return league
