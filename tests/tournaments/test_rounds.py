import itertools
import re
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from game.models import Game
from races.models import ComputerRacer, Race
from races.ratings.models import Rating
from races.tournaments import running, table
from races.tournaments.models import Tournament
from tests.support.deals import QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.markup import text_of
from tests.support.races import in_room, record_of
from tests.support.tournaments import table_in
from tests.support.visitors import play


@pytest.mark.postgres
def test_points_add_up_everybody_sees_one_table_and_only_the_end_has_a_podium(office):
    ann, bo, cy = office.all
    office.round(ann, bo, cy)
    phone = in_room(cy, office.address)
    assert "Time 0:30" in text_of(phone)  # The last to finish sees their time too.
    assert 'class="podium final"' not in phone + office.on_screen
    office.round(cy, ann, bo)

    phone, screen = bo.page(office.address), office.host.page(office.screen)
    for page in (phone, screen, bo.page(office.tournament.get_absolute_url())):
        assert table_in(page) == [(1, "Ann", 23), (2, "Cy", 22), (3, "Bo", 21)]
    assert all('class="podium final"' in page for page in (phone, screen))
    assert "You won the tournament!" in office.tells(ann)
    assert "You came in as no. 3" in text_of(phone)
    assert "Last round 0:30" in text_of(phone)
    assert office.press(office.host, "start") == "That tournament is over."
    assert Race.objects.count() == 2
    assert not Rating.objects.exists()
    assert Game.objects.count() == 6  # The host had no seat.


def test_time_runs_out_and_every_card_counts_but_sitting_still_does_not(office):
    office.arrange(minutes=1)
    office.start()
    play(office.game(office.bo), *QUICK_LINE[:8])
    play(office.game(office.cy), "draw")
    office.wait(59)
    assert office.table == []
    office.wait(1)
    office.wait(0)
    assert office.table == [(1, "Bo", 7), (2, "Cy", 5), (3, "Ann", 0)]


@pytest.mark.postgres
def test_the_job_counts_a_round_once_and_goes_on_to_the_end_without_the_host(office):
    office.round(*office.all)
    running.AdvanceTournament().work(office.tournament.key)
    assert office.table == [(1, "Ann", 12), (2, "Bo", 11), (3, "Cy", 10)]
    assert running.AdvanceTournament().due() == []
    office.wait(running.BREAK.seconds - 1)
    assert "Next round in 0:01" in office.tells(office.bo)
    assert Race.objects.count() == 1
    office.wait(1)
    office.win(*office.all)
    assert office.tournament.finished_at
    assert office.table[0] == (1, "Ann", 24)


def test_the_first_to_come_may_start_once_the_host_has_been_gone_a_while(office):
    assert office.press(office.ann, "start") == "Only the host can do that."
    office.wait(200)
    office.host.page(f"{office.address}host/")
    office.wait(299)
    assert office.press(office.ann, "start") == "Only the host can do that."
    office.wait(1)
    assert 'data-action="start"' in office.ann.page(office.address)
    assert office.press(office.bo, "start") == "Only the host can do that."
    assert office.press(office.ann, "lock") == "Only the host can do that."
    assert office.press(office.ann, "start") == ""
    assert Race.objects.count() == 1


def test_someone_late_plays_the_next_round_and_someone_who_left_keeps_their_points(office):
    ann, bo, cy = office.all
    office.start()
    di = office.enter("Di")
    page = di.page(office.address)
    assert ("play from the next round" in text_of(page), "/ws/game/" in page) == (True, False)
    office.win(ann, bo, cy)
    ann.post(f"{office.address}leave/")
    office.press(ann, "join")
    office.round(di, ann, bo, cy)
    assert office.table == [(1, "Ann", 24), (2, "Bo", 22), (3, "Cy", 20), (4, "Di", 13)]


def test_a_sleeping_phone_is_dealt_in_but_not_waited_for(office):
    office.wait(300, away=["Cy"])
    office.start()
    assert Game.objects.count() == 3
    for visitor in (office.ann, office.bo):
        office.wait(10, away=["Cy"])
        play(office.game(visitor), *QUICK_LINE)
    do_jobs("settle race")
    do_jobs("advance tournament")
    assert office.table == [(1, "Ann", 12), (2, "Bo", 11), (3, "Cy", 0)]


