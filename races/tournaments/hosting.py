"""Creating a tournament, and what its hosts can do with its rounds, settings and players."""

import re
import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from game.computers import COMPUTERS
from game.dealing import rated_deals
from game.solver.difficulty import Level
from players import notices
from players.models import Player
from players.names import guest_name
from players.stale_forms import Fact, Stale
from races import names, rooms
from races.forms import RACE_LEVELS
from races.models import Room
from races.play import actions, placing, rounds
from races.tournaments import running
from races.tournaments.models import Entrant, Tournament, tournament_in
from storage.transactions import locked, write

# There is no pause without an end, since its host might never come back.
LONGER_BREAK = timedelta(minutes=2)


def create(player: Player, name: str = "") -> Room:
    """Creates a tournament and its room, in which the host has no seat."""
    rated_deals.stock_up(Level.EASY)
    with write():
        room = rooms.create(player, Level.EASY)
        room.seats.all().delete()
        Tournament.objects.create(room=room, name=name).hosts.add(player)
    return room


def note_present(room: Room, player_ids: Collection[int | None]) -> None:
    """Notes that a host is present, if one is among these players."""
    if tournament := tournament_in(room):
        awaited = Tournament.objects.filter(pk=tournament.pk, rounds_begun=0, hosts__in=player_ids)
        awaited.update(host_seen_at=timezone.now())


@contextmanager
def as_host(room: Room, player: Player) -> Iterator[Tournament]:
    """Gives the tournament as it is under the room's lock, and saves it."""
    with rounds.starting(room):
        rooms.require_host(room, player)
        room.tournament.host_seen_at = timezone.now()
        yield room.tournament
        room.tournament.save()


def start(room: Room, player: Player, number: int | None) -> str:
    """`number` is the round that the button was drawn for, so that an old page starts no other."""
    is_standing_in = room.tournament.lacks_host and rooms.is_first_here(room, player)
    if not is_standing_in:
        rooms.require_host(room, player)
    running.count_round(room)
    rooms.require_unfinished(room)
    number = number or room.tournament.rounds_counted + 1
    if running.begin_round(room, number):
        return _("Round %(number)d has begun.") % {"number": number}
    if room.tournament.rounds_begun + 1 == number and not room.tournament.is_in_round:
        raise rooms.Refused(_("There aren’t enough players yet. Wait for more, or add a computer."))
    if room.tournament.races.filter(round_number=number, starts_at__gt=timezone.now()).exists():
        return _("Round %(number)d had already begun.") % {"number": number}  # A second tap.
    raise _wrong_round(room.tournament, number, to_start=True)


def facts_of(tournament: Tournament, word: str | None = None) -> list[Fact]:
    """What the host's page takes for granted. `word` is the button that was pressed on it."""
    news = _("That button was from before round %(number)d.") % {"number": tournament.rounds_begun}
    return [Fact("round", tournament.rounds_begun, news, matters=word in ("end", "finish"))]


def end_round(room: Room, player: Player, number: int | None) -> str:
    with as_host(room, player) as tournament:
        number = number or tournament.rounds_begun or 1
        begun = tournament.races.filter(is_over=False, starts_at__lt=timezone.now())
        if (race := begun.filter(round_number=number).first()) is None:
            stale = _wrong_round(tournament, number)
            # A second tap, or one during the countdown, calls for no dialog on the projector.
            raise rooms.Refused(str(stale)) if number == tournament.rounds_begun else stale
        rounds.cut_short(race)
    running.count_round(room)
    return _("Round %(number)d is over.") % {"number": number}


def _wrong_round(tournament: Tournament, number: int, *, to_start: bool = False) -> Stale:
    race = tournament.races.filter(round_number=number).first()
    if race and race.is_over:
        text = _("Round %(number)d was already over.")
    elif race and to_start:
        text = _("Round %(number)d had already begun.")
    else:
        text = _("Round %(number)d hadn’t begun.")
    return Stale(text % {"number": number})


def _finish(room: Room, player: Player) -> str:
    """After the rounds that have begun."""
    with as_host(room, player) as tournament:
        rooms.require_unfinished(room)
        if not tournament.rounds_begun:
            raise _wrong_round(tournament, 1)
        tournament.round_count = tournament.rounds_begun
        running.finish_if_complete(tournament)
    text = _("“%(title)s” ends with round %(number)d.")
    return text % {"title": tournament.title, "number": tournament.round_count}


