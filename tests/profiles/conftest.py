from tests.races.conftest import levels_dealt, party  # noqa: F401
from tests.tournaments.conftest import office  # noqa: F401
