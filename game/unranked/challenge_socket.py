"""Keeps the table on a challenge's page current."""

from contextlib import ExitStack

from django.template.loader import render_to_string
from django.utils import translation

from game.models import Game
from game.unranked import challenges
from players.visitors.sockets import VisitorSocket
from players.visitors.visitor import Visitor
from realtime.consumer import Close
from realtime.hub import MISSED, hub
from realtime.pushes import Pusher
from realtime.tasks import Worker
from storage.threads import UNAVAILABLE, in_thread


class ChallengeSocket(VisitorSocket):
    async def opened(self) -> None:
        self._key = self.scope["url_route"]["kwargs"]["key"]
        self._visitor = await self.identify()
        self._pusher, self._worker = Pusher(self), Worker(self._follow)
        self._listening = self.on_close.enter_context(ExitStack())
        self.listen(MISSED, self._look_again)
        self._look_again()

    def _look_again(self, _payload: object = None) -> None:
        self._is_behind = True
        self._worker.wake()

    async def _follow(self) -> None:
        translation.activate(self.language)
        try:
            while self._is_behind and not self.closed:
                self._is_behind = False
                await self._show()
        except UNAVAILABLE:
            await self.close(Close.TRY_AGAIN)

    async def _show(self) -> None:
        challenge = await in_thread(challenges.open_to_challenge().filter(key=self._key).first)
        if challenge is None:
            await self.close(Close.GONE)
            return
        # Before drawing, so that no result falls between the two.
        self._listen_only_to(await in_thread(challenges.topics, challenge))
        self._pusher.show({"challenge-results": await in_thread(_draw, challenge, self._visitor)})

    def _listen_only_to(self, topics: list[str]) -> None:
        self._listening.close()
        for topic in () if self.closed else topics:
            hub.subscribe(topic, self._look_again)
            self._listening.callback(hub.unsubscribe, topic, self._look_again)


def _draw(challenge: Game, visitor: Visitor | None) -> str:
    # A newcomer gets a row by accepting, which may be in another tab.
    player = (visitor.player or visitor.guest()) if visitor else None
    context = {
        "game": challenges.game_of(player, challenge),
        "results": challenges.results(challenge),
    }
    return render_to_string("game/challenge_results.html", context)
