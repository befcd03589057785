"""A snapshot, drawn, and what moves until the next one: racers, the countdown and reactions."""

from collections.abc import Iterator
from math import inf

from django.utils import translation

from races.display import rendering, snapshots
from races.display.fields import Entry, Round
from races.display.snapshots import Snapshot
from races.forms import REACTIONS
from races.models import Room
from races.play.progress import Playback, Progress
from realtime.clock import now_ms
from realtime.pushes import Regions, fragment

Audience = set[tuple[int | None, str]]  # Players, each with a language.

REACTION_MS = 5000


class Presenter:
    def __init__(self, snapshot: Snapshot, playbacks: list[Playback], now: int) -> None:
        self.snapshot = snapshot
        self.drawn: dict[tuple[int | None, str], Regions] = {}
        race = snapshot.round
        self._race = race = race if race and not race.is_over else None
        self._taken_at = self._now = now
        self.progress: dict[int, Progress] = {}  # Of those who are playing now, by game.
        self._played_back: dict[Entry, Playback] = {}  # Ghosts and computers.
        self.reactions: dict[int, tuple[int, str]] = {}  # Until when, and which, by player.
        for entry, playback in zip(race.entries if race else (), playbacks, strict=True):
            if entry.player_id:
                self.progress[entry.game_id] = playback.last
            else:
                self._played_back[entry] = playback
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
        race = self._race
        progress = [self._progress_of(each, race) for each in race.entries] if race else []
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
        """When a ghost or a computer finishes, which is the one change that nobody announces."""
        start = self._race.starts_at if self._race else 0
        ends = (start + each.times[-1] for each in self._played_back.values())
        return min((end for end in ends if end > self._taken_at), default=inf)

    def _progress_of(self, entry: Entry, race: Round) -> Progress:
        if entry.player_id:
            return self.progress[entry.game_id]
        return self._played_back[entry].at(self._now - race.starts_at)

    def _changes(self) -> Iterator[float]:
        yield from (until for until, _ in self.reactions.values())
        if race := self._race:
            elapsed = self._now - race.starts_at
            for playback in self._played_back.values():
                yield race.starts_at + playback.next_step(elapsed)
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
