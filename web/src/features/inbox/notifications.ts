import { goTo, type Place } from '../../ui/place';
import { readStored, store } from '../../ui/stored';

const MUTED = 'notifications-muted';

/** A browser offers neither on plain HTTP, unless the address is loopback. */
const isOffered = () => 'Notification' in window && 'serviceWorker' in navigator;

export function notificationState(): 'unavailable' | 'blocked' | 'off' | 'on' {
  if (!isOffered()) return 'unavailable';
  if (Notification.permission === 'denied') return 'blocked';
  return Notification.permission === 'granted' && !readStored('localStorage', MUTED) ? 'on' : 'off';
}

export async function setNotifications(on: boolean): Promise<void> {
  store('localStorage', MUTED, on ? '' : 'yes');
  if (on) await Notification.requestPermission();
}

/** The tag makes one notification of those that several tabs show for a card. */
export async function notify({ cardId, title, text }: { cardId: string; title: string; text: string }): Promise<void> {
  if (notificationState() !== 'on' || document.hasFocus()) return;
  const workers = navigator.serviceWorker;
  workers.onmessage = ({ data }: MessageEvent<Place>) => goTo(data);
  await workers.register('/notifications.js');
  const data: Place = { view: 'inbox', card: cardId };
  const worker = await workers.ready;
  // One that only replaces another makes no sound.
  for (const earlier of await worker.getNotifications({ tag: cardId })) if (earlier.body !== text) earlier.close();
  await worker.showNotification(`${cardId} ${title}`, { body: text, tag: cardId, data });
}
