"""What `pyramidekabale solve` says to a person."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from game.engine.cards import Card
from game.engine.deal import BadDeal, Deal, DealFault
from game.engine.moves import WASTE, Move, Removal, Turn
from game.engine.notation.reading import Note, Reading
from game.engine.notation.typed_lines import Line
from game.engine.position import Position
from game.engine.pyramid import ROWS

_SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_RANKS = {1: "ace", 11: "jack", 12: "queen", 13: "king"}
_MOST_FAULTS = 5
_MOST_PLACES = 8
_USUAL_ORDER = "Write a line for each row, left to right, then the stock in the order drawn."
_NOTES = {
    Note.TITLE: "skipped as not being cards: {!r}.",
    Note.STOCK_FIRST: "read with the stock before the pyramid, and its first card drawn first.",
    Note.BOTTOM_FIRST: "read with the bottom row first, and each row from left to right.",
    Note.WRITTEN_ORDER: "the lines are not the rows, so the pyramid was filled from the top.",
    Note.COMMENT_IGNORED: "a comment says {!r}, but comments don't change the order.",
    Note.SUITS_GIVEN: "suits were left out. They don't matter, so they have been given out.",
}


def title(number: int, lines: Sequence[Line]) -> str:
    first, last = lines[0].number, lines[-1].number
    return f"Deal {number} " + (f"(line {first})" if first == last else f"(lines {first}-{last})")


def result(
    title: str, deal: Deal, line: Sequence[Move] | None, is_par: bool, notes: Sequence[str] = ()
) -> str:
    as_read = [*(f"  Note: {note}" for note in notes), *_table(deal), ""]
    if line is None:
        return "\n".join([f"{title} cannot be won.", *as_read])
    length = f"Par is {len(line)} moves." if is_par else f"Here is a way in {len(line)} moves."
    return "\n".join([f"{title} can be won. {length}", *as_read, *_steps(deal, line), ""])


def blind_game(deal: Deal, line: Sequence[Move], is_won: bool) -> str:
    end = "wins in" if is_won else "is stuck after"
    heading = f"  A player who can't see the hidden cards {end} {len(line)} moves."
    return "\n".join([heading, *_steps(deal, line), ""])


def summary(total: int, verdicts: Sequence[bool], blind_wins: int | None = None) -> str:
    text = f"{total} deals: {sum(verdicts)} can be won, {verdicts.count(False)} cannot"
    text += f", {total - len(verdicts)} not answered." if len(verdicts) < total else "."
    return text if blind_wins is None else f"{text} The blind player won {blind_wins}."


def notes(reading: Reading) -> list[str]:
    return [_NOTES[note].format(words) for note, words in reading.notes()]


def faults(reading: Reading) -> list[str]:
    found = list(islice(reading.faults(), _MOST_FAULTS + 1))
    if not any(word.is_card for word in reading.words):
        return [_fault(found[0], reading) + " Start a line with # to have it skipped."]
    more = ["there are more faults."] if len(found) > _MOST_FAULTS else []
    return [_fault(fault, reading) for fault in found[:_MOST_FAULTS]] + more


def _fault(error: BadDeal, reading: Reading) -> str:
    numbers = [line.number for line in reading.lines for _ in line.words]
    places = [f"card {place} on line {numbers[place - 1]}" for place in error.places[:_MOST_PLACES]]
    match error.fault:
        case DealFault.UNKNOWN:
            return _unknown(error, reading, places[0])
        case DealFault.MISSING:
            count = len(error.cards.split())
            return f"{count} {'card is' if count == 1 else 'cards are'} missing: {error.cards}."
        case DealFault.REPEATED:
            spots = " and ".join(_spot(reading, place) for place in error.places)
            return f"{error.cards} is repeated, as {places[0]} and {places[1]}. See {spots}."
        case DealFault.TOO_MANY:
            spots = "; ".join(_spot(reading, place) for place in error.places[:_MOST_PLACES])
            return f"{error.cards} is there {len(error.places)} times, not 4. See {spots}."
        case DealFault.WRONG_LENGTH:
            row = reading.spot(error.places[0]).row
            part = f"row {row}" if row else "the stock"
            return (
                f"{part}, from {places[0]}, has a length of {len(error.places)}, not {error.cards}."
            )
        case DealFault.MISPLACED_LABEL:
            return f"{error.cards!r} is out of place before {places[0]}. {_USUAL_ORDER}"
        case DealFault.OTHER_ORDER:
            return (
                f"{error.cards!r} suggests another order. {_USUAL_ORDER} Then delete those words."
            )
        case DealFault.MIRRORED:
            return f"the rows line up on the right, so they may be mirrored. {_USUAL_ORDER}"
        case DealFault.UNCLEAR_ORDER:
            return f"lines of {error.cards} cards leave the order unclear. {_USUAL_ORDER}"


def _unknown(error: BadDeal, reading: Reading, place: str) -> str:
    word, quoted = reading.words[error.places[0] - 1], f"{place}, {error.cards!r},"
    if word.readings:
        meanings = " or the ".join(map(_name, sorted(word.cards)))
        return f"{quoted} could be the {meanings}. Write the suit in full."
    advice = ""
    if "&" in word.text or not word.text.isascii():
        advice = " If it looks garbled, save the file as UTF-8."
    elif any(each.is_card for each in reading.words):
        advice = " It has no suit." * word.lacks_suit + f" See {_spot(reading, error.places[0])}."
    return f"{quoted} is not a card.{advice}"


def _spot(reading: Reading, place: int) -> str:
    row, place = reading.spot(place)
    return f"row {row}, place {place}" if row else f"the stock, place {place}"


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
