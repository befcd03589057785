"""What `pyramidekabale solve` says to a person."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from game.engine.cards import Card
from game.engine.deal import BadDeal, Deal, DealFault, faults_in
from game.engine.moves import WASTE, Move, Removal, Turn
from game.engine.notation.typed_lines import Line
from game.engine.position import Position
from game.engine.pyramid import ROWS

_SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_RANKS = {1: "ace", 11: "jack", 12: "queen", 13: "king"}
_MOST_FAULTS = 5


def title(number: int, lines: Sequence[Line]) -> str:
    first, last = lines[0].number, lines[-1].number
    return f"Deal {number} " + (f"(line {first})" if first == last else f"(lines {first}-{last})")


def result(title: str, deal: Deal, line: Sequence[Move] | None, is_par: bool) -> str:
    if line is None:
        return "\n".join([f"{title} cannot be won.", *_table(deal), ""])
    length = f"Par is {len(line)} moves." if is_par else f"Here is a way in {len(line)} moves."
    return "\n".join([f"{title} can be won. {length}", *_table(deal), "", *_steps(deal, line), ""])


def summary(total: int, verdicts: Sequence[bool]) -> str:
    text = f"{total} deals: {sum(verdicts)} can be won, {verdicts.count(False)} cannot"
    return f"{text}, {total - len(verdicts)} not answered." if len(verdicts) < total else f"{text}."


def faults(lines: Sequence[Line]) -> list[str]:
    found = list(islice(faults_in(lines), _MOST_FAULTS + 1))
    if not any(word.readings for line in lines for word in line.words):
        return [_fault(found[0], lines) + " Start a line with # to have it skipped."]
    more = ["there are more faults."] if len(found) > _MOST_FAULTS else []
    return [_fault(fault, lines) for fault in found[:_MOST_FAULTS]] + more


def _fault(error: BadDeal, lines: Sequence[Line]) -> str:
    typed = [(line, word) for line in lines for word in line.words]
    places = [f"card {place} on line {typed[place - 1][0].number}" for place in error.places]
    if error.fault is DealFault.MISSING:
        count = len(error.cards.split())
        return f"{count} {'card is' if count == 1 else 'cards are'} missing: {error.cards}."
    if error.fault is DealFault.REPEATED:
        return f"{error.cards} is repeated, as {places[0]} and {places[1]}."
    word = typed[error.places[0] - 1][1]
    if not word.readings:
        may_be_garbled = "&" in word.text or not word.text.isascii()
        advice = " If it looks garbled, save the file as UTF-8." * may_be_garbled
        return f"{places[0]}, {error.cards!r}, is not a card.{advice}"
    if word.text == error.cards:
        meanings = " or the ".join(map(_name, sorted(word.cards)))
        return f"{places[0]}, {error.cards!r}, could be the {meanings}. Write the suit in full."
    return (
        f"{error.cards!r} is out of place before {places[0]}."
        " Write the pyramid's 28 cards from the top down, then the stock."
    )


def _table(deal: Deal) -> Iterator[str]:
    """The deal as it was read, to check against the cards on the table."""
    for row in ROWS:
        yield "  " * (len(ROWS) - len(row) + 1) + "  ".join(str(deal.cards[at]) for at in row)
    yield "  Stock: " + " ".join(map(str, deal.stock))


def _steps(deal: Deal, line: Sequence[Move]) -> Iterator[str]:
    position, made = Position.dealt(deal), 0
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
        names = (_name(cards[slot]) + " from the waste" * (slot == WASTE) for slot in move.slots)
        return "Remove the " + " and the ".join(names)
    if move is Turn.RECYCLE:
        return "Turn the waste over"
    last = _name(position.stock[count - 1])
    return f"Draw the {last}" if count == 1 else f"Draw {count} cards, to the {last}"


def _name(card: Card) -> str:
    return f"{_RANKS.get(card.value, card.value)} of {_SUITS[card.suit]}"
