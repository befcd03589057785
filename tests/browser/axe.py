from tests.support.programs import missing
from tests.support.server import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


async def audit(table):
    if not AXE.exists():
        missing("axe-core", "Install Node.js and run: npm ci")
    if not await table.page.evaluate("'axe' in window"):
        await table.page.add_init_script(path=AXE)  # For the pages to come, and quicker.
        await table.page.evaluate(AXE.read_text() + ";0")
    result = await table.page.evaluate("tags => axe.run({ runOnly: tags, preload: false })", RULES)
    found = [(rule["id"], node["html"]) for rule in result["violations"] for node in rule["nodes"]]
    assert found == [], table.page.url
    assert result["passes"]
