from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.cache import cache

from tests.support.waiting import eventually

pytestmark = pytest.mark.postgres  # For Redis.


def test_counts_made_at_once_are_all_different():
    with ThreadPoolExecutor(4) as threads:
        counts = threads.map(lambda _: cache.count("crowd", 600), range(200))
    assert sorted(counts) == list(range(1, 201))


def test_counting_on_does_not_prolong_the_window():
    cache.count("steady", 1)
    eventually(lambda: cache.count("steady", 1) == 1)
