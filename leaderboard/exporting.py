"""A player's dailies and clubs, for downloading."""

from players.models import Player

_RESULT = ("daily", "standing", "finished_at", "ms", "moves", "hints", "undos")


def export_results(player: Player, **_signal: object) -> dict[str, object]:
    return {
        "dailies": list(player.attempts.order_by("pk").values(*_RESULT)),
        "clubs": list(player.memberships.order_by("pk").values("club__name", "nickname")),
    }
