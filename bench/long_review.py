"""What the review of a very long game leaves in memory."""

from bench.figures import Figure
from bench.site import Site
from game.models import Game, LogRow, Outcome
from tests.support.bot import Bot
from tests.support.deals import ORDINARY, dealt
from tests.support.long_games import hinted_at_every_move

HINTS = 4900
GAMES = 10


def memory_kept(site: Site) -> list[Figure]:
    server = site.serve()
    bot = Bot(server)
    site.callback(bot.close)

    def review(moves: int) -> float:
        board = bot.deal(ORDINARY).play("draw", "give-up")
        game = Game.objects.get(key=board.path.split("/")[-2], outcome=Outcome.GIVEN_UP)
        first = LogRow.objects.filter(game=game).earliest("index")
        actions = [*hinted_at_every_move(dealt(ORDINARY), moves), "give-up"]
        LogRow.objects.filter(game=game).delete()
        LogRow.objects.bulk_create(
            LogRow(game=game, index=index, action=str(action), at_ms=first.at_ms + index)
            for index, action in enumerate(actions)
        )
        if f'max="{moves}"' not in bot.get(f"{game.get_absolute_url()}review/").text:
            raise RuntimeError("The review was not shown.")
        server.wait_until_idle()
        return server.kibibytes() / 1024

    before = review(50)  # Starts the solver's and the coach's processes, which count too.
    kept = [review(HINTS) - before for _ in range(GAMES)]
    label = f"Memory kept by the review of a game with {HINTS:,} hints"
    return [
        Figure("long_review_mib", label, "MiB", kept[0], 40),
        Figure("long_reviews_mib", f"  by {GAMES} such reviews", "MiB", kept[-1]),
    ]
