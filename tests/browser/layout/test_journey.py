import pytest
from playwright.async_api import expect

from journey.steps import Measure
from players.models import Player
from storage.threads import in_thread
from tests.support.journey import PUZZLES, STEPS, first_with, reach, stuck_line

pytestmark = pytest.mark.slow


async def test_the_journey_fits(survey, bot):
    table = survey.table
    await survey.visit("/journey/2/", "/journey/0/", "/journey/")
    await table.open("/journey/1/")
    for dialog in ("more", "giving-up", "help"):
        await survey.look_in_dialog(f"[data-opens={dialog}]")
    await in_thread(lambda: reach(Player.objects.get(), 198, stars=2))
    await survey.visit("/journey/", "/me/")
    for number in (first_with(Measure.PASSES).number, first_with(Measure.PAIRS).number):
        await table.open(f"/journey/{number}/")
        await survey.look()
    fullest = max(PUZZLES, key=lambda step: (not step.is_open, len(step.first_state().start.waste)))
    await table.open(f"/journey/{fullest.number}/")
    await survey.look()
    await survey.choose("[name=card_count]", "[value=bottom-right]")
    await survey.look("counted, by the right hand")
    await table.open("/journey/198/")
    await survey.look("by the right hand")
    await survey.choose("[name=card_count]", "[value=top-left]")
    await table.have_played(await table.board.get_attribute("data-socket"), stuck_line(198), bot)
    await expect(table.message).not_to_be_empty()
    await survey.look("stuck")
    await survey.give_up()
    await survey.look("given up")
    await table.open("/journey/138/")
    line = ["hint", *STEPS[138].line.split()]
    await table.have_played(await table.board.get_attribute("data-socket"), line, bot)
    await table.is_won()
    await survey.look("won")
    table.forgive("status of 40")
