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

/** The tag makes one notification of those that several tabs show for a card or a session. A click goes to `data`. */
export async function notify(tag: string, title: string, text: string, data: Place): Promise<void> {
  if (notificationState() !== 'on' || document.hasFocus()) return;
  const workers = navigator.serviceWorker;
  workers.onmessage = ({ data }: MessageEvent<Place>) => goTo(data);
  await workers.register('/notifications.js');
  const worker = await workers.ready;
  // One that only replaces another makes no sound.
  for (const earlier of await worker.getNotifications({ tag })) if (earlier.body !== text) earlier.close();
  await worker.showNotification(title, { body: text, tag, data });
}
