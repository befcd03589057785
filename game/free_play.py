"""Free play: the unranked game that the front page keeps going for each player, and challenges.

A challenge is a free game's link. It gives friends the same deal, and compares their results.
"""

import secrets
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db.models import Case, Q, QuerySet, When
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.crypto import salted_hmac

from game.dealing import rated_deals, shuffling, solutions, solver_pools
from game.engine.deal import Deal
from game.engine.rules import DANISH, RULES, Rules
from game.engine.scoring import LONGEST_THINK_MS
from game.engine.state import ORDINARY_WAY, GameState, Way
from game.engine.view import View
from game.models import GENTLE, Game, Outcome
from game.play import log
from game.play.modes import Display, Mode, Panel, Suggestion, invitation_for, stake_in
from game.solver.difficulty import Level
from players.models import Player, Preferences
from players.sockets import LiveSocket
from players.visitors import Visitor
from realtime import limits
from realtime.hub import hub
from realtime.live import Drawing
from storage.clock import from_ms
from storage.transactions import outside_form, write

MODE = "free"
CONTINUED_MODE = "continued"
_MODES = (MODE, CONTINUED_MODE)
HAS_MOVES = log.has_moves()
MOST_RESULTS_SHOWN = 50
LONGEST_BREAK_MS = 60_000  # In all, for a game to stay fresh. A break is time to plan.


def chosen_way(player: Player | None) -> Way:
    preferences = Preferences.from_stored(player.preferences if player else {})
    return Way(preferences.relaxed, preferences.open_pyramid)


def chosen_rules(player: Player | None) -> Rules:
    return RULES[Preferences.from_stored(player.preferences if player else {}).rules]


def current_game(player: Player | None) -> Game | None:
    return player.games.filter(is_current=True).first() if player else None


def previous_game(player: Player | None) -> Game | None:
    """The latest free game with moves, other than the current one."""
    if player is None:
        return None
    others = player.games.filter(HAS_MOVES, mode__in=_MODES, is_current=False)
    return others.order_by("pk").last()


def new_game(
    player: Player,
    deal: Deal | None = None,
    mode: str = MODE,
    way: Way = ORDINARY_WAY,
    *,
    rules: Rules = DANISH,
    replace: bool = True,
    **fields: str | bool,
) -> Game:
    """Deals the player's current game. Without `replace`, an existing one is returned instead."""
    is_ordinary = way == ORDINARY_WAY and rules.is_ordinary
    is_fresh = deal is None and is_ordinary and not _pairs_with_one_tap(player)
    deal = deal or _fresh_deal(player, rules)
    defaults = {"mode": mode, "deal": str(deal), "rules": rules, "is_fresh": is_fresh}
    defaults |= way.under(rules)._asdict() | fields
    with write(player):
        if replace and player.games.filter(is_current=True).update(is_current=False):
            announce_change(player.pk)
        return player.games.get_or_create(is_current=True, defaults=defaults)[0]


def new_chosen_game(player: Player, *, replace: bool = True) -> Game:
    """As the player last chose in New game."""
    return new_game(player, way=chosen_way(player), rules=chosen_rules(player), replace=replace)


def new_fresh_game(player: Player) -> Game:
    """Whatever the player's settings. Its board does without pairing by one tap."""
    with outside_form():
        deal = rated_deals.take_spare(Level.EASY)  # Getting stuck would spoil its pace.
    return new_game(player, deal, is_fresh=True)


def end_freshness(player: Player, **_signal: object) -> None:
    """For when pairing with one tap is turned on, which any open free game then allows."""
    player.games.filter(mode=MODE, outcome="", is_fresh=True).update(is_fresh=False)


def had_a_break(game: Game) -> bool:
    return log.span_ms(game) - game.credit_ms > game.ms + LONGEST_BREAK_MS


def _pairs_with_one_tap(player: Player) -> bool:
    """Which is quicker than the daily allows, so such a game says nothing of a pace there."""
    return Preferences.from_stored(player.preferences).one_tap


def socket_for(deal: Deal, rules: Rules = DANISH) -> str:
    """A socket that deals this once, however often it is opened. A script may add a query.

    The address stays in the page during the game, so the cards can't be read off it.
    """
    named = solutions.name_of(str(deal), rules)
    return f"/ws/start/{MODE}/{named.encode().hex()}/{secrets.token_hex(8)}/"


