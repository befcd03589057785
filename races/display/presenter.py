"""A snapshot, drawn, and what moves until the next one: racers, the countdown and reactions."""

from collections.abc import Iterator
from math import inf

from django.utils import translation

from races.display import rendering, snapshots
from races.display.snapshots import Snapshot
from races.forms import REACTIONS
from races.models import Room
from races.play.progress import Playback, Progress
from realtime.clock import now_ms
from realtime.pushes import Regions, fragment

Audience = set[tuple[int | None, str]]  # Players, each with a language.

REACTION_MS = 5000


class Presenter:
    def __init__(self, snapshot: Snapshot, playbacks: dict[int, Playback], now: int) -> None:
        self.snapshot = snapshot
        self.drawn: dict[tuple[int | None, str], Regions] = {}
        race = snapshot.round
        self._race = race = race if race and not race.is_over else None
        self._taken_at = self._now = now
        self.progress: dict[int, Progress] = {}
        self._ghosts: dict[int, Playback] = {}
        self.reactions: dict[int, tuple[int, str]] = {}  # Until when, and which, by player.
        for entry in race.entries if race else ():
            if entry.player_id:
                self.progress[entry.game_id] = playbacks[entry.game_id].last
            else:
                self._ghosts[entry.game_id] = playbacks[entry.game_id]
        self.game_ids = list(self.progress)

    def carry_on_from(self, earlier: "Presenter | None") -> None:
        """Keeps what was heard while the database was being read."""
        if earlier:
            self.reactions = earlier.reactions
            for game_id, progress in earlier.progress.items():
                self.note(game_id, progress)

    def has_seat(self, player_id: int) -> bool:
        return any(member.player_id == player_id for member in self.snapshot.members)

    def note(self, game_id: int, progress: Progress) -> None:
        if game_id in self.progress:
            self.progress[game_id] = max(progress, self.progress[game_id])

    def react(self, player_id: int, reaction: str) -> None:
        self.reactions[player_id] = (now_ms() + REACTION_MS, REACTIONS[reaction][0])

    def move_to(self, now: int) -> None:
        self._now = now
        self.reactions = {who: shown for who, shown in self.reactions.items() if shown[0] > now}

    def regions_for(self, player_id: int | None, language: str) -> Regions:
        """Nothing for someone who has come since the snapshot was drawn."""
        if (player_id, language) not in self.drawn:
            return {}
        race, progress = self._race, self.progress
        if race:
            elapsed = self._now - race.starts_at
            progress = progress | {key: each.at(elapsed) for key, each in self._ghosts.items()}
        reactions = tuple(
            (member.name, self.reactions[member.player_id][1])
            for member in self.snapshot.members
            if member.player_id in self.reactions
        )
        moving = rendering.moving_regions(race, progress, self._now, player_id, language)
        moving["room-reactions"] = fragment("races/room/reactions.html", language, shown=reactions)
        return self.drawn[player_id, language] | moving

    @property
    def next_change(self) -> float:
        """When the regions will differ although nobody has done anything."""
        return min(self._changes(), default=inf)

    @property
    def next_snapshot(self) -> float:
        """When a recording finishes, which is the one change that nobody announces."""
        start = self._race.starts_at if self._race else 0
        ends = (start + ghost.times[-1] for ghost in self._ghosts.values())
        return min((end for end in ends if end > self._taken_at), default=inf)

    def _changes(self) -> Iterator[float]:
        yield from (until for until, _ in self.reactions.values())
        if race := self._race:
            elapsed = self._now - race.starts_at
            yield from (race.starts_at + each.next_step(elapsed) for each in self._ghosts.values())
            if elapsed < 0:
                yield self._now + 1000 - elapsed % 1000


def present(room: Room, audience: Audience, earlier: Presenter | None = None) -> Presenter:
    """Queries the database, and draws whatever the earlier presenter hadn't."""
    now = now_ms()
    snapshot, playbacks = snapshots.take(room)
    presenter = Presenter(snapshot, playbacks, now)
    known = earlier.drawn if earlier and earlier.snapshot == snapshot else {}
    for player_id, language in audience:
        with translation.override(language):
            drawn = known.get((player_id, language)) or rendering.regions(snapshot, player_id)
        presenter.drawn[player_id, language] = drawn
    return presenter
