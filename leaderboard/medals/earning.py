"""Earning a provisional result its place: what is needed, and whether a game counted."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from game import free_play
from game.computers import Times
from game.dealing import solutions
from game.models import Game, Outcome
from leaderboard.medals import confirmation, pace
from leaderboard.models import IS_RANKED, Attempt
from leaderboard.ranking.own_place import Places

# From the win, or from asking for a game that counts. Free games then stop mentioning it.
MENTIONED_FOR = timedelta(days=2)


class Proof(NamedTuple):
    """How far a provisional result is from its place."""

    pace_ms: int
    wins: int
    is_being_checked: bool  # It may need no more, which a job is about to find out.
    needed: int = pace.WINS_NEEDED
    most_moves: int = pace.MOST_MOVES


def proof_of(attempt: Attempt, times: Times | None) -> Proof | None:
    if attempt.is_confirmed:
        return None
    ms, moves, paces = attempt.ms, attempt.moves, confirmation.fresh_paces(attempt.player_id)
    is_being_checked = times is None or pace.is_confirmed(ms, moves, times, paces)
    return Proof(pace.needed_for(ms, moves), pace.wins_in_hand(ms, moves, paces), is_being_checked)


def deal_for(attempt: Attempt) -> Game:
    """Deals a game that counts, and makes this the result that free games speak of."""
    game = free_play.new_fresh_game(attempt.player)
    Attempt.objects.filter(pk=attempt.pk).update(sought_at=timezone.now())
    return game


def stake_in(game: Game) -> dict[str, object]:
    """What an ended free game did for one result: one that it confirmed, or else the latest."""
    sought = Q(is_confirmed=False, since__gte=timezone.now() - MENTIONED_FOR)
    results = Attempt.objects.filter(IS_RANKED, player=game.player_id).annotate(
        since=Coalesce("sought_at", "finished_at")
    )
    at_stake = results.filter(sought | Q(earned_at=game.ended_at), finished_at__lte=game.ended_at)
    if (attempt := at_stake.order_by("is_confirmed", "since").last()) is None:
        return {}
    day = attempt.daily_id
    if attempt.is_confirmed:
        return {"day": day, "rank": Places(day, [game.player_id], []).rank(game.player_id)}
    proof = proof_of(attempt, solutions.times_of(attempt.daily.deal))
    if proof is None or proof.is_being_checked:
        return {}
    pace_ms = pace.of_win(game.ms, game.moves) if game.outcome == Outcome.WON else None
    verdict = _verdict(game, pace_ms, proof)
    # Someone who chose another kind of game keeps New game as the main button.
    leads = game.is_fresh or verdict == "break"
    return {"day": day, "proof": proof, "pace_ms": pace_ms, "verdict": verdict, "leads": leads}


def _verdict(game: Game, pace_ms: int | None, proof: Proof) -> str:
    if pace_ms is None:
        return "lost"
    if game.is_fresh:
        return "counted" if pace_ms <= proof.pace_ms else "slow"
    return "break" if game.is_ordinary and free_play.had_a_break(game) else "unusual"
