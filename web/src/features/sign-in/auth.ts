import { useEffect, useState } from 'react';
import { withCookie } from '../../graphql/cookie-path';

export interface Ways {
  hasAccounts: boolean;
  /** The identity provider's name, if there is one. */
  provider: string | null;
  /** Why the last trip to the provider did not sign this browser in. */
  refusal: string | null;
}

type Reply<Data> = { data: Data; refusal?: undefined } | { data?: undefined; refusal: string; isFinal: boolean };

/** Asks a route that needs no session: a POST if there is a body. It never rejects. */
async function ask<Data>(path: string, body?: object): Promise<Reply<Data>> {
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  try {
    const response = await fetch(withCookie(`/auth/${path}`), body && post);
    const answer = (await response.json()) as Data & { errors?: { message: string }[] };
    if (response.ok) return { data: answer };
    return { refusal: answer.errors?.[0]?.message ?? 'Sluice could not answer.', isFinal: response.status < 500 };
  } catch {
    return { refusal: 'Sluice cannot be reached.', isFinal: false };
  }
}

/** Asks once, and again on `retry`. */
export function useAuth<Data>(path: string, code?: string) {
  const [reply, setReply] = useState<Reply<Data>>();
  const [tries, setTries] = useState(0);
  useEffect(() => {
    void ask<Data>(path, code === undefined ? undefined : { code }).then(setReply);
  }, [path, code, tries]);
  return { reply, retry: () => setTries(tries + 1) };
}

/** Answers why it was refused. Otherwise it loads the page anew, at `query`, so that nothing of an earlier person stays. */
export async function enter(path: string, body: object, query = location.search): Promise<string | undefined> {
  const { data, refusal } = await ask<{ fragment: string }>(path, body);
  if (refusal !== undefined) return refusal;
  history.replaceState(null, '', `/${query}${data.fragment}`);
  location.reload();
  return undefined;
}

export async function leaveForProvider(errand: { place: string; code?: string; name?: string }) {
  const { data, refusal } = await ask<{ url: string }>('oidc/start', errand);
  if (data) location.assign(data.url);
  return refusal;
}
