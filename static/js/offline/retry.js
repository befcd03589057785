// The board that this page stands in for may have moves waiting, which only it can send.
// The browser's `online` event comes too early, and not at all if it was the server that was away.
const RETRY_MS = 3000;

async function retry() {
  const isBack = !document.hidden && (await fetch("/healthz").catch(() => null))?.ok;
  if (isBack) location.reload();
  else setTimeout(retry, RETRY_MS);
}

if (location.pathname !== "/offline/") setTimeout(retry, RETRY_MS);
