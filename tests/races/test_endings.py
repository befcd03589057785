"""Why each racer's game ended is stored, and no deadline is moved to say so."""

from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import F

from game.models import Game
from races.models import Race, Racer
from races.play import rounds
from tests.support.deals import QUICK_LINE
from tests.support.visitors import play

pytestmark = pytest.mark.postgres


def endings():
    return list(Racer.objects.values_list("ending", flat=True))


def endings_after_migrating():
    Racer.objects.update(ending="")
    migration = import_module("races.migrations.0009_racer_ending")
    migration.fill_in(apps, SimpleNamespace(connection=connection))
    return endings()


def test_winning_giving_up_and_going_away_are_stored_and_exported(party):
    anns, bos, _ = party.race()
    play(anns, *QUICK_LINE)
    play(bos, "give-up")
    assert endings() == endings_after_migrating() == ["won", "given-up", ""]
    party.wait(80, party.ann)
    assert endings() == endings_after_migrating() == ["won", "given-up", "went-away"]
    (exported,) = party.cy.download()["races"]
    assert exported["ending"] == "went-away"


def test_at_the_deadline_only_whoever_is_away_has_left(party):
    party.race()
    party.wait(601, party.ann, party.bo)
    assert endings() == ["time-up", "time-up", "time-up-away"]
    assert [racer.has_left for racer in Racer.objects.all()] == [False, False, True]
    assert "Went away" not in party.tells(party.ann)


def test_a_race_that_is_cut_short_keeps_its_deadlines(party):
    party.race()
    party.wait(10)
    race = Race.objects.get()
    with rounds.starting(race.room):
        rounds.cut_short(race)
    stored = Race.objects.get()
    assert (stored.is_over, stored.time_limit) == (True, timedelta(minutes=10))
    assert {game.deadline for game in Game.objects.all()} == {race.starts_at + stored.time_limit}
    assert endings() == ["time-up"] * 3


def test_an_earlier_versions_time_up_reads_as_it_did(party):
    party.race()
    party.wait(601)
    for microseconds_left, ending in ((0, "time-up"), (999, "time-up"), (1000, "went-away")):
        Game.objects.update(deadline=F("ended_at") + timedelta(microseconds=microseconds_left))
        assert endings_after_migrating() == [ending] * 3