def test_ending_a_round_stops_people_and_computers_at_the_same_moment(office):
    office.press(office.host, "add-1")
    office.start()
    office.win(office.bo)
    assert office.press(office.host, "end", round=1) == ""

    computer = ComputerRacer.objects.get()
    assert computer.cards_left > 0
    assert computer.ms == 10_000
    assert all(at < 10_000 for _, at in computer.actions())
    assert office.table[0] == (1, "Bo", 13)
    result = office.ann.reads(Race.objects.get().get_absolute_url())
    for page in (result, record_of(office.ann)):
        assert ("Stopped" in page, "Out of time" in page, "Went away" in page) == (
            True,
            False,
            False,
        )
    assert "The host ended the round." in office.tells(office.ann)


def test_a_button_drawn_for_one_round_does_nothing_to_another(office):
    def said(word, number):
        return text_of(office.press(office.host, word, round=number))

    office.arrange(round_count=3)
    assert [said("start", 1), said("start", 1)] == ["", ""]
    assert said("end", 1) == "Round 1 hadn’t begun."
    office.wait(10)
    host_page = f"{office.address}host/"
    drawn = dict(re.findall(r'name="(about|round)" value="([^"]*)"', office.host.page(host_page)))
    assert [said("end", 1), said("end", 1)] == ["", "Round 1 was already over."]
    assert "Round 1 was already over. Nothing was changed." in said("start", 1)
    assert Race.objects.count() == 1
    office.start()
    office.wait(1)
    assert "Round 1 was already over. Nothing was changed." in said("end", 1)
    assert "Round 2 had already begun. Nothing was changed." in said("longer", 2)
    for word in ("end", "finish"):
        answer = office.arrange(**drawn, do=word, name="Frokost")
        assert "That button was from before round 2. Nothing was changed." in answer.text
    tournament = office.tournament
    assert (tournament.is_in_round, tournament.round_count, tournament.name) == (True, 3, "")


def test_the_host_can_lengthen_a_break_or_end_after_fewer_rounds(office):
    office.round(*office.all)
    office.press(office.host, "longer")
    office.press(office.host, "longer")
    office.wait(119)
    assert "Next round in 0:01" in text_of(office.on_screen)
    assert "Round 1 has been played" in office.arrange(round_count=1).text
    office.press(office.host, "finish")
    assert "The final table" in text_of(office.on_screen)


def test_an_abandoned_tournament_keeps_its_rounds_and_says_that_it_is_over(office):
    office.round(*office.all)
    office.wait(2 * 3600, away=["Ann", "Bo", "Cy"])
    assert office.tournament.finished_at
    assert Race.objects.count() == 1
    page = office.ann.get(office.address).text
    assert "That tournament is over." in text_of(page)
    assert office.tournament.get_absolute_url() in page


def test_one_that_never_began_goes_with_its_room(office):
    office.wait(2 * 3600)
    assert not Tournament.objects.exists()


def test_the_screen_says_who_climbed(office):
    office.arrange(round_count=3)
    ann, bo, cy = office.all
    office.round(ann, bo, cy)
    assert "data-climb" not in office.on_screen
    office.round(cy, bo, ann)  # All have 22, so the latest round decides.
    assert office.table == [(1, "Cy", 22), (2, "Bo", 22), (3, "Ann", 22)]
    assert "Cy climbed the most, to no. 1 ▲2" in text_of(office.on_screen)


def test_more_points_never_mean_a_worse_place_and_only_equals_share_one():
    chance, shared = Random(1), 0
    for size in [*range(9)] * 20:
        field = [tuple(chance.choices([None, 0, 1, 2, 3], k=3)) for _ in range(size)]
        lines = table.ranked(table.TableRow("", scores) for scores in field)
        for index, (one, other) in enumerate(itertools.pairwise(lines), start=2):
            is_equal = [each or 0 for each in one.scores] == [each or 0 for each in other.scores]
            assert one.points >= other.points
            assert other.place == (one.place if is_equal else index)
            shared += is_equal
    assert shared


def test_a_round_costs_my_page_no_query_and_the_result_only_its_racers_and_computers(office):
    result = office.tournament.get_absolute_url()

    def queries(path):
        with CaptureQueriesContext(connection) as made:
            office.ann.page(path)
        return len(made)

    office.arrange(round_count=3)
    counts = []
    for _ in range(2):
        office.round(*office.all)
        office.ann.page("/me/")  # Which stores any new trophy, once.
        counts.append([queries(path) for path in ("/me/", result, f"{result}csv/")])
    assert [after - before for before, after in zip(*counts, strict=True)] == [0, 2, 2]
    assert record_of(office.ann).count("No. 1 of 3") == 2
