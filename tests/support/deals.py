import json
from functools import reduce
from pathlib import Path

from game.computers import Times
from game.engine.cards import CARDS_BY_CODE, PACK
from game.engine.deal import Deal
from game.engine.moves import parse_move
from game.engine.position import Position
from game.engine.pyramid import PLACES

_FILE = Path(__file__).parent.parent / "data" / "deals.jsonl"
KNOWN = [json.loads(line) for line in _FILE.read_text().splitlines()]
WINNABLE = [each for each in KNOWN if each["solvable"]]
UNWINNABLE = [each for each in KNOWN if not each["solvable"]]
# Its line has every kind of move.
ORDINARY, ORDINARY_LINE = KNOWN[0]["deal"], KNOWN[0]["line"]
# It can be won, but not after the pair that it opens with.
TRAP, TRAP_MOVE = WINNABLE[50]["deal"], "p21+p22"
# A greedy player loses it with the last move but one, and can win it in 13 from before that.
LATE_SLIP = WINNABLE[127]["deal"]
# Its par by the Danish rules, and by the classic ones.
PARS = 44, 31
BY_RULES = (
    "3H 4S 4C KC 8D QH AS 3S 6S KS 5C AD JC 9H 2H 6D 3D TH JD KD TS 8S 6C 5D TC JH QD 7D "
    "9D 8C QS 5H 7H 2C 3C 2S 8H AH 4D 9C QC 2D JS 7S KH AC 4H 9S 5S TD 7C 6H"
)


def filled(beginning):
    """A whole deal that begins with these cards."""
    chosen = beginning.split()
    return " ".join(chosen + [str(card) for card in PACK if str(card) not in chosen])


# Stored with the tests' dailies, so that nothing has to play them. Silver is 50 s, and gold 25 s.
TIMES = Times(*(1000 * seconds for seconds in (120, 90, 70, 50, 40, 30, 25, 20)))
# Each row pairs off by itself, so it is won in sixteen moves.
QUICK = filled("""
             KS
           4D 9D
          3D TD KH
        AD QD 2D JD
       5H 8H 6H 7H KD
     AH QH 2H JH 3H TH
    5C 8C 6C 7C 4C 9C KC
""")
QUICK_LINE = [
    *("p21+p22", "p23+p24", "p25+p26", "p27", "p15+p16", "p17+p18", "p19+p20", "p10+p11"),
    *("p12+p13", "p14", "p6+p7", "p8+p9", "p3+p4", "p5", "p1+p2", "p0"),
]


def dealt(deal):
    return Position.dealt(Deal.parse(deal))


def played(position, line):
    return reduce(Position.after, map(parse_move, line), position)


def drawn(pyramid, stock="", waste=""):
    """A position from a picture of the pyramid's top rows, with a dot for a cleared place."""
    codes = pyramid.split()
    cards = [CARDS_BY_CODE.get(code, PACK[0]) for code in codes]
    return Position(
        tuple(cards + [PACK[0]] * (len(PLACES) - len(cards))),
        sum(1 << place for place, code in enumerate(codes) if code != "."),
        tuple(CARDS_BY_CODE[code] for code in stock.split()),
        tuple(CARDS_BY_CODE[code] for code in waste.split()),
    )


def greedy_line(deal):
    """Takes any pair on sight, until the game is won or is stuck with the whole stock seen."""
    position, line, seen = dealt(deal), [], False
    while not position.is_won and not (seen and position.is_stuck):
        line.append(position.legal_moves()[0])
        position = position.after(line[-1])
        seen = seen or not position.stock
    return [str(move) for move in line]
