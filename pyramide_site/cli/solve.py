"""`pyramidekabale solve`. It uses neither the settings nor the data folder."""

import argparse
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import reduce
from itertools import groupby
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from game.engine.deal import BadDeal, Deal
from game.engine.moves import STOCK, WASTE, Move, Removal, Turn
from game.engine.notation import deal_file
from game.engine.notation.reading import Reading
from game.engine.notation.typed_lines import Line
from game.engine.position import Position
from game.engine.pyramid import ROWS
from game.engine.rules import DANISH, RULES, Rules
from game.rendering.words import card_name
from game.solver.blind import blind_line
from game.solver.hints import winning_line
from game.solver.par import TooHard, shortest_line
from game.typed.feedback import FaultTexts, notes_of

SOME_FAULT, NO_INPUT = 1, 2
INTERRUPTED, PIPE_CLOSED = 130, 141  # What a shell reports for these two signals.

_DESCRIPTION = "Say whether each deal can be won, and give the moves that win it."
_EPILOG = f"""\
A deal is 52 cards: the pyramid row by row from the top, then the stock in the order drawn.
Write one deal a line, or spread each over several lines. QH, qh, 10H, H10, DH (dame hjerter),
"spar dame" and suit symbols are all understood, and so are ranks alone. With a line for each row,
the bottom row or the stock may come first. CSV and JSON are read by their columns and keys.

Rules:
  danish   The stock's top card is face down, and the waste may be turned over without limit.
  classic  As on most other sites: the stock's top card is in play, and there are three passes.

Limits: {deal_file.MOST_BYTES:,} bytes, {deal_file.MOST_LINES:,} lines, and \
{deal_file.LONGEST_LINE:,} characters on a line.

Exit status: 0 if every deal was answered, 1 if some deal was not, 2 if nothing could be read.
"""
_RULES_NAMES = {"danish": "Danish", "classic": "classic"}
_PILES = {STOCK: " from the stock", WASTE: " from the waste"}


class NoInput(Exception):
    pass


class Question(NamedTuple):
    rules: Rules
    par: bool
    blind: bool

    @property
    def rules_sentence(self) -> str:
        return f"Rules: {_RULES_NAMES[self.rules.name]}."


class ProgressLine:
    """Silent for the first seconds. A terminal gets one line that is rewritten, a log a few."""

    def __init__(self) -> None:
        self._on_terminal = sys.stderr.isatty()
        self._due = monotonic() + (0.5 if self._on_terminal else 2)

    @contextmanager
    def showing(self, text: str) -> Iterator[None]:
        is_due = monotonic() >= self._due
        if is_due:
            print(text, end="\r" if self._on_terminal else "\n", file=sys.stderr, flush=True)
            self._due = monotonic() + (0 if self._on_terminal else 5)
        try:
            yield
        finally:
            if is_due and self._on_terminal:
                print(" " * len(text), end="\r", file=sys.stderr, flush=True)


