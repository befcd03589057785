"""Logs as a browser's player leaves them, and as a site has stored them."""

import string

from game.engine.moves import Hint, parse_move
from game.play import packing
from game.play.log import Row
from tests.support.deals import ORDINARY_LINE
from tests.support.stored import query

MOVES = 100


def logged(server):
    """Every game's rows, in order, whether the site has packed them yet or not."""
    statement = """
        SELECT game_id, "index", action, at_ms, page, counter, credit_ms, NULL FROM game_logrow
        UNION ALL SELECT game_id, 0, '', 0, '', 0, 0, data FROM game_packedlog
    """
    return sorted(
        Row(game_id, *entry)
        for game_id, *columns, packed in query(server, statement)
        for entry in (packing.unpack(packed) if packed else [columns])
    )


def ordinary_rows(game_id, began_ms, chance):
    """A win of `ORDINARY` with moves taken back, a hint, a reload and credit for lag."""
    steps = [[move] for move in ORDINARY_LINE]
    for step in chance.sample(steps[:-1], (MOVES - len(steps)) // 2):
        step += ["undo", step[0]]
    hinted = chance.choice(steps)
    hinted.insert(0, str(Hint(parse_move(hinted[0]))))
    rows, at, reload_at = [], began_ms, chance.randrange(1, MOVES)
    for place, action in enumerate(action for step in steps for action in step):
        if place in (0, reload_at):
            page, counter = "".join(chance.choices(string.digits + string.ascii_lowercase, k=21)), 0
        at += int(1500 * chance.lognormvariate(0, 0.8))
        counter += 1 + (chance.random() < 0.05)  # A refused input leaves a gap.
        credit_ms = chance.randrange(20, 150) if chance.random() < 0.6 else 0
        rows.append(Row(game_id, place, action, at, page, counter, credit_ms))
    return rows
