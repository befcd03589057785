// htmx polls on while the page reloads. On a slow line, each answer would start the reload again.
document.addEventListener("htmx:afterRequest", (event) => {
  if (!(event instanceof CustomEvent) || !event.detail.xhr.getResponseHeader("HX-Refresh")) return;
  event.target?.addEventListener("htmx:beforeRequest", (poll) => poll.preventDefault());
});
