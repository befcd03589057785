import itertools
import json
import os
import subprocess
import sys
import tracemalloc

import pytest

from game.engine.moves import parse_move
from game.engine.notation import deal_file
from game.engine.position import Position
from game.engine.rules import CLASSIC
from game.solver.blind import blind_line
from game.solver.par import TooHard
from pyramide_site.cli import solve
from tests.support.deals import (
    BY_RULES,
    ORDINARY,
    ORDINARY_LINE,
    PARS,
    QUICK,
    QUICK_LINE,
    UNWINNABLE,
    dealt,
    played,
)
from tests.support.layouts import LAYOUTS, TABLES, in_lines, ranks_of
from tests.support.server import ROOT

LOST = UNWINNABLE[0]["deal"]


@pytest.fixture
def run(tmp_path, capsys):
    def run(text, *options):
        (tmp_path / "deals.txt").write_text(text, encoding="utf-8")
        return solve.main([*options, str(tmp_path / "deals.txt")]), *capsys.readouterr()

    return run


def command(folder, *arguments, stdout=subprocess.PIPE):
    return subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "pyramide_site", *arguments],
        input=ORDINARY.encode("utf-16"),
        stdout=stdout,
        stderr=subprocess.PIPE,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYRAMIDE_DATA_DIR": str(folder / "data")},
        timeout=60,
    )


def test_standard_input_is_solved_without_the_settings_or_a_data_folder(tmp_path):
    result = command(tmp_path, "solve", "--json")
    assert (result.returncode, json.loads(result.stdout)["deal"]) == (0, ORDINARY)
    assert b"django.db" not in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments", [["--help"], ["solve", "--help"], ["help", "solve"]])
def test_help_mentions_the_command(tmp_path, arguments):
    result = command(tmp_path, *arguments)
    assert (result.returncode, b" solve " in result.stdout) == (0, True)


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    result = command(tmp_path, "solve", stdout=writer)
    os.close(writer)
    assert (result.returncode, b"BrokenPipe" in result.stderr) == (141, False)


def test_json_has_a_line_for_each_deal(run):
    status, out, _ = run(f"{ORDINARY.lower()}\n{LOST}", "--json")
    won, lost = map(json.loads, out.splitlines())
    assert played(dealt(ORDINARY), won.pop("line")).is_won
    assert (status, won) == (0, {"deal": ORDINARY, "solvable": True, "rules": "danish"})
    assert lost == {"deal": LOST, "solvable": False, "line": [], "rules": "danish"}


def test_par_comes_with_a_line_of_that_length(run):
    won, lost = map(json.loads, run(f"{QUICK}\n{LOST}", "--json", "--par")[1].splitlines())
    assert won["par"] == len(won["line"]) == len(QUICK_LINE)
    assert (lost["par"], lost["line"]) == (None, [])


def test_the_blind_game_is_added_to_the_json_whether_or_not_the_deal_can_be_won(run):
    text = f"{QUICK}\n{LOST}"
    status, out, _ = run(text, "--json", "--par", "--blind")
    won, lost = map(json.loads, out.splitlines())
    assert played(dealt(QUICK), won.pop("blind_line")).is_won
    assert played(dealt(LOST), lost.pop("blind_line")).is_stuck
    assert (status, won.pop("blind_won"), lost.pop("blind_won")) == (0, True, False)
    assert [won, lost] == list(map(json.loads, run(text, "--json", "--par")[1].splitlines()))


def test_the_blind_game_is_spelled_out_and_counted(run):
    out = run(f"{QUICK}\n{LOST}", "--blind")[1]
    won, lost = (len(blind_line(dealt(deal))) for deal in (QUICK, LOST))
    assert f"hidden cards wins in {won} moves.\n        1  Remove the king of clubs\n" in out
    assert f"hidden cards is stuck after {lost} moves." in out
    assert out.endswith("2 deals: 1 can be won, 1 cannot. The blind player won 1. Rules: Danish.\n")
    assert "hidden cards" not in run(f"{QUICK}\n{LOST}")[1]


