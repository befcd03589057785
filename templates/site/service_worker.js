// Shows the offline page when a page can't be fetched. The game itself is never cached.
const OFFLINE = "{% url 'offline' %}";
const KEPT = [OFFLINE, "{% static 'img/icon.svg' %}", "{% static 'css/theme.css' %}", "{% static 'css/page.css' %}", "{% static 'js/second-tap.js' %}", "{% static 'js/offline/retry.js' %}"];
const CACHE = KEPT.join();

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(KEPT)));
  self.skipWaiting();
});

self.addEventListener("activate", (event) => {
  const dropOthers = (names) => names.filter((name) => name !== CACHE).map((name) => caches.delete(name));
  event.waitUntil(caches.keys().then((names) => Promise.all(dropOthers(names))));
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate" && request.method === "GET") {
    event.respondWith(fetch(request).catch(() => caches.match(OFFLINE, { ignoreVary: true })));
  } else if (KEPT.includes(new URL(request.url).pathname)) {
    event.respondWith(caches.match(request, { ignoreVary: true }).then((kept) => kept ?? fetch(request)));
  }
});
