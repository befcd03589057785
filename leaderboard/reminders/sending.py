"""The job that sends reminders. A day is marked before its push leaves, so none goes twice."""

import json
from datetime import date, datetime, timedelta

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext, gettext_noop

from leaderboard.dailies import days
from leaderboard.models import Attempt
from leaderboard.reminders import hours, push
from leaderboard.reminders.models import Reminder, ReminderSet
from players import notices
from players.devices import browsers
from players.models import Player
from storage import jobs
from storage.locks import RESTORED
from storage.models import Chore
from storage.transactions import locked, write

BATCH = 25
MOST_IGNORED = 7
_FURTHEST = timedelta(days=2)  # Only a clock that was ahead can have put one off for longer.

_IGNORED = gettext_noop(
    "Your reminder has stopped, since you didn’t play the daily deal for a week. "
    "You can turn it on again from My page."
)
_GONE = gettext_noop(
    "Your reminder has stopped, since the browser no longer takes it. "
    "You can turn it on again from My page."
)
_LEFT = gettext_noop(
    "Your reminder has stopped, since its device was logged out. "
    "You can turn it on again from My page."
)


class SendReminders(jobs.Task):
    name = "send-reminders"
    queue = jobs.Queue.PUSH
    check_every_s = 30
    needs_steady_clock = True

    def due(self) -> list[str]:
        return [""] if due_now().exists() else []

    def work(self, argument: str) -> None:
        day = days.today()
        restored_at = Chore.objects.filter(name=RESTORED).values_list("done_at", flat=True).first()
        player_ids = list(due_now().order_by("due_at").values_list("player", flat=True)[:BATCH])
        claimed = [each for pk in player_ids if (each := _claim(pk, day, restored_at))]
        until_midnight = days.opens_at(day + days.ONE_DAY) - timezone.now()
        answers = push.send([(each, message_in(each.language)) for each in claimed], until_midnight)
        for reminder, answer in zip(claimed, answers, strict=True):
            _follow(reminder, answer)

    def store(self, argument: str, result: None) -> None:
        if self.due():
            jobs.enqueue(SendReminders, "")


def due_now() -> ReminderSet:
    now = timezone.now()
    return Reminder.objects.filter(Q(due_at__lte=now) | Q(due_at__gt=now + _FURTHEST))


def follow_device_out(player_id: int, key: str, **_signal: object) -> None:
    """Receives `device_left`."""
    if Reminder.objects.filter(player=player_id, browser=key).turn_off():
        notices.leave(player_id, _LEFT)


def _is_still_theirs(reminder: Reminder) -> bool:
    """A log-in can also end with no signal, as when it expires or a command sets the password."""
    listed = browsers.listed(reminder.player).filter(key=reminder.browser, state=browsers.IN)
    return reminder.player.guest_key == reminder.browser or listed.exists()


def _claim(player_id: int, day: date, restored_at: datetime | None) -> Reminder | None:
    """Moves a due reminder on. Returns it as it was, if the caller is to send the day's push."""
    with write(Player(pk=player_id)):
        row = Reminder.objects.filter(player=player_id)
        if (reminder := locked(row & due_now()).first()) is None:
            return None
        starts_at = hours.moment(day, reminder.hour)
        if timezone.now() < starts_at:  # An earlier day's, which is of no use now.
            row.update(due_at=starts_at)
            return None
        attempts = Attempt.objects.filter(player=player_id)
        if attempts.filter(daily__gte=reminder.reminded_on or day).exists():
            reminder.ignored = 0
        tomorrow = hours.moment(day + days.ONE_DAY, reminder.hour)
        row.update(due_at=tomorrow, ignored=reminder.ignored)
        # A backup doesn't know what was sent after it was made.
        may_be_sent = reminder.reminded_on == day or (restored_at and restored_at >= starts_at)
        if may_be_sent or attempts.filter(daily=day).exists():
            return None
        if not _is_still_theirs(reminder):
            follow_device_out(player_id, reminder.browser)
            return None
        if reminder.ignored >= MOST_IGNORED:
            row.turn_off()
            notices.leave(player_id, _IGNORED)
            return None
        row.update(reminded_on=day, ignored=reminder.ignored + 1)
        return reminder


def _follow(claimed: Reminder, answer: push.Answer) -> None:
    if answer == push.Answer():
        return
    with write(Player(pk=claimed.player_id)):
        # Nothing, if the player has turned it off or moved it meanwhile.
        row = Reminder.objects.filter(player=claimed.player_id, endpoint=claimed.endpoint)
        row.update(reminded_on=claimed.reminded_on, ignored=claimed.ignored)
        if answer.retry_in:
            pause = min(answer.retry_in, days.ONE_DAY)
            row.update(due_at=timezone.now() + pause)
        elif row.turn_off():
            notices.leave(claimed.player_id, _GONE)


def message_in(language: str) -> bytes:
    """The same for everybody, since a locked screen shows it."""
    with translation.override(language):
        body = gettext("Today’s deal is waiting for you.")
    message = {"title": "Pyramidekabale", "body": body, "lang": language, "url": reverse("daily")}
    return json.dumps(message).encode()