def require_unbegun(tournament: Tournament) -> None:
    if tournament.rounds_begun:
        raise rooms.Refused(_("That tournament has begun, so it can only be ended."))


def cancel(room: Room, player: Player) -> None:
    """Its room stays until it expires, so that its link and its calendar file can say so."""
    with as_host(room, player) as tournament:
        rooms.require_unfinished(room)
        require_unbegun(tournament)
        tournament.former_start = tournament.starts_at or tournament.former_start
        tournament.starts_at = tournament.next_round_at = None
        tournament.finished_at = timezone.now()
        told = {*room.seats.values_list("player", flat=True)}
        told |= {*tournament.hosts.values_list("pk", flat=True)}
        text = gettext_noop("The host has cancelled the tournament “%(title)s”.")
        for each in sorted(told - {player.pk}):
            notices.leave(each, text, title=tournament.name or room.code)


def _lengthen_break(room: Room, player: Player, number: int | None) -> str:
    with as_host(room, player) as tournament:
        rooms.require_unfinished(room)
        if number and number <= tournament.rounds_begun:
            raise _wrong_round(tournament, number, to_start=True)
        if not (tournament.rounds_begun and tournament.next_round_at):
            raise Stale(_("There is no break to make longer just now."))
        tournament.next_round_at = timezone.now() + LONGER_BREAK
    return _("Round %(number)d begins in two minutes.") % {"number": tournament.rounds_begun + 1}


def _set_door(room: Room, player: Player, *, is_locked: bool) -> str:
    with as_host(room, player) as tournament:
        rooms.require_unfinished(room)
        tournament.is_locked = is_locked
    if tournament.is_locked:
        text = _("“%(title)s” is locked. Those who have played can still come back.")
    else:
        text = _("“%(title)s” is open to anybody with the code.")
    return text % {"title": tournament.title}


def _set_up(room: Room, player: Player, word: str) -> str:
    """Adds or drops a computer, or sets the level."""
    if room.tournament.rounds_begun >= room.tournament.round_count:
        rooms.require_host(room, player)
        raise Stale(_("The last round has begun."))
    actions.set_up(room, player, word)
    if word in RACE_LEVELS:
        return _("The level is now %(level)s.") % {"level": RACE_LEVELS[room.level]}
    number = int(word.partition("-")[2])
    if number in room.computers:
        text = _("%(name)s plays from round %(number)d.")
    else:
        text = _("%(name)s plays no more rounds.")
    return text % {"name": COMPUTERS[number].name, "number": room.tournament.rounds_begun + 1}


def arrange(room: Room, player: Player, changes: dict[str, Any]) -> list[str]:
    """Takes a `TournamentForm`'s changes, for the rounds to come. Returns the fields it changed."""
    with as_host(room, player) as tournament:
        before = {name: getattr(tournament, name, room.level) for name in changes}
        tournament.name = changes.get("name", tournament.name)
        if not tournament.finished_at:
            room.level = changes.get("level", room.level)
            tournament.minutes = changes.get("minutes", tournament.minutes)
            round_count = changes.get("round_count", tournament.round_count)
            tournament.round_count = max(round_count, tournament.rounds_counted + 1)
        if "starts_at" in changes and not tournament.rounds_begun:
            tournament.former_start = tournament.starts_at or tournament.former_start
            tournament.starts_at = tournament.next_round_at = changes["starts_at"]
            room.active_at = tournament.starts_at or timezone.now()  # Or it might expire first.
    rated_deals.stock_up(Level(room.level))
    return [name for name, was in before.items() if getattr(tournament, name, room.level) != was]


class Person(NamedTuple):
    player_id: int
    name: str
    is_host: bool
    is_removed: bool = False
    name_is_hidden: bool = False


def people_in(room: Room) -> list[Person]:
    """Everybody who has a seat or has had one that mattered, by name."""
    hosts = set(room.tournament.hosts.values_list("pk", flat=True))
    seated, known = list(room.seats.values_list("player", flat=True)), names.names_in(room)
    people = {each: Person(each, known.of(each), each in hosts) for each in seated}
    for entrant in room.tournament.entrants.all():
        if each := entrant.player_id:
            marks = entrant.is_removed, entrant.name_is_hidden
            people[each] = Person(each, known.of(each), each in hosts, *marks)
    return sorted(people.values(), key=lambda person: person.name.casefold())


