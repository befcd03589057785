// Typed look-ups.

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export function all(root, selector) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * An element that the markup promises.
 * @param {ParentNode} root
 * @param {string} selector
 */
export function one(root, selector) {
  const element = root.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`The page lacks ${selector}`);
  return element;
}

/**
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function closest(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * Leaves equal text alone, since a live region would read it out again.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Gives the page another address, where a reload, Back, a log-in and a change of language return.
 * @param {string} address
 */
export function moveTo(address) {
  history.replaceState(null, "", address);
  for (const field of all(document, ".masthead [name=next]")) field.setAttribute("value", address);
  for (const link of document.links)
    if (link.search.startsWith("?next=")) link.search = `next=${address}`;
}

/** Whether Back or Forward loaded the page, which may then come from the browser's cache. */
export function wasLoadedFromHistory() {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  return arrival?.type === "back_forward";
}

/**
 * Whether Back or Forward brought the page, from memory or by loading it.
 * @param {PageTransitionEvent} pageshow
 */
export function isReturn({ persisted }) {
  return persisted || wasLoadedFromHistory();
}
