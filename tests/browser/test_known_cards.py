"""A card that the player has seen shows before the server has answered."""

import random
import re

import pytest
from playwright.async_api import expect

from tests.browser.wire import Wire
from tests.engine.naive import NaiveTable
from tests.support.deals import ORDINARY, ORDINARY_LINE, QUICK

STOCK = ORDINARY.split()[28:]
SHOWING = """() => Object.fromEntries([...document.querySelectorAll("#board [data-slot]")]
    .map((slot) => [slot.dataset.slot, [...slot.querySelectorAll(".card")]
        .filter((card) => getComputedStyle(card).opacity !== "0" && card.querySelector("use"))
        .map((card) => card.dataset.card ?? card.dataset.next).at(-1)])
    .filter(([slot, code]) => code && slot !== "discard"))"""


async def showing(table):
    """The topmost face that is drawn in each slot."""
    return await table.page.evaluate(SHOWING)


def faces_of(naive):
    return naive.open_cards() | ({"w": naive.waste[-1]} if naive.waste else {})


async def test_with_the_answers_held_back_only_the_second_pass_shows_its_cards(table, bot):
    wire = await Wire().attach(table)
    await table.open(await table.have_dealt(ORDINARY, ["draw"] * 23, bot))
    wire.hold_answers()
    await table.clicking("stock")
    await expect(table.slot("w").locator(".back")).to_be_visible()
    # As a word, since a random token may have the same two characters.
    assert not re.search(rf"\b{STOCK[-1]}\b", await table.page.content())
    wire.release_answers()
    await table.has_moves(24)

    wire.hold_answers()
    await table.clicking("stock")
    assert "w" not in await showing(table)
    for count, card in enumerate(STOCK[:4], start=1):
        await table.clicking("stock")
        assert (await showing(table))["w"] == card
        await expect(table.slot("w").locator("b")).to_have_text(str(count))
    assert await table.board.get_attribute("data-moves") == "24"
    wire.release_answers()
    await table.has_moves(29)
    assert (await table.cards())["w"] == (await showing(table))["w"] == STOCK[3]


@pytest.mark.slow
async def test_any_play_among_known_cards_shows_just_what_the_server_will(table, bot):
    wire = await Wire().attach(table)
    await table.deal_and_reach(ORDINARY, [*["draw"] * 24, "restart", *ORDINARY_LINE[:-1]], bot)
    await table.action("restart").click()
    await table.has_moves(moves := 25 + len(ORDINARY_LINE))
    wire.hold_answers()
    chance, past, future = random.Random(1), [NaiveTable(ORDINARY)], []
    for number in range(70):
        if number == 50:
            await table.action("restart").click()
            past, future = [*past, past[0]], []
        elif len(past) > 1 and chance.random() < 0.2:
            await table.page.keyboard.press("u")
            future.append(past.pop())
        elif future and chance.random() < 0.5:
            await table.page.keyboard.press("r")
            past.append(future.pop())
        else:
            move = max(past[-1].legal_moves(), key=lambda each: ("p" in each, each))
            await table.clicking(*(["stock"] if move in ("draw", "recycle") else move.split("+")))
            past, future = [*past, past[-1].after(move)], []
        assert await showing(table) == faces_of(past[-1])
    wire.release_answers()
    await table.has_moves(moves + 70)
    assert await showing(table) == faces_of(past[-1])
    await expect(table.page.locator(".expected, .leaving")).to_have_count(0)


async def test_a_refusal_puts_the_cards_back(table, bot):
    wire = await Wire().attach(table)
    await table.deal(QUICK)
    await table.play(["p21+p22", "p23+p24"])
    await table.action("undo").click()
    await table.has_moves(3)
    wire.hold_answers()
    path = await table.board.get_attribute("data-socket")
    await table.have_played(path, ["p23+p24", "restart", "p23+p24"], bot)  # In another tab.
    await table.clicking("p23", "p24")
    assert (await showing(table))["p16"] == "QH"
    wire.release_answers()
    await expect(table.refusal).not_to_be_empty()
    assert await showing(table) == NaiveTable(QUICK).after("p23+p24").open_cards()
    await expect(table.page.locator(".expected, .leaving")).to_have_count(0)
