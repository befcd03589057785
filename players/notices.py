"""Tells a player, on their next page, of something that others did while they weren't looking."""

from django.utils.translation import gettext

from players.models import Player
from storage.transactions import write

MOST_KEPT = 10


class Notice(str):
    """A translated text that keeps its values, for a page that shows more than the words."""

    values: dict[str, str]


def leave(player_id: int, text: str, **values: str) -> None:
    """Mark `text` with `gettext_noop`, since it is translated when it is read."""
    with write(Player(pk=player_id)):
        player = Player.objects.filter(pk=player_id)
        for waiting in player.values_list("notices", flat=True):
            if (notice := {"text": text, "values": values}) not in waiting:
                player.update(notices=[*waiting, notice][-MOST_KEPT:])


def take(player: Player | None) -> list[Notice]:
    """Returns the waiting notices, translated, and clears them."""
    if player is None or not player.notices:
        return []
    with write(player):
        stored = Player.objects.filter(pk=player.pk)
        waiting = stored.values_list("notices", flat=True).first() or []
        stored.update(notices=[])
    player.notices = []
    return [_translated(**notice) for notice in waiting]


def _translated(text: str, values: dict[str, str]) -> Notice:
    notice = Notice(gettext(text) % values)
    notice.values = values
    return notice
