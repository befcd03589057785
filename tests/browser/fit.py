"""Finds what is cut off, covered or too small to read, at each size of window."""

SIZES = [(320, 568), (390, 844), (844, 390), (820, 1180), (1280, 720)]

FAULTS = """() => {
    const faults = new Set();
    const name = (e) => `<${e.localName} ${e.getAttribute("class") ?? e.id}> `
        + e.textContent.trim().replace(/\\s+/g, " ").slice(0, 40);
    const report = (what, ...elements) => faults.add(`${what}: ${elements.map(name).join(" / ")}`);
    const style = (e, pseudo) => getComputedStyle(e, pseudo);
    const box = (e) => e.getBoundingClientRect();
    const lineage = (e) => (e && e !== document.body ? [e, ...lineage(e.parentElement)] : []);
    const boxed = (e) => lineage(e).find((each) => style(each).display !== "contents") ?? e;
    const isSeen = (e) => boxed(e).checkVisibility({ opacityProperty: true, visibilityProperty: true })
        && !e.closest("[inert], option, textarea")
        && !lineage(e).some((each) => style(each).clipPath === "inset(50%)");
    const overlap = (a, b, slack) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > slack;

    const top = document.querySelector("dialog[open], .menu[open]") ?? document.body;
    const within = (selector) => [...top.querySelectorAll(selector)].filter(isSeen);
    const lines = [];
    for (const element of within("*")) {
        const matrix = element.getScreenCTM?.();
        const scale = matrix ? Math.hypot(matrix.c, matrix.d) : 1;
        const texts = [...element.childNodes].filter((n) => n.nodeType === 3 && n.data.trim());
        for (const pseudo of [null, "::before", "::after"]) {
            const { content, fontSize } = style(element, pseudo);
            const hasText = pseudo ? /^".*\\S.*"|counter/.test(content) : texts.length || element.value;
            const isField = element.matches("[type=checkbox], [type=radio], [type=range]");
            if (hasText && !isField && parseFloat(fontSize) * scale < 11.99) report("small", element);
        }
        for (const text of texts) {
            const range = new Range();
            range.selectNode(text);
            for (const rect of range.getClientRects()) lines.push({ element, rect });
        }
    }

    // A line's box is taller than its letters.
    const isInside = (rect, frame, slack = rect.height / 4) => [
        rect.left > frame.left - 1 && rect.right < frame.right + 1,
        rect.top > frame.top - slack && rect.bottom < frame.bottom + slack,
    ];
    /** Whether it lies in view without anything but the page being scrolled. */
    function checkClipping(element, rect, slack) {
        for (const frame of lineage(element)) {
            const { overflowX, overflowY, textOverflow, display, position } = style(frame);
            if (display === "contents" || display === "inline") continue;
            const [across, down] = isInside(rect, box(frame), slack);
            if (across && down) { if (position === "fixed") break; else continue; }
            const mayScroll = (across ? overflowY : overflowX) === "auto" && !frame.closest(".messages");
            if (mayScroll || textOverflow === "ellipsis") return false;
            const isButton = frame.matches("button:not(.slot), .button");
            if (isButton || (across ? overflowY : overflowX) !== "visible") report("cut off", element);
            if (position === "fixed") break;
        }
        if (rect.left < -1 || rect.right > innerWidth + 1) report("cut off", element);
        return true;
    }
    const floats = (e) => lineage(e).some((each) => style(each).position === "sticky");
    const shown = lines.filter(({ element, rect }) => checkClipping(element, rect) && !floats(element));
    for (const [index, a] of shown.entries()) {
        for (const b of shown.slice(0, index)) {
            const slack = (a.rect.height + b.rect.height) / 4;
            if (overlap(a.rect, b.rect, slack)) report("overlap", a.element, b.element);
        }
    }

    const controls = "a, summary, input, textarea, button:not(.slot), [data-open], button#slot-stock";
    const isOnTop = (control) => {
        const { x, y, width, height } = control.getClientRects()[0];
        const hit = document.elementFromPoint(x + width / 2, y + height / 2);
        return control.contains(hit) || style(control).pointerEvents === "none";
    };
    for (const control of within(controls)) checkClipping(control, box(control), 1);
    for (const control of within(controls)) {
        if (!isOnTop(control)) control.scrollIntoView({ block: "center", inline: "center" });
        if (!isOnTop(control)) report("covered", control);
    }
    scrollTo(0, 0);

    const cards = within(".slot:has([data-value]), #slot-stock");
    const others = within(".note, .notices, .aside *, .offline, .tally dd, .actions, .tools, .timeline");
    for (const card of cards) {
        checkClipping(card, box(card), 1);
        const pyramid = card.matches(".pile") ? within(".row .card") : [];
        for (const other of [...others, ...pyramid]) {
            if (overlap(box(card), box(other), 1)) report("card covered", card, other);
        }
    }
    for (const board of within(".board")) {
        if (box(board).bottom > innerHeight + 1) report("below the window", board);
    }
    if (document.documentElement.scrollWidth > innerWidth) faults.add("scrolls sideways");
    return [...faults];
}"""


async def at_each_size(page, sizes=SIZES):
    """Begins with the present size, since resizing is most of the cost."""
    present = tuple(page.viewport_size.values())
    for width, height in sorted(sizes, key=lambda size: size != present):
        if (width, height) != present:
            await page.set_viewport_size({"width": width, "height": height})
        yield f"{width}x{height}"


async def faults_of(page, sizes=SIZES):
    return [
        f"{size} {fault}"
        async for size in at_each_size(page, sizes)
        for fault in await page.evaluate(FAULTS)
    ]
