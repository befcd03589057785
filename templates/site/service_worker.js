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

self.addEventListener("push", (event) => {
  const { title, body, lang, url } = event.data.json();
  const icon = "{% static 'img/icon-192.png' %}";
  // The tag replaces yesterday's, so that they don't pile up.
  event.waitUntil(self.registration.showNotification(title, { body, lang, icon, data: url, tag: "daily", renotify: true }));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(self.clients.openWindow(event.notification.data));
});
