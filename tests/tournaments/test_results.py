import json

import pytest

from players.models import Player
from profiles import lifecycle
from races.models import Race, Room
from races.tournaments.models import Entrant
from tests.support.jobs import do_jobs
from tests.support.tournaments import rows_in, table_in, table_in_csv
from tests.support.visitors import Visitor


def test_the_result_and_its_replays_outlast_the_room_and_a_deleted_winners_name_goes(office):
    office.round(*office.all)
    office.round(*office.all)
    lifecycle.delete(office.ann.player)
    final = [(1, "A deleted player", 24), (2, "Bo", 22), (3, "Cy", 20)]
    assert office.table == final
    assert not Entrant.objects.filter(nickname="Ann").exists()
    result, stranger = office.tournament.get_absolute_url(), Visitor()
    assert table_in_csv(office.bo.get(f"{result}csv/").content) == final

    Room.objects.all().delete()
    do_jobs()
    page = stranger.page(result)
    assert table_in(page) == final
    for race in Race.objects.all():
        assert race.get_absolute_url() in page
        assert stranger.page(f"{race.get_absolute_url()}{race.racers.first().pk}/")


def test_the_csv_is_as_danish_and_english_excel_read_it(office):
    office.press(office.ann, "join", nickname='Søren; "Å"')
    office.arrange(name="Blåbær/cup")
    office.round(*office.all)
    file = office.bo.get(
        f"{office.tournament.get_absolute_url()}csv/", headers={"accept-language": "da"}
    )
    assert file.content.startswith(b"\xef\xbb\xbfPlads;Spiller;Point;Runde 1: point;")
    assert rows_in(file.content)[1] == ["1", 'Søren; "Å"', "12", "12", "1", "10,000", "16", "0"]
    assert table_in_csv(file.content) == office.table
    assert file["Content-Disposition"].endswith("bl%C3%A5b%C3%A6rcup.csv")
    office.press(office.ann, "join", nickname="Ann,=6*7,")
    file = office.bo.get(f"{office.tournament.get_absolute_url()}csv/")
    assert file.content.startswith(b"\xef\xbb\xbfPlace,Player,Points,")
    assert rows_in(file.content)[1] == ["1", "'Ann,=6*7,", "12", "12", "1", "10.000", "16", "0"]


def test_no_part_of_a_name_becomes_a_formula_a_date_or_a_number(office):
    office.round(*office.all)
    Entrant.objects.all().delete()
    risky = "=1+1|+45|-A1|@SUM(A1)|#N/A|1-2|007|1e5|TRUE|falsk|3 maj|May 3|marts 26|kr. 5|€5|(5)"
    harmless = ["Jan", "Bo", "Modig Odder 42", "Team 7", "🐱 Åse", "True story"]
    names, tournament = [*risky.split("|"), *harmless, "A,=6*7,;=6*7;"], office.tournament
    for at, name in enumerate(names):
        player = Player.objects.create(guest_key=str(at), name="Gæst")
        tournament.entrants.create(player=player, nickname=name, scores=[100 - at])

    address = f"{tournament.get_absolute_url()}csv/"
    for language in ("da", "en"):
        file = office.bo.get(address, headers={"accept-language": language}).content
        cells = [row[1] for row in rows_in(file)[1:-1]]
        assert cells == [f"'{name}" for name in risky.split("|")] + harmless
        for separator in ",;":
            assert [cell for cell in rows_in(file, separator)[-1] if cell.startswith("=")] == []


def test_names_stay_text_on_every_page(office):
    office.arrange(name="<i>cup")
    office.press(office.ann, "join", nickname="<i>Ann")
    paths = [office.screen, office.address, f"{office.address}host/", "/race/"]
    office.deal_with("appoint", "<i>Ann")
    pages = [office.ann.page(path) for path in paths]
    office.start()
    pages += [office.ann.page(path) for path in paths]
    office.win(*office.all)
    pages += [office.ann.page(path) for path in (*paths, office.tournament.get_absolute_url())]
    assert not [page for page in pages if "<i>Ann" in page or "<i>cup" in page]
    assert "&lt;i&gt;Ann" in pages[-1]


@pytest.mark.postgres
def test_points_and_hosting_follow_a_log_in_and_are_exported(office):
    office.ann.sign_up("Annette")
    office.host.sign_up("Chefen")
    office.round(office.bo, office.ann, office.cy)
    office.round(office.ann, office.cy, office.bo)
    office.bo.log_in("Annette")  # The same person, on two phones.
    assert office.table == [(1, "Ann", 24), (2, "Cy", 21)]

    def exported(name):
        data = lifecycle.export(Player.objects.get(username=name))
        return json.loads(
            json.dumps([data["tournaments"], data["tournaments_hosted"]], default=str)
        )

    assert [each["scores"] for each in exported("annette")[0]] == [[12, 12]]
    assert len(exported("chefen")[1]) == 1
