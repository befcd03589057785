// Lists what is cut off, covered or too small to read. fit.py runs it in the page.
() => {
  const SMALLEST_PX = 12;
  const CONTROLS = "a, summary, input, textarea, button:not(.slot), [data-open], button#slot-stock";
  const AROUND_THE_CARDS =
    ".note, .notices, .aside *, .offline, .tally dd, .actions, .timeline";

  const isLargeText = parseFloat(getComputedStyle(document.documentElement).fontSize) > 24;
  const faults = new Set();
  const style = remembered((element) => getComputedStyle(element));
  const box = remembered((element) => edges(element.getBoundingClientRect()));
  const lineage = remembered((each) =>
    each === document.body ? [] : [each, ...lineage(each.parentElement)],
  );
  const linesOf = remembered(measureLines);
  const isForReaders = remembered(
    (each) =>
      each !== document.body &&
      (style(each).clipPath === "inset(50%)" || isForReaders(each.parentElement)),
  );
  const isSticky = remembered(
    (each) =>
      each !== document.body && (style(each).position === "sticky" || isSticky(each.parentElement)),
  );
  const range = new Range();
  const layer = document.querySelector("dialog[open], .menu[open], :popover-open") ?? document.body;
  // An open dialog lies in the top layer, where nothing around it clips it.
  const isAroundDialog = (each) => layer.matches("dialog, [popover]") && !layer.contains(each);
  const seen = new Set(
    [
      ...layer.querySelectorAll(":not(.sprite *, .symbols *, .face, .face *, .icon, use, .back)"),
    ].filter(isSeen),
  );
  const within = remembered((selector) =>
    [...layer.querySelectorAll(selector)].filter((each) => seen.has(each)),
  );

  // A pseudo-element's style is dear to compute, so the style sheets say where to ask for it.
  window.contentIn ??= remembered(selectorsWithContent);
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
  const mayHaveContent = new Set(sheets.flatMap(window.contentIn).flatMap(within));

  function selectorsWithContent({ cssRules, styleSheet, selectorText, style }) {
    const own = style?.content ? [selectorText ?? "*"] : [];
    return [
      ...own.map((selector) => selector.replaceAll(/::[\w-]+|&/g, ":is(*)")),
      ...[...(cssRules ?? styleSheet?.cssRules ?? [])].flatMap(selectorsWithContent),
    ];
  }

  function remembered(find) {
    const known = new Map();
    return (key) => known.get(key) ?? known.set(key, find(key)).get(key);
  }

  /** A plain object is far quicker to read than a DOMRect. */
  function edges({ left, right, top, bottom }) {
    return { left, right, top, bottom, height: bottom - top };
  }

  function report(fault, ...elements) {
    const names = elements.map(({ localName, classList, id, textContent }) =>
      `<${localName} ${classList.value || id}> ${textContent}`.replace(/\s+/g, " ").slice(0, 60),
    );
    faults.add(`${fault}: ${names.join(" / ")}`);
  }

  function isSeen(element) {
    const isVisible = (each) =>
      each.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    return (
      (isVisible(element) ||
        (style(element).display === "contents" && isVisible(element.parentElement))) &&
      !element.closest("[inert]") &&
      !isForReaders(element)
    );
  }

  function overlap(a, b, slack = 1) {
    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    return across > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > slack;
  }

  function measureLines(element) {
    const texts = [...element.childNodes].filter(
      (node) => node instanceof Text && node.data.trim(),
    );
    return texts.flatMap((text) => {
      range.selectNode(text);
      return [...range.getClientRects()].map((rect) => ({ element, rect: edges(rect) }));
    });
  }

  function checkSize(element) {
    const matrix = element.getScreenCTM?.();
    const scale = matrix ? Math.hypot(matrix.c, matrix.d) : 1;
    const isField = element.matches(
      "textarea, input:not([type=checkbox], [type=radio], [type=range])",
    );
    const fonts = (mayHaveContent.has(element) ? ["::before", "::after"] : [])
      .map((pseudo) => getComputedStyle(element, pseudo))
      .filter(({ content }) => /^".*\S.*"|counter/.test(content));
    if (isField || linesOf(element).length) fonts.push(style(element));
    if (fonts.some(({ fontSize }) => parseFloat(fontSize) * scale < SMALLEST_PX - 0.01)) {
      report("small", element);
    }
  }

  /** False for what is rightly out of view: scrolled away, or shortened by an ellipsis. */
  function checkClipping(element, rect = box(element), slack = 1) {
    for (const frame of lineage(element)) {
      const { left, right, top, bottom } = box(frame);
      const fitsAcross = rect.left > left - 1 && rect.right < right + 1;
      const fitsDown = rect.top > top - slack && rect.bottom < bottom + slack;
      if ((fitsAcross && fitsDown) || isAroundDialog(frame)) continue;
      const { overflowX, overflowY, textOverflow, display } = style(frame);
      if (["contents", "inline"].includes(display)) continue;
      const overflow = fitsAcross ? overflowY : overflowX;
      const mayScroll = overflow === "auto" && !frame.closest(".messages, .menu");
      if (mayScroll || textOverflow === "ellipsis") return false;
      if (overflow !== "visible" || frame.matches("button:not(.slot), .button"))
        report("cut off", element);
    }
    if (rect.left < -1 || rect.right > innerWidth + 1) report("cut off", element);
    return true;
  }

  function checkText() {
    // A line's box is taller than its letters.
    const lines = [...seen]
      .flatMap(linesOf)
      .filter(
        ({ element, rect }) => checkClipping(element, rect, rect.height / 4) && !isSticky(element),
      );
    lines.sort((a, b) => a.rect.top - b.rect.top);
    for (const [index, a] of lines.entries()) {
      for (let next = index + 1; lines[next]?.rect.top < a.rect.bottom; next++) {
        const b = lines[next];
        const slack = (a.rect.height + b.rect.height) / 4;
        // A line that ends in an ellipsis has two boxes.
        if (a.element === b.element && style(a.element).textOverflow === "ellipsis") continue;
        if (overlap(a.rect, b.rect, slack)) report("overlap", a.element, b.element);
      }
    }
  }

  function checkCard(card) {
    checkClipping(card);
    const pyramid = card.matches(".pile") ? within(".row .card") : [];
    for (const other of [...within(AROUND_THE_CARDS), ...pyramid]) {
      if (overlap(box(card), box(other))) report("card covered", card, other);
    }
  }

  function checkControl(control) {
    const isOnTop = () => {
      const { x, y, width, height } = control.getClientRects()[0];
      const spot = [x + width / 2, y + height / 2];
      // A shield only lingers from the test's last click.
      const hit = document.elementFromPoint(...spot);
      if (!hit?.matches("tap-shield")) return control.contains(hit);
      const hits = document.elementsFromPoint(...spot);
      return control.contains(hits.find((each) => !each.matches("tap-shield")) ?? null);
    };
    if (control.matches("[popovertarget]") && !control.popoverTargetElement)
      report("opens nothing", control);
    if (style(control).pointerEvents === "none" || isOnTop()) return;
    control.scrollIntoView({ block: "center", inline: "center" });
    if (!isOnTop()) report("covered", control);
  }

  /** The page may scroll, but no box around a result or in it. */
  function checkResult(result) {
    for (const each of [...lineage(result), ...within(".result :not(textarea)")]) {
      const hides = style(each).overflowY !== "visible" && !each.matches(".board, svg");
      if (hides && each.scrollHeight > each.clientHeight + 1) report("scrolls inside", each);
    }
  }

  within(".result").forEach(checkResult);
  seen.forEach(checkSize);
  checkText();
  within(".slot:has([data-value]), #slot-stock").forEach(checkCard);
  for (const board of within(".board:not(.sheet ~ *, :has(.result))")) {
    if (isLargeText && board.matches(".review")) continue;
    if (box(board).bottom > innerHeight + 1) report("below the window", board);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.add("scrolls sideways");
  for (const control of within(CONTROLS)) checkClipping(control);
  within(CONTROLS).forEach(checkControl); // Last, since it scrolls the boxes that are remembered.
  scrollTo(0, 0);
  return [...faults];
};
