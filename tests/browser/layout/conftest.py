import pytest

from tests.browser.layout.survey import Survey

# The survey resizes behind Playwright's back, and Playwright skips a resize to the size that it
# believes the tab has. So it must believe in one that the tab's next test won't ask for.
UNUSED_SIZE = (1000, 700)


@pytest.fixture(
    params=[("da", "light", (320, 568)), ("en", "dark", (1280, 720))], ids=lambda each: each[0]
)
async def survey(request, new_table):
    locale, theme, size = request.param
    survey = Survey(await new_table(UNUSED_SIZE, locale=locale, color_scheme=theme), size)
    await survey.begin()
    yield survey
    assert not survey.faults, "\n".join(survey.faults)
