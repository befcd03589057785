from game.play.session import GameGone as GameGone
from game.play.session import GameSession
from game.rendering import board


class Sitting(GameSession):
    """As released, a session could also render its result."""

    def result(self) -> str:
        return board.result(self.game, self.mode, self.view().score) if self.state.has_ended else ""
