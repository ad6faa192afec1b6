import { useSyncExternalStore } from 'react';
import { clearStored } from '../ui/stored';
import { withCookie } from './cookie-path';

let signedOut = false;
let accessChanges = 0;
const listeners = new Set<() => void>();

/** There is no way back: signing in loads the page anew. */
export function noteSignedOut(): void {
  signedOut = true;
  for (const listener of listeners) listener();
}

/** The person's name or roles are no longer those that the page was told. */
export function noteAccessChanged(): void {
  accessChanges++;
  for (const listener of listeners) listener();
}

/** Ends this browser's session, and forgets its drafts. Answers why it could not, or undefined. */
export async function signOut(): Promise<string | undefined> {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(withCookie('/auth/sign-out'), { method: 'POST', headers, body: '{}' }).catch(
    () => undefined,
  );
  if (!response?.ok) return 'Sluice cannot be reached, so you are still signed in.';
  clearStored('sessionStorage');
  location.assign('/');
  return undefined;
}

function listen(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

const read = () => signedOut;

export const useSignedOut = () => useSyncExternalStore(listen, read, read);

const readRevision = () => String(accessChanges);

export const useAccessRevision = () => useSyncExternalStore(listen, readRevision, readRevision);