def _linked_game(visitor: Visitor, cards: str, once: str) -> Game | None:
    try:
        named = bytes.fromhex(cards).decode()
        text, rules = solutions.named_by(named)
        deal = Deal.parse(text)
    except (ValueError, KeyError):
        return None
    with write(player := visitor.stored_player()):
        key = salted_hmac("linked game", f"{player.pk} {named} {once}").hexdigest()[:20]
        dealt = player.games.filter(key=key).first()
        return dealt or new_game(player, deal, way=chosen_way(player), rules=rules, key=key)


def continuation(game: Game) -> Game:
    """A new game of the same deal, for playing on from a review."""
    return new_game(game.player, Deal.parse(game.deal), CONTINUED_MODE, game.way, rules=game.rules)


def resume(game: Game) -> None:
    """Makes an unfinished free game the current one again."""
    with write(Player(pk=game.player_id)):
        game.player.games.filter(is_current=True).update(is_current=False)
        game.player.games.filter(pk=game.pk, mode__in=_MODES, outcome="").update(is_current=True)
        announce_change(game.player_id)


def topic(player_id: int) -> str:
    """Says that this player's name has changed, which games they have going, or who joins one."""
    return f"free-play:{player_id}"


def announce_change(player_id: int) -> None:
    hub.publish_from_thread(topic(player_id))


@outside_form()
def _fresh_deal(player: Player, rules: Rules) -> Deal:
    preferences = Preferences.from_stored(player.preferences)
    if preferences.pure_shuffle:
        return shuffling.shuffled()
    if not rules.has_odds:  # So it has no levels, and its verdict may be slow.
        limits.SOLVER_JOBS.spend()
        shuffle = partial(shuffling.shuffled_until_winnable, rules=rules)
        return solver_pools.pool.run_from_thread(shuffle)
    if preferences.level == "any":
        return shuffling.shuffled_until_winnable()  # As quick as the trip to another process.
    return rated_deals.take_spare(Level(preferences.level))


def find_challenge(key: str) -> Game | None:
    """Only a free game can be a challenge: another mode's deal may be a daily's."""
    return Game.objects.filter(~GENTLE, key=key, mode=MODE, player__is_active=True).first()


def _challenge_games(challenge: Game) -> QuerySet[Game]:
    return Game.objects.filter(Q(pk=challenge.pk) | Q(challenge=challenge), player__is_active=True)


def _challenge_results(challenge: Game) -> list[Game]:
    """Winners first, in the daily's order."""
    winners_first = Case(When(outcome=Outcome.WON, then=0), default=1)
    games = _challenge_games(challenge).select_related("player")
    return list(games.order_by(winners_first, "ms", "moves", "pk")[:MOST_RESULTS_SHOWN])


def _being_played(challenge: Game) -> dict[int, datetime]:
    """By game, when it will count as left: when its clock takes a silence for a break."""
    unfinished = _challenge_games(challenge).filter(outcome="")
    rows = unfinished.values_list("pk", "created_at", log.last_moved_ms())
    silence, now = timedelta(milliseconds=LONGEST_THINK_MS), timezone.now()
    until = {pk: (from_ms(moved) if moved else dealt) + silence for pk, dealt, moved in rows}
    return {pk: moment for pk, moment in until.items() if moment > now}


def challenge_context(challenge: Game, player: Player | None) -> dict[str, object]:
    return {
        "challenge": challenge,
        "game": _game_in_challenge(player, challenge),
        **_comparison(challenge),
    }


def _comparison(challenge: Game) -> dict[str, Any]:
    results, playing = _challenge_results(challenge), _being_played(challenge)
    return {"results": results, "playing": playing, "is_decided": not playing}


def _challenge_changes(challenge: Game) -> tuple[list[str], datetime | None]:
    """The topics that announce a change to the challenge's table, and its next unannounced one."""
    players = _challenge_games(challenge).values_list("player", flat=True)
    topics = [topic(each) for each in {challenge.player_id, *players}]
    is_idle = challenge.outcome and len(players) == 1  # Nearly every free game's result.
    return topics, None if is_idle else min(_being_played(challenge).values(), default=None)


