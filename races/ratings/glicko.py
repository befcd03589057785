"""The library's Glicko-2, on the scale that players see."""

from collections.abc import Iterable
from typing import NamedTuple

from glicko2.math import mu_to_rating, phi_to_rd, rating_to_mu, rd_to_phi, update_rating

WIN, DRAW, LOSS = 1.0, 0.5, 0.0
# A computer's rating is measured on thousands of races, and never changes.
COMPUTERS_DEVIATION = 30


class Strength(NamedTuple):
    """The defaults are a newcomer's."""

    rating: float = 1500
    # Not the paper's 350, from which the ends of the ladder take too many races to reach.
    deviation: float = 500
    volatility: float = 0.06

    def after(self, results: Iterable[tuple["Strength", float]]) -> "Strength":
        """One rating period, with each rival and the score against them."""
        rivals = [(*rival.scaled, score) for rival, score in results]
        mu, phi, sigma = update_rating(*self.scaled, self.volatility, rivals)
        return Strength(mu_to_rating(mu), min(phi_to_rd(phi), NEWCOMER.deviation), sigma)

    def after_idle(self, days: int) -> "Strength":
        """Each day without a race is a period of its own, which makes the rating less certain."""
        strength = self
        for _ in range(days):
            strength = strength.after([])
        return self._replace(deviation=strength.deviation)

    @property
    def scaled(self) -> tuple[float, float]:
        return rating_to_mu(self.rating), rd_to_phi(self.deviation)


NEWCOMER = Strength()
