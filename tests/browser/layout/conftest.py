import pytest

from tests.browser.layout.survey import Survey


@pytest.fixture(
    params=[("da", "light", (320, 568)), ("en", "dark", (1280, 720))], ids=lambda each: each[0]
)
async def survey(request, new_table):
    locale, theme, axe_size = request.param
    survey = Survey(await new_table(locale=locale, color_scheme=theme), axe_size)
    yield survey
    assert not survey.faults, "\n".join(survey.faults)
