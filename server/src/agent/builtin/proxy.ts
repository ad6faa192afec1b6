import { EnvHttpProxyAgent, fetch, type RequestInit } from 'undici';

const dispatcher = new EnvHttpProxyAgent();

/** Node's own `fetch` ignores HTTPS_PROXY and NO_PROXY. */
export const fetchByProxy = ((url: string, init: RequestInit) =>
  fetch(url, { ...init, dispatcher })) as unknown as typeof globalThis.fetch;