def test_each_answer_is_by_the_rules_that_it_names(run):
    danish, classic = (
        run(BY_RULES, "--json", "--par", *rules)[1] for rules in ([], ["--rules", "Classic"])
    )
    answer = json.loads(classic)
    assert (json.loads(danish)["par"], answer["rules"], answer["par"]) == (
        PARS[0],
        "classic",
        PARS[1],
    )
    assert played(Position.after_opening(BY_RULES, "", CLASSIC), answer["line"]).is_won
    assert run(classic, "--json", "--par")[1] == danish  # An answer can be read as a deal.
    assert "cannot be won. Rules: Danish.\n" in run(LOST)[1]
    out = run(BY_RULES, "--rules", "classic", "--par")[1]
    assert f"can be won. Par is {PARS[1]} moves. Rules: classic.\n" in out
    assert (" from the stock and the " in out, "so that the stock shows the" in out) == (True, True)


@pytest.mark.parametrize(
    ("options", "says"),
    [(["classic", "--blind"], "only by the Danish rules"), (["tripeaks"], "classic")],
)
def test_options_that_dont_fit_are_refused(run, capsys, options, says):
    with pytest.raises(SystemExit, match="2"):
        run(QUICK, "--rules", *options)
    out, err = capsys.readouterr()
    assert (out, says in err.splitlines()[-1]) == ("", True)


@pytest.mark.parametrize("options", [[], ["--par"]])
def test_a_verdict_that_is_too_hard_is_not_given(run, monkeypatch, options):
    def give_up(position):
        raise TooHard

    monkeypatch.setattr(solve, "winning_line", give_up)
    monkeypatch.setattr(solve, "shortest_line", give_up)
    status, out, err = run(QUICK, "--rules", "classic", *options)
    assert (status, out) == (1, "")
    assert err.endswith("too hard to tell whether it can be won. Rules: classic.\n")


def test_readable_moves_name_their_cards_and_collapse_draws(run, monkeypatch):
    monkeypatch.setattr(solve, "shortest_line", lambda _: list(map(parse_move, ORDINARY_LINE)))
    out = run(ORDINARY, "--par")[1]
    assert "Deal 1 (line 1) can be won. Par is 64 moves." in out
    assert "3-4  Draw 2 cards, to the 4 of clubs" in out
    assert "5  Remove the 4 of clubs from the waste and the 9 of hearts" in out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ORDINARY.replace(" QH", "\nQX"), "(card 3 on line 3): “QX” is not a card."),
        (ORDINARY.replace("QH", "JS"), "JS is there twice: in row 1, place 1 (card 1 on line 2)"),
        (ORDINARY.replace("QH", ""), "Deal 2 (line 2): 1 card is missing: QH."),
        (
            ORDINARY.replace("QC", "DK").replace("7H", "H7"),
            "king of diamonds or the queen of clubs",
        ),
        (f"Stock: {ORDINARY}", "“Stock” doesn’t fit where it stands, before row 1, place 1"),
        (LAYOUTS["bottom first"].replace("QH", "QX"), "Row 2, place 2 (card 27 on line 7)"),
        (in_lines(1, 2, 4, 3, 5, 6, 7, 24), "Row 3 has 4 cards, but should have 3."),
        (in_lines(24, 14, 14), "The lines have 24 14 14 cards, so we can’t tell"),
        (f'{{"deal": "{ORDINARY[:90]}}}', "Deal 2 (line 2): This is not valid JSON."),
        (f"Mirrored\n{ORDINARY}", "“Mirrored” suggests another order"),
        (LAYOUTS["ranks alone"].replace("J", "Q", 1), "5 of “Q”, and a pack has four. See row 1,"),
    ],
)
def test_a_fault_is_placed_and_the_other_deals_are_solved(run, text, message):
    status, out, err = run(f"{QUICK}\n{text}\n{LOST}", "--json")
    assert [json.loads(line)["deal"] for line in out.splitlines()] == [QUICK, LOST]
    assert (status, message in err) == (1, True)


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (QUICK.replace("AC", "klør es").encode(), "“klÃ” is not a card. If it looks garbled"),
        (b"\x81\x8d\xff", "“ÿ” is not a card."),
    ],
)
def test_garbled_text_is_quoted_and_the_other_deals_are_solved(tmp_path, capsys, raw, message):
    (tmp_path / "deals.txt").write_bytes(raw + f"\n{LOST} # Lørdag".encode("cp1252"))
    status = solve.main(["--json", str(tmp_path / "deals.txt")])
    out, err = capsys.readouterr()
    assert (status, json.loads(out)["deal"], message in err) == (1, LOST, True)


