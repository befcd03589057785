"""The line that says why a game had to be rewound."""

import asyncio
from collections.abc import Awaitable, Callable

from django.utils import translation

from game.coaching.rewinds import explanation
from game.play.session import GameSession
from realtime import limits
from realtime.consumer import Socket
from realtime.tasks import Worker
from storage.threads import UNAVAILABLE, in_thread

# Each waits for the solver, and must leave database threads for those playing.
_explaining = asyncio.Semaphore(2)


class RewindLine:
    """It is worked out in the background, so that neither the rewind nor the next move waits."""

    def __init__(
        self, socket: Socket, session: GameSession, show: Callable[[], Awaitable[None]]
    ) -> None:
        self._socket = socket
        self._session = session
        self._show = show
        # A worker doesn't inherit these.
        self._address, self._player = limits.address.get(), limits.player.get()
        self._worker = Worker(self._work)
        self._explained: int | None = None
        self._text = ""

    def request(self) -> str:
        """The line for the board as it is. If that isn't ready, `show` is called once it is."""
        if self._is_missing():
            self._worker.wake()
        return self._text if self._rewind() == self._explained else ""

    def _rewind(self) -> int | None:
        game, state = self._session.game, self._session.state
        is_silent = game.against_the_clock or state.paused or state.has_ended
        return None if is_silent else self._session.last_rewind

    def _is_missing(self) -> bool:
        return self._rewind() not in (None, self._explained)

    async def _work(self) -> None:
        translation.activate(self._socket.language)
        limits.address.set(self._address)
        limits.player.set(self._player)
        while self._is_missing() and not self._socket.closed:
            rewind = self._rewind()
            self._text = await self._explain()
            self._explained = rewind
            if self._text and rewind == self._rewind():
                await self._show()

    async def _explain(self) -> str:
        try:
            async with _explaining:
                return await in_thread(explanation, self._session.game)
        except (limits.OverLimit, *UNAVAILABLE):
            return ""  # The rewind stands without it.
