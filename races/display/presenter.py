"""A snapshot, drawn, and what moves until the next one: racers, the countdown and reactions."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple, Protocol

from races.display import phone, rendering, screen, snapshots
from races.display.fields import Entry, Round
from races.display.moments import Moment, Runner
from races.display.snapshots import Snapshot
from races.forms import REACTIONS
from races.models import Room
from races.play.progress import Playback, RacerProgress
from realtime.clock import now_ms
from realtime.pushes import Regions

REACTION_MS = 5000


class Viewer(NamedTuple):
    player_id: int | None
    language: str
    is_screen: bool = False


class Layout(Protocol):
    def regions(self, snapshot: Snapshot, viewer: int | None, language: str) -> Regions: ...

    def moving_regions(self, moment: Moment, viewer: int | None, language: str) -> Regions: ...


class Presenter:
    def __init__(self, snapshot: Snapshot, playbacks: list[Playback], now: int) -> None:
        self.snapshot = snapshot
        self.drawn: dict[Viewer, Regions] = {}
        self._race = race = snapshot.under_way
        self._taken_at = now
        self.progress: dict[int, RacerProgress] = {}  # Of those who are playing now, by game.
        self._played_back: dict[Entry, Playback] = {}  # Ghosts and computers.
        self.reactions: dict[int, tuple[int, str]] = {}  # Until when, and which, by player.
        for entry, playback in zip(race.entries if race else (), playbacks, strict=True):
            if entry.player_id:
                self.progress[entry.game_id] = playback.last
            else:
                self._played_back[entry] = playback
        self.game_ids = list(self.progress)
        self._moment = self._moment_at(now)
        # A tournament's phones move once a second, however many play.
        self.beat = self._moment
        self.drawn_on_beat: dict[Viewer, Regions] = {}

    def carry_on_from(self, earlier: "Presenter | None") -> None:
        """Keeps what was heard while the database was being read."""
        if earlier:
            self.reactions = earlier.reactions
            self.beat, self.drawn_on_beat = earlier.beat, earlier.drawn_on_beat
            for game_id, progress in earlier.progress.items():
                self.note(game_id, progress)

    def has_seat(self, player_id: int | None) -> bool:
        return any(member.player_id == player_id for member in self.snapshot.members)

    def note(self, game_id: int, progress: RacerProgress) -> None:
        if game_id in self.progress:
            self.progress[game_id] = max(progress, self.progress[game_id])

    def react(self, player_id: int, reaction: str) -> None:
        self.reactions[player_id] = (now_ms() + REACTION_MS, REACTIONS[reaction][0])

    def move_to(self, now: int) -> None:
        self.reactions = {who: shown for who, shown in self.reactions.items() if shown[0] > now}
        self._moment = self._moment_at(now)
        is_on_beat = self.beat.now <= now < self.beat.next_second
        if not is_on_beat or self._moment.counts_to != self.beat.counts_to:
            self.beat, self.drawn_on_beat = self._moment, {}

    def layout_for(self, viewer: Viewer) -> Layout:
        if viewer.is_screen:
            return screen
        return phone if self.snapshot.stage else rendering

    def regions_for(self, viewer: Viewer) -> Regions:
        """Nothing for someone who has come since the snapshot was drawn."""
        if viewer not in self.drawn:
            return {}
        layout, whose = self.layout_for(viewer), (viewer.player_id, viewer.language)
        if layout is not phone:
            return self.drawn[viewer] | layout.moving_regions(self._moment, *whose)
        if viewer not in self.drawn_on_beat:
            self.drawn_on_beat[viewer] = layout.moving_regions(self.beat, *whose)
        return self.drawn[viewer] | self.drawn_on_beat[viewer]

    @property
    def next_change(self) -> float:
        """When the regions will differ although nobody has done anything."""
        return min(self._changes(), default=inf)

    @property
    def next_snapshot(self) -> float:
        """When a ghost or a computer finishes, which is the one change that nobody announces."""
        start = self._race.starts_at if self._race else 0
        ends = (start + each.times[-1] for each in self._played_back.values() if each.times)
        return min((end for end in ends if end > self._taken_at), default=inf)

    def _moment_at(self, now: int) -> Moment:
        race = self._race
        runners = [self._runner(each, race, now) for each in race.entries] if race else []
        reactions = tuple(
            (member.name, self.reactions[member.player_id][1])
            for member in self.snapshot.members
            if member.player_id in self.reactions
        )
        return Moment(self.snapshot, now, runners, reactions)

    def _runner(self, entry: Entry, race: Round, now: int) -> Runner:
        if entry.player_id:
            return Runner(entry, self.progress[entry.game_id])
        return Runner(entry, self._played_back[entry].at(now - race.starts_at))

    def _changes(self) -> Iterator[float]:
        yield from (until for until, _ in self.reactions.values())
        if self._race or self.snapshot.stage:
            yield self._moment.next_second
        if race := self._race:
            for playback in self._played_back.values():
                yield race.starts_at + playback.next_step(self._moment.now - race.starts_at)


def present(room: Room, audience: set[Viewer], earlier: Presenter | None = None) -> Presenter:
    """Queries the database, and draws whatever the earlier presenter hadn't."""
    now = now_ms()
    snapshot, playbacks = snapshots.take(room, earlier.progress if earlier else {})
    presenter = Presenter(snapshot, playbacks, now)
    known = earlier.drawn if earlier and earlier.snapshot == snapshot else {}
    for viewer in audience:
        presenter.drawn[viewer] = known.get(viewer) or presenter.layout_for(viewer).regions(
            snapshot, viewer.player_id, viewer.language
        )
    return presenter
