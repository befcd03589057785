"""Draws a board's remark or result, and again when its mode says that it may have changed."""

import asyncio
import random
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.utils import timezone

from game.models import Game
from game.play.modes import Panel
from game.play.session import GameGone, GameSession
from game.rendering import board
from realtime.hub import MISSED
from realtime.live import Drawing, Subject, Watcher, after
from storage.threads import in_thread

JITTER_S = 3


class LivePanel(Subject[Watcher]):
    turn = asyncio.Semaphore(2)  # Every board of a daily may be due at once.

    def __init__(self, language: str, session: GameSession) -> None:
        super().__init__(language)
        self._session = session

    def draw(self, watchers: Sequence[Watcher]) -> Drawing:
        session, has_ended = self._session, self._session.state.has_ended
        try:
            game, panel, changes = panel_of(session, refetch=True)
            html = drawn(game, panel, session, has_ended=has_ended)
        except GameGone:
            return Drawing(dismissed=watchers)
        regions = {"result" if has_ended else "remark": html}
        return changes._replace(regions=dict.fromkeys(watchers, regions))

    async def result(self) -> str:
        """For the frame that ends the game, which waits for no turn."""
        session = self._session
        game, panel, changes = await in_thread(panel_of, session, refetch=not session.game.outcome)
        self.follow(changes)  # Before drawing, so that no push falls between the two.
        return await in_thread(drawn, game, panel, session, has_ended=True)

    def hear(self, topic: str, payload: Any) -> None:
        if topic == MISSED:  # Every board hears that at once.
            self.redraw_at(after(random.uniform(0, JITTER_S)))
        else:
            self.redraw()

    def pause_s(self, spent_s: float) -> float:
        return 0


def panel_of(session: GameSession, *, refetch: bool) -> tuple[Game, Panel, Drawing]:
    """The drawing is empty, and only says what would change the panel."""
    game = _fetched_again(session.game) if refetch else session.game
    now, panel, until = timezone.now(), session.mode.display.panel(game), None
    if panel.until and panel.until > now:
        until = panel.until + timedelta(seconds=random.uniform(0, JITTER_S))
    return game, panel, Drawing(topics=panel.topics, until=until)


def drawn(game: Game, panel: Panel, session: GameSession, *, has_ended: bool) -> str:
    """Its player may be deleted between any two of the queries."""
    try:
        if has_ended:
            return board.result(game, panel, session.view().score)
        return board.remark(game, panel)
    except ObjectDoesNotExist:
        _fetched_again(game)  # Raises GameGone, if that is the reason.
        raise


def _fetched_again(game: Game) -> Game:
    """Without the related rows that it had cached."""
    found = Game.objects.filter(pk=game.pk, player=game.player_id).first()
    if found is None:
        raise GameGone
    return found
