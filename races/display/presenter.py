"""A scene, drawn, with what moves in it between two looks: racers, the countdown and reactions."""

from collections.abc import Iterator
from math import inf

from django.utils import translation

from races.display import rendering, snapshots
from races.display.rendering import Regions
from races.forms import REACTIONS
from races.models import TIME_LIMIT_MS, Room
from races.play.progress import Playback, Progress
from realtime.clock import now_ms

Audience = set[tuple[int | None, str]]  # Players, each with a language.

REACTION_MS = 5000
DEAL_RETRY_MS = 1000


class Stage:
    def __init__(self, scene: snapshots.Scene, playbacks: dict[int, Playback], now: int) -> None:
        self.scene = scene
        self.drawn: dict[tuple[int | None, str], Regions] = {}
        self._race = race = scene.round if scene.round and not scene.round.is_over else None
        self._looked_at = self._now = now
        self._progress: dict[int, Progress] = {}
        self._ghosts: dict[int, Playback] = {}
        self._reactions: dict[int, tuple[int, str]] = {}  # Until when, and which, by player.
        for entry in race.entries if race else ():
            if entry.player_id:
                self._progress[entry.game_id] = playbacks[entry.game_id].last
            else:
                self._ghosts[entry.game_id] = playbacks[entry.game_id]
        self.game_ids = list(self._progress)

    def carry_on_from(self, earlier: "Stage | None") -> None:
        """Keeps what was heard while the database was being read."""
        if earlier:
            self._reactions = earlier._reactions
            for game_id, progress in earlier._progress.items():
                self.note(game_id, progress)

    def has_seat(self, player_id: int) -> bool:
        return any(member.player_id == player_id for member in self.scene.members)

    def note(self, game_id: int, progress: Progress) -> None:
        if game_id in self._progress:
            self._progress[game_id] = max(progress, self._progress[game_id])

    def react(self, player_id: int, reaction: str) -> None:
        self._reactions[player_id] = (now_ms() + REACTION_MS, REACTIONS[reaction][0])

    def move_to(self, now: int) -> None:
        self._now = now
        self._reactions = {who: shown for who, shown in self._reactions.items() if shown[0] > now}

    def regions_for(self, player_id: int | None, language: str) -> Regions:
        """Nothing for someone who has come since the scene was drawn."""
        if (player_id, language) not in self.drawn:
            return {}
        race, progress = self._race, self._progress
        if race:
            elapsed = self._now - race.starts_at
            progress = progress | {key: each.at(elapsed) for key, each in self._ghosts.items()}
        reactions = tuple(
            (member.name, self._reactions[member.player_id][1])
            for member in self.scene.members
            if member.player_id in self._reactions
        )
        moving = rendering.moving_regions(race, progress, self._now, player_id, language)
        return self.drawn[player_id, language] | moving | rendering.reactions(reactions)

    @property
    def next_change(self) -> float:
        """When the regions will differ although nobody has done anything."""
        return min(self._changes(), default=inf)

    @property
    def next_look(self) -> float:
        """When the scene itself will."""
        moments = [self._looked_at + DEAL_RETRY_MS] if self.scene.awaits_deal else []
        if race := self._race:
            ends = [TIME_LIMIT_MS, *(ghost.times[-1] for ghost in self._ghosts.values())]
            moments += [race.starts_at + end for end in ends]
        return min((moment for moment in moments if moment > self._looked_at), default=inf)

    def _changes(self) -> Iterator[float]:
        yield from (until for until, _ in self._reactions.values())
        if race := self._race:
            elapsed = self._now - race.starts_at
            yield from (race.starts_at + each.next_step(elapsed) for each in self._ghosts.values())
            if elapsed < 0:
                yield self._now + 1000 - elapsed % 1000


def set_stage(room: Room, audience: Audience, earlier: Stage | None = None) -> Stage:
    """Queries the database, and draws whatever the earlier stage hadn't."""
    now = now_ms()
    stage = Stage(*snapshots.look_at(room), now)
    known = earlier.drawn if earlier and earlier.scene == stage.scene else {}
    for player_id, language in audience:
        with translation.override(language):
            drawn = known.get((player_id, language)) or rendering.regions(stage.scene, player_id)
        stage.drawn[player_id, language] = drawn
    return stage
