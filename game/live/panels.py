"""What a board's socket draws in the background: its remark or result, and a rewind's reason."""

import random
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any, cast

from django.core.exceptions import ObjectDoesNotExist
from django.utils import timezone

from game.coaching import explain_rewind
from game.live.feeds import Follower
from game.models import Game
from game.play.modes import NEWS, Feed, Panel
from game.play.session import GameGone, GameSession
from game.rendering import board
from realtime.consumer import Socket
from realtime.hub import MISSED
from realtime.limits import OverLimit
from realtime.live import Drawing, Regions, Subject, Watcher, after, changed_regions
from storage.threads import UNAVAILABLE, DatabaseThreads, in_thread

JITTER_S = 3


class LivePanel(Subject[Watcher]):
    threads = DatabaseThreads(2, "panels")  # Every board of a daily may be due at once.
    usual_pause_s = 0

    def __init__(self, language: str, session: GameSession) -> None:
        super().__init__(language)
        self._session = session
        self._feeds: Sequence[Feed] = ()  # Of the result that was last drawn.
        self._followers: Sequence[Follower] = ()
        self.is_sent_news = False
        self._line: RewindLine | None = None  # Most games are never rewound, and it takes memory.

    def draw(self, watchers: Sequence[Watcher]) -> Drawing:
        session, has_ended = self._session, self._session.state.has_ended
        try:
            game, panel, changes = panel_of(session, refetch=True)
            html, self._feeds = self._drawn(game, panel, has_ended=has_ended)
        except GameGone:
            return Drawing(dismissed=watchers)
        regions = {"result" if has_ended else "remark": html}
        return changes._replace(regions=dict.fromkeys(watchers, regions))

    async def result(self, *, wants_news: bool) -> str:
        """Draws the result for the frame that ends the game, without queueing for `threads`."""
        session = self._session
        self.is_sent_news = wants_news and session.mode.name in NEWS
        game, panel, changes = await in_thread(panel_of, session, refetch=not session.game.outcome)
        self.follow(changes)  # Before drawing, so that no push falls between the two.
        html, self._feeds = await in_thread(self._drawn, game, panel, has_ended=True)
        return html

    def _drawn(self, game: Game, panel: Panel, *, has_ended: bool) -> tuple[str, Sequence[Feed]]:
        return drawn(
            game, panel, self._session, has_ended=has_ended, is_sent_news=self.is_sent_news
        )

    async def tell_news(self, socket: Socket) -> None:
        """In the background, since taking news writes. What isn't taken is told another time."""
        with suppress(*UNAVAILABLE):
            if news := await self.threads(self._take_news):
                await socket.send_news(partial(changed_regions, {}, news))

    def _take_news(self) -> Regions:
        game = self._session.game
        return NEWS[game.mode](game, self.language) if self.watchers else {}

    def line(self) -> str:
        """Why the game was rewound, if that has been worked out."""
        if self._line is None and self._session.last_rewind is not None and self.watchers:
            self._line = RewindLine(self.language, self._session, self._caller)
            self._line.join(self.watchers[0], Drawing())
        return self._line.request() if self._line else ""

    def follow_feeds(self, socket: Socket) -> None:
        """For a result that is about to be sent, in place of any earlier one's."""
        self._stop_followers()
        if self.watchers:
            player_id = self._session.game.player_id
            self._followers = [Follower(feed, socket, player_id) for feed in self._feeds]

    def leave(self, watcher: Watcher) -> None:
        super().leave(watcher)
        self._stop_followers()

    def _stop_followers(self) -> None:
        for each in self._followers:
            each.stop()

    def hear(self, topic: str, payload: Any) -> None:
        if topic == MISSED:  # Every board hears that at once.
            self.redraw_at(after(random.uniform(0, JITTER_S)))
        else:
            self.redraw()


def panel_of(session: GameSession, *, refetch: bool) -> tuple[Game, Panel, Drawing]:
    """The game, its panel, and an empty drawing with the topics and time that change it."""
    game = _fetched_again(session.game) if refetch else session.game
    now, panel, until = timezone.now(), session.mode.display.panel(game), None
    if panel.until and panel.until > now:
        until = panel.until + timedelta(seconds=random.uniform(0, JITTER_S))
    return game, panel, Drawing(topics=panel.topics, until=until)


def drawn(
    game: Game, panel: Panel, session: GameSession, *, has_ended: bool, is_sent_news: bool = False
) -> tuple[str, Sequence[Feed]]:
    """Renders the result or the remark. Raises GameGone if the player is deleted meanwhile."""
    try:
        if has_ended:
            context = panel.context() | {"is_sent_news": is_sent_news}
            html = board.result(game, Panel(context.copy), session.view().score)
            return html, cast(Sequence[Feed], context.get("feeds", ()))
        return board.remark(game, panel), ()
    except ObjectDoesNotExist:
        _fetched_again(game)  # Raises GameGone, if that is the reason.
        raise


def _fetched_again(game: Game) -> Game:
    """A fresh copy of the game, without its cached related rows."""
    found = Game.objects.filter(pk=game.pk, player=game.player_id).first()
    if found is None:
        raise GameGone
    return found


class RewindLine(Subject[Watcher]):
    """Says why a game was rewound. Worked out in the background, so that no move waits."""

    threads = DatabaseThreads(2, "rewinds")  # Each waits for the solver.

    def __init__(self, language: str, session: GameSession, caller: tuple[str, object]) -> None:
        super().__init__(language)
        self._session, self._caller = session, caller
        self._explained: tuple[int | None, str] = None, ""

    def request(self) -> str:
        """The line for the board as it is. If that isn't ready, it is pushed once it is."""
        (explained, text), rewind = self._explained, self._rewind()
        if rewind not in (None, explained):
            self.redraw()
        return text if rewind == explained else ""

    def draw(self, watchers: Sequence[Watcher]) -> Drawing:
        if (rewind := self._rewind()) in (None, self._explained[0]):
            return Drawing()
        text = ""
        with suppress(OverLimit, *UNAVAILABLE):  # The rewind stands without it.
            text = explain_rewind(self._session.game)
        self._explained = rewind, text
        return Drawing({each: {"line": text} for each in watchers})

    def _rewind(self) -> int | None:
        game, state = self._session.game, self._session.state
        is_silent = game.against_the_clock or state.paused or state.has_ended
        return None if is_silent else self._session.last_rewind