def test_no_input_is_explained(run, tmp_path, capsys):
    status, out, err = run("\ufeff\n\n")
    assert (status, out, "no deals" in err) == (2, "", True)
    assert solve.main([str(tmp_path / "absent.txt")]) == 2
    assert "cannot read" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("error", "status", "complaints"), [(TooHard, 1, 2), (KeyboardInterrupt, 130, 0)]
)
def test_a_search_that_stops_gives_no_answer(run, monkeypatch, error, status, complaints):
    def stop(position):
        raise error

    monkeypatch.setattr(solve, "shortest_line", stop)
    ended, out, err = run(f"{QUICK}\n{QUICK}", "--par", "--json")
    assert (ended, out, len(err.splitlines())) == (status, "", complaints)


@pytest.mark.parametrize("options", [[], ["--blind"]])
def test_slow_input_shows_progress_on_standard_error(run, monkeypatch, options):
    monkeypatch.setattr(solve, "monotonic", itertools.count(step=10).__next__)
    _, out, err = run(f"{QUICK}\n{QUICK}", "--json", *options)
    assert (len(out.splitlines()), "Solving deal 2 of 2" in err) == (2, True)


@pytest.mark.parametrize("name", LAYOUTS | TABLES)
def test_every_layout_is_solved_as_the_same_deal(run, name):
    status, out, _ = run((LAYOUTS | TABLES)[name], "--json")
    assert (status, ranks_of(json.loads(out)["deal"])) == (0, ranks_of(ORDINARY))


def test_its_own_json_is_read_again(run):
    out = run(f"{QUICK}\n{LOST}", "--json")[1]
    assert run(out, "--json") == (0, out, "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLES["two columns"].replace("QH", "QY"), "(card 3 on line 4): “QY” is not a card."),
        (TABLES["suit and rank"].replace("3;H;12", "3;H;"), "line 4): “H” has no rank."),
        (TABLES["suit and rank"].replace("4;D;10", "4;D;"), "“D” lacks its rank or its suit."),
        ("Pyramide;Bunke", "There are no cards here."),
        (TABLES["suit and rank"].replace("\n3;", "\n30;"), "numbers are out of order: 30, 4."),
        (TABLES["objects"].replace(" 12", "\n 14", 1), "Deal 1: Row 2, place 2 (card 3): “14H”"),
        (f"{QUICK[3:]} {QUICK}".replace(" ", "\n"), "Put a blank line between them."),
    ],
    ids=["typo", "no rank", "half a card", "no cards", "unsorted", "json", "neighbours"],
)
def test_a_fault_in_a_table_is_named(run, text, message):
    status, out, err = run(text, "--json")
    assert (status, out, message in err) == (1, "", True), err


def test_suits_that_were_given_out_are_mentioned_and_leave_par_alone(run):
    ranks = " ".join(ranks_of(QUICK))
    out = run(ranks, "--par")[1]
    assert f"Par is {len(QUICK_LINE)} moves. Rules: Danish.\n  Note: You left out the suits" in out
    assert "left out the suits" in run(ranks, "--json")[2]


@pytest.mark.parametrize(
    ("piece", "times", "limit"),
    [
        ("AS ", 3_400_000, "line 1 of"),
        ("AS\n", deal_file.MOST_LINES + 1, "250,000 lines"),
        ("AS ", 20_000_000, "16,000,000 bytes"),
    ],
)
def test_too_much_input_is_refused_by_its_limit_in_bounded_memory(
    tmp_path, capsys, piece, times, limit
):
    (tmp_path / "deals.txt").write_text(piece * times)
    tracemalloc.start()
    try:
        status, (_, peak) = (
            solve.main([str(tmp_path / "deals.txt")]),
            tracemalloc.get_traced_memory(),
        )
    finally:
        tracemalloc.stop()
    assert (status, limit in capsys.readouterr().err) == (2, True)
    assert peak < 3 * deal_file.MOST_BYTES
