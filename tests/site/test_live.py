"""The mechanism behind every live part of a page, with watchers that only take notes."""

import asyncio
import re
from contextlib import ExitStack

import pytest
from django.conf import settings
from django.db import OperationalError

from realtime import live
from realtime.hub import MISSED, hub
from realtime.live import Drawing, Subject, after
from tests.support.waiting import PATIENCE_S

pytestmark = pytest.mark.django_db


class Watcher:
    def __init__(self):
        self.on_close, self._pushes = ExitStack(), asyncio.Queue()

    async def push(self, regions):
        if regions:
            self._pushes.put_nowait(regions["count"])

    async def dismiss(self):
        self._pushes.put_nowait("dismissed")

    async def next(self):
        return await asyncio.wait_for(self._pushes.get(), PATIENCE_S)


class Counter(Subject):
    """Shows how often it has been drawn."""

    def __init__(self, language="en", **drawing):
        super().__init__(language, key="counter")
        self.audiences, self._drawing = [], drawing

    def draw(self, watchers):
        self.audiences.append(set(watchers))
        regions = {each: {"count": len(self.audiences)} for each in watchers}
        return Drawing(regions, **self._drawing)

    def pause_s(self, spent_s):
        return 0


@pytest.fixture
async def watch():
    with ExitStack() as sockets:

        def watch(subject, shown=None):
            watcher = Watcher()
            sockets.enter_context(watcher.on_close)
            subject.shared().join(watcher, shown)
            return watcher

        yield watch


async def test_equal_subjects_are_drawn_once_and_a_newcomer_alone(watch):
    subject = Counter()
    first, second, danish = watch(subject), watch(Counter()), watch(Counter("da"))
    assert [await each.next() for each in (first, second, danish)] == [1, 1, 1]
    third = watch(Counter())
    assert await third.next() == 2
    assert subject.audiences == [{first, second}, {third}]


@pytest.mark.parametrize("topic", ["news", MISSED])
async def test_a_burst_of_news_shares_one_drawing(watch, topic):
    subject = Counter(topics=["news"])
    watcher = watch(subject, Drawing(topics=["news"]))
    for _ in range(50):
        hub.publish(topic)
    assert await watcher.next() == 1
    assert await watch(subject).next() == 2


async def test_a_push_reaches_a_whole_crowd_in_one_turn_of_the_loop(watch):
    first, *others = [watch(Counter()) for _ in range(400)]
    turns, push = [], others[-1].push

    async def last_push(regions):
        turns.append(len(first.on_next_turn))
        await push(regions)

    async def first_push(regions):
        asyncio.get_running_loop().call_soon(first.on_next_turn.append, regions)

    first.on_next_turn, first.push, others[-1].push = [], first_push, last_push
    assert (await others[-1].next(), turns) == (1, [0])


async def test_a_new_topic_is_drawn_again_since_its_news_may_have_been_missed(watch):
    watcher = watch(Counter(topics=["news"]))
    assert [await watcher.next(), await watcher.next()] == [1, 2]


async def test_a_subject_is_drawn_when_its_moment_comes(watch):
    assert await watch(Counter(), Drawing(until=after(0.01))).next() == 1


async def test_a_later_moment_replaces_an_earlier_one_when_it_is_followed(watch, clock):
    subject = Counter()
    watch(subject, Drawing(until=after(100)))
    subject.follow(Drawing(until=after(130)))
    clock.shift(110)
    assert not subject.is_outdated()
    clock.shift(20)
    assert subject.is_outdated()


async def test_a_dismissed_watcher_first_gets_its_regions(watch):
    dismissed = []
    dismissed.append(watcher := watch(Counter(dismissed=dismissed)))
    assert [await watcher.next(), await watcher.next()] == [1, "dismissed"]


async def test_dismissing_a_newcomer_leaves_the_others_listening(watch):
    dismissed = []
    subject = Counter(dismissed=dismissed)
    earlier = watch(subject, Drawing(topics=["news"]))
    dismissed.append(newcomer := watch(subject))
    assert [await newcomer.next(), await newcomer.next()] == [1, "dismissed"]
    hub.publish("news")
    assert await earlier.next() == 2


async def test_a_drawing_that_fails_is_tried_again(watch, monkeypatch):
    class Failing(Counter):
        def draw(self, watchers):
            drawing = super().draw(watchers)
            if len(self.audiences) == 1:
                raise OperationalError
            return drawing

    monkeypatch.setattr(live, "RETRY_S", 0)
    assert await watch(Failing()).next() == 2


@pytest.mark.parametrize(
    ("error", "pauses", "tracebacks"),
    [(KeyError, [1, 2, 4, 8, 16, 32, 60, 60], 1), (OperationalError, [1] * 8, 0)],
)
async def test_a_bug_backs_off_until_it_is_drawn_and_an_outage_does_not(
    watch, monkeypatch, caplog, error, pauses, tracebacks
):
    class Failing(Counter):
        def draw(self, watchers):
            drawing = super().draw(watchers)
            if len(self.audiences) % 9:
                raise error
            return drawing

    asked = []
    monkeypatch.setattr(live, "after", lambda seconds: asked.append(seconds) or after(0))
    watcher = watch(subject := Failing())
    assert await watcher.next() == 9
    subject.redraw()
    assert await watcher.next() == 18
    assert asked == 2 * pauses
    assert sum(bool(record.exc_info) for record in caplog.records) == 2 * tracebacks


async def test_the_last_watcher_to_leave_ends_the_subject(watch, monkeypatch):
    subject, heard = Counter(), []
    monkeypatch.setattr(subject, "hear", lambda *push: heard.append(push))
    watcher = watch(subject, Drawing(topics=["news"]))
    hub.publish("news", 1)
    watcher.on_close.close()
    hub.publish("news", 2)
    successor = Counter()
    watch(successor, Drawing())
    assert (heard, Counter().shared()) == ([("news", 1)], successor)


def test_no_template_polls():
    polling = re.compile(r'hx-trigger="[^"]*\b(every|load delay)\b|http-equiv="?refresh', re.I)
    templates = list(settings.TEMPLATES[0]["DIRS"][0].rglob("*.html"))
    assert templates
    assert [each.name for each in templates if polling.search(each.read_text())] == []
