from tests.support.programs import missing
from tests.support.server import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
# Every rule is run on every element, but describing the ones that pass is most of the cost.
RUN = """async (tags) => {
    if (!window.axe) loadAxe();
    const options = { runOnly: tags, preload: false, resultTypes: ["violations"] };
    let violations, passes, isRedrawn;
    const watch = new MutationObserver(() => { isRedrawn = true });
    watch.observe(document, { subtree: true, childList: true });
    // A run takes turns with the page, and misjudges what a push replaces meanwhile.
    for (let tries = 3; tries--; ) {
        isRedrawn = false;
        ({ violations, passes } = await axe.run(options));
        if (!violations.length || !isRedrawn) break;
    }
    watch.disconnect();
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => [id, html]));
    return [found, passes.length];
}"""


async def audit(table):
    if not AXE.exists():
        missing("axe-core", "Install Node.js and run: npm ci")
    if not await table.page.evaluate("'loadAxe' in window"):
        script = f"window.loadAxe = () => {{{AXE.read_text()}\n}}; 0"
        await table.run_first(script)  # For the pages to come, and quicker.
        await table.page.evaluate(script)
    found, passes = await table.page.evaluate(RUN, RULES)
    assert found == [], f"{table.page.url}: {found}"
    assert passes