def _game_in_challenge(player: Player | None, challenge: Game) -> Game | None:
    return (
        _challenge_games(challenge).filter(player=player).order_by("pk").first() if player else None
    )


def accept_challenge(player: Player, challenge: Game) -> Game:
    """Deals the challenge to the player. Accepting again returns the same game."""
    with write(player):
        if game := _game_in_challenge(player, challenge):
            return game
        game = new_game(player, Deal.parse(challenge.deal), rules=challenge.rules)
        game.challenge = challenge
        game.save(update_fields=["challenge"])
        # The friend may be its player, in a private window.
        Game.objects.filter(pk=challenge.pk, outcome="").update(is_fresh=False)
        announce_change(challenge.player_id)
        return game


class ChallengeSocket(LiveSocket):
    """Keeps the table on a challenge's page current."""

    def draw(self) -> Drawing:
        challenge = find_challenge(self.route["key"])
        if challenge is None:
            return Drawing(dismissed=[self])
        # A newcomer gets a row by accepting, which may be in another tab.
        player = (self.player or self.visitor.guest()) if self.visitor else None
        changes, context = _challenge_changes(challenge), challenge_context(challenge, player)
        html = render_to_string("game/challenge_results.html", context)
        return Drawing({self: {"challenge-results": html}}, *changes)


def running_daily(player: Player | None) -> Suggestion | None:
    daily = invitation_for(player) if player else None
    return daily if daily and daily.is_running else None


class RunningClockSocket(LiveSocket):
    """Takes the word that the daily's clock runs off a page, once it has stopped."""

    def draw(self) -> Drawing:
        if self.player is None:
            return Drawing(dismissed=[self])
        daily = running_daily(self.player)
        html = render_to_string("game/snippets.html#running_clock", {"running": daily})
        until = daily.until if daily else None
        return Drawing({self: {"running-clock": html}}, [topic(self.player.pk)], until)


class FreeDisplay(Display):
    remark_template = "game/snippets.html#free_remark"

    def panel(self, game: Game) -> Panel:
        if game.outcome:
            return Panel(
                partial(_result_context, game), *_challenge_changes(game.challenge or game)
            )
        if daily := running_daily(game.player):
            return Panel(lambda: {"running": daily}, [topic(game.player_id)], daily.until)
        if game.challenge:
            return Panel(partial(_challenger, game), [topic(game.challenge.player_id)])
        return Panel()

    def announce(self, game: Game, state: GameState) -> None:
        if state.has_ended:
            hub.publish(topic(game.player_id))

    def announce_return(self, game: Game) -> None:
        hub.publish(topic(game.player_id))  # Any free game may be in a challenge.


class FreePlay(Mode):
    name = MODE
    display = FreeDisplay()
    has_challenges = True
    page_moves_on = True

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> Game | None:
        if "deal" in query:
            return _linked_game(visitor, query["deal"], query.get("once", ""))
        player = visitor.stored_player()
        return current_game(player) or new_chosen_game(player, replace=False)

    def record_ending(self, game: Game, view: View) -> None:
        if game.is_fresh and had_a_break(game):
            game.is_fresh = False
            game.save(update_fields=["is_fresh"])


class Continued(FreePlay):
    """Begun halfway, so its result can't be compared with a friend's."""

    name = CONTINUED_MODE
    has_challenges = False


def _result_context(game: Game) -> dict[str, object]:
    context: dict[str, object] = {"stake": stake_in(game)}
    if not game.challenge_id and not Game.objects.filter(challenge=game).exists():
        return context
    comparison = _comparison(game.challenge or game)
    return context | comparison if len(comparison["results"]) > 1 else context


def _challenger(game: Game) -> dict[str, object]:
    """Plain values, since a remark is cached by them."""
    games = Game.objects.filter(pk__in=[game.challenge_id], player__is_active=True)
    if (challenge := games.select_related("player").first()) is None:
        return {}
    to_beat = challenge.ms if challenge.outcome == Outcome.WON else None
    return {"name": challenge.player.public_name, "to_beat": to_beat}
