import pytest

from tests.support.forms import CLOSED, TODAY
from tests.support.visitors import deal_daily


@pytest.fixture
def site_with_mail(transactional_db, clock, settings):
    settings.CAN_SEND_MAIL = True
    for day in (TODAY, CLOSED):
        deal_daily(day)