def _moderate(room: Room, host: Player, verb: str, player_id: int) -> str:
    with as_host(room, host) as tournament:
        person = next((each for each in people_in(room) if each.player_id == player_id), None)
        if person is None:
            raise Stale(_("That player is no longer here."))
        if refusal := _refusal(verb, person):
            raise Stale(refusal % {"name": person.name})
        entrant = tournament.entrants.filter(player=player_id).first()
        if entrant is None:
            nickname = room.seats.get(player=player_id).nickname
            entrant = Entrant(tournament=tournament, player_id=player_id, nickname=nickname)
        match verb:
            case "hide":
                _replace_name(room, entrant)
                receipt = _("The name %(name)s is hidden, and %(new)s stands in its place.")
            case "remove":
                _remove(room, entrant, player_id)
                receipt = _("%(name)s has been removed, and is listed here as %(new)s.")
            case "readmit":
                entrant.is_removed = entrant.name_is_hidden = False
                played = [n for n, points in enumerate(entrant.scores, 1) if points is not None]
                for race in locked(tournament.races.filter(round_number__in=played)):
                    placing.place_again(race, player_id, is_in=True)
                receipt = _("%(name)s can come back, with their points.")
            case _:
                # This is how a guest who hosts on a laptop gets the controls on their phone.
                tournament.hosts.add(player_id)
                receipt = _("%(name)s is now a host too.")
        entrant.save()
    return receipt % {"name": person.name, "new": entrant.nickname}


def _refusal(verb: str, person: Person) -> str:
    """Why the host's page would no longer offer that."""
    if verb == "readmit" and not person.is_removed:
        return _("%(name)s wasn’t removed.")
    if verb != "readmit" and person.is_removed:
        return _("%(name)s had been removed.")
    if verb == "hide" and person.name_is_hidden:
        return _("%(name)s is a made-up name already.")
    if verb == "remove" and person.is_host:
        return _("A host can’t be removed.")
    if verb == "appoint" and person.is_host:
        return _("%(name)s was already a host.")
    return ""


def _remove(room: Room, entrant: Entrant, player_id: int) -> None:
    entrant.is_removed = True
    entrant.save()  # First, since giving up may settle the round.
    _take_out_of_rounds(room.tournament, player_id)
    _replace_name(room, entrant)  # The host's list still has them.
    if room.seats.filter(player=player_id).delete()[0]:
        text = gettext_noop("The host has removed you from room %(code)s.")
        notices.leave(player_id, text, code=room.code)


def uphold_removal(tournament: Tournament, player_id: int) -> None:
    """Extends a removal to the games that a log-in has brought the player."""
    with rounds.write_in(tournament.room):
        if tournament.entrants.filter(player=player_id, is_removed=True).exists():
            _take_out_of_rounds(tournament, player_id)


def _take_out_of_rounds(tournament: Tournament, player_id: int) -> None:
    if tournament.room:
        rounds.give_up(tournament.room, player_id)
    for race in locked(tournament.races.all()):
        if race.is_over:
            placing.place_again(race, player_id, is_in=False)
            rooms.announce_race(race)


def _replace_name(room: Room, entrant: Entrant) -> None:
    if not entrant.name_is_hidden:
        entrant.nickname, entrant.name_is_hidden = guest_name(secrets.token_hex()), True
        assert entrant.player_id
        names.store(entrant.player_id, entrant.nickname, [room], [])


def perform(room: Room, player: Player, sent: dict[str, str], nickname: str | None = None) -> str:
    """Does what a tournament's button says, and returns a receipt for what was done, if any.

    A button that the tournament has left behind is refused. The host's buttons take no seat.
    """
    word, drawn_for = sent.get("do", ""), sent.get("round", "")[:2]
    number = int(drawn_for) if drawn_for.isdecimal() else None
    about = re.fullmatch(r"(hide|remove|readmit|appoint)-([0-9]{1,18})", word)
    match word:
        case "join" | "ready" | "wait":  # Nobody is waited for, so being ready is being there.
            actions.perform(room, player, "join", nickname)
            return ""
        case "start" if nickname is not None:
            actions.perform(room, player, "join", nickname)
            try:
                return start(room, player, number)
            except Stale as stale:  # Whose refusal would add that nothing was changed.
                raise rooms.Refused(str(stale)) from None
        case "start":
            return start(room, player, number)
        case "end":
            return end_round(room, player, number)
        case "finish":
            return _finish(room, player)
        case "longer":
            return _lengthen_break(room, player, number)
        case "lock" | "unlock":
            return _set_door(room, player, is_locked=word == "lock")
        case _ if about:
            return _moderate(room, player, about[1], int(about[2]))
        case _:
            return _set_up(room, player, word)
