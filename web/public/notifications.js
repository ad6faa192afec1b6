// A phone shows only a service worker's notifications. This one handles no request, and keeps no cache.
self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
});

async function show(place) {
  const [tab] = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  if (!tab) return self.clients.openWindow(`/?${new URLSearchParams(place)}`);
  tab.postMessage(place);
  return tab.focus();
}