def main(arguments: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    question = Question(RULES[options.rules], options.par, options.blind)
    if question.blind and not question.rules.has_odds:
        parser.error(f"--blind plays only by the Danish rules. Omit it, or --rules {options.rules}")
    try:
        return _solve_all(_read(options.file), question, as_json=options.json)
    except NoInput as error:
        _complain(str(error))
        return NO_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except OSError as error:
        _discard_output()
        _complain(f"cannot write the results: {error.strerror}.")
        return SOME_FAULT


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pyramidekabale solve",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("file", metavar="FILE", nargs="?", default="-", help="the deals (default: standard input)")
    add("--rules", type=str.lower, choices=RULES, default=DANISH.name, help="default: %(default)s")
    add("--par", action="store_true", help="find the fewest moves, which takes longer")
    add("--blind", action="store_true", help="also play without seeing hidden cards (danish only)")
    add("--json", action="store_true", help="print one line of JSON for each deal")
    return parser


def _read(file: str) -> list[list[Line]]:
    name = "standard input" if file == "-" else file
    try:
        raw = _first_bytes(file, deal_file.MOST_BYTES + 1)
    except OSError as error:
        raise NoInput(f"cannot read {name}: {error.strerror}.") from error
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")):
        raise NoInput(f"{name} is not plain text. Save it as text or CSV.")
    if len(raw) > deal_file.MOST_BYTES:
        raise NoInput(f"{name} is over the limit of {deal_file.MOST_BYTES:,} bytes. Split it up.")
    text = deal_file.decoded(raw)
    try:
        deal_file.check_length(text)
    except deal_file.TooLong as error:
        raise NoInput(
            f"line {error.line} of {name} is over the limit of {deal_file.LONGEST_LINE:,}"
            " characters. Write one deal a line."
            if error.line
            else f"{name} is over the limit of {deal_file.MOST_LINES:,} lines or cells. Split it."
        ) from error
    if deals := deal_file.deals_in(text):
        return deals
    raise NoInput(f"there are no deals in {name}. A deal is 52 cards, such as JS TC QH ...")


def _first_bytes(file: str, count: int) -> bytes:
    if file != "-":
        with Path(file).open("rb") as opened:
            return opened.read(count)
    if sys.stdin is None:
        return b""
    if sys.stdin.isatty():
        keys = "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D"
        print(f"Type the deals, then {keys} on a line of its own.", file=sys.stderr)
    return sys.stdin.buffer.read(count)


def _solve_all(deals: list[list[Line]], question: Question, *, as_json: bool) -> int:
    progress, verdicts, blind_wins = ProgressLine(), [], 0
    for number, lines in enumerate(deals, start=1):
        title, reading = _title(number, lines), Reading(lines)
        notes = notes_of(reading)
        try:
            deal = Deal.from_reading(reading)
            start = Position.dealt(deal, question.rules)
            with progress.showing(f"Solving deal {number} of {len(deals)}"):
                line = (shortest_line if question.par else winning_line)(start)
                played_blind = blind_line(start) if question.blind else None
        except BadDeal:
            _complain(*(f"{title}: {text}" for text in [*notes, *_faults(reading)]))
        except TooHard:
            _complain(f"{title}: {_too_hard(start, question)} {question.rules_sentence}")
        else:
            if as_json:
                _complain(*(f"{title}: {note}" for note in notes))
                print(_json(deal, line, question, played_blind), flush=True)
            else:
                print(_result(title, deal, line, question, notes), flush=True)
                if played_blind is not None:
                    print(_blind_result(start, played_blind), flush=True)
            verdicts.append(line is not None)
            blind_wins += _wins(start, played_blind or ())
    if len(deals) > 1 and not as_json:
        summary = _summary(len(deals), verdicts, blind_wins if question.blind else None)
        print(summary, question.rules_sentence, flush=True)
    return 0 if len(verdicts) == len(deals) else SOME_FAULT


def _too_hard(start: Position, question: Question) -> str:
    with suppress(TooHard):
        if question.par and winning_line(start):
            return "par is too hard to find. Without --par it can still be solved."
    return "it is too hard to tell whether it can be won."


def _wins(start: Position, line: Sequence[Move]) -> bool:
    return reduce(Position.after, line, start).is_won


def _json(
    deal: Deal, line: Sequence[Move] | None, question: Question, blind: Sequence[Move] | None
) -> str:
    moves = [str(move) for move in line or ()]
    result: dict[str, object] = {"deal": str(deal), "solvable": line is not None, "line": moves}
    result["rules"] = question.rules.name
    if question.par:
        result["par"] = None if line is None else len(line)
    if blind is not None:
        won = _wins(Position.dealt(deal, question.rules), blind)
        result |= {"blind_line": [str(move) for move in blind], "blind_won": won}
    return json.dumps(result)


def _complain(*messages: str) -> None:
    for message in messages:
        print(f"pyramidekabale: {message}", file=sys.stderr, flush=True)


def _discard_output() -> None:
    """Python flushes once more as it exits, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _title(number: int, lines: Sequence[Line]) -> str:
    first, last = min(line.number for line in lines), max(line.number for line in lines)
    if not first:
        return f"Deal {number}"
    return f"Deal {number} " + (f"(line {first})" if first == last else f"(lines {first}-{last})")


def _result(
    title: str, deal: Deal, line: Sequence[Move] | None, question: Question, notes: list[str]
) -> str:
    as_read = [*(f"  Note: {note}" for note in notes), *_table(deal), ""]
    if line is None:
        return "\n".join([f"{title} cannot be won. {question.rules_sentence}", *as_read])
    length = "Par is" if question.par else "Here is a way in"
    heading = f"{title} can be won. {length} {len(line)} moves. {question.rules_sentence}"
    return "\n".join([heading, *as_read, *_steps(Position.dealt(deal, question.rules), line), ""])


def _blind_result(start: Position, line: Sequence[Move]) -> str:
    end = "wins in" if _wins(start, line) else "is stuck after"
    heading = f"  A player who can't see the hidden cards {end} {len(line)} moves."
    return "\n".join([heading, *_steps(start, line), ""])


def _summary(total: int, verdicts: Sequence[bool], blind_wins: int | None) -> str:
    text = f"{total} deals: {sum(verdicts)} can be won, {verdicts.count(False)} cannot"
    text += f", {total - len(verdicts)} not answered." if len(verdicts) < total else "."
    return text if blind_wins is None else f"{text} The blind player won {blind_wins}."


def _faults(reading: Reading) -> list[str]:
    texts = FaultTexts(reading, is_file=True).of(reading.faults())
    has_cards = any(word.is_card for word in reading.words)
    advice = "There are no cards here. Start a line with # to have it skipped."
    return texts if has_cards else [texts[0], advice]


def _table(deal: Deal) -> Iterator[str]:
    """The deal as it was read, to check against the cards on the table."""
    for row in ROWS:
        yield "  " * (len(ROWS) - len(row) + 1) + "  ".join(str(deal.cards[at]) for at in row)
    yield "  Stock: " + " ".join(map(str, deal.stock))


def _steps(position: Position, line: Sequence[Move]) -> Iterator[str]:
    made = 0
    for move, run in groupby(line):
        count = len(list(run))
        # Only draws are collapsed: two kings in a row from the waste are written alike too.
        for size in [count] if move is Turn.DRAW else [1] * count:
            numbers = f"{made + 1}-{made + size}" if size > 1 else str(made + 1)
            yield f"{numbers:>9}  {_step(position, move, size)}"
            for _ in range(size):
                position = position.after(move)
            made += size


def _step(position: Position, move: Move, count: int) -> str:
    if isinstance(move, Removal):
        cards = position.in_play()
        names = (card_name(cards[slot]) + _PILES.get(slot, "") for slot in move.slots)
        return "Remove the " + " and the ".join(names)
    if move is Turn.RECYCLE:
        return "Turn the waste over"
    last = card_name(position.stock[count - 1])
    text = f"Draw the {last}" if count == 1 else f"Draw {count} cards, to the {last}"
    # Where the stock's top card shows, that is the one to watch for.
    showing = reduce(Position.after, [move] * count, position).in_play().get(STOCK)
    return f"{text}, so that the stock shows the {card_name(showing)}" if showing else text
