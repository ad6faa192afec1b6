const STORED = 'sluice.cookie-path';

/** Without HTTPS, the browser sends the session's cookie only under a path that the server has told this origin alone. */
export const withCookie = (path: string) => (localStorage.getItem(STORED) ?? '') + path;

/** Takes that path from the address to which signing in leads, and ends the session that it replaces. It runs before the app. */
export const TAKE_COOKIE_PATH = `{
  const [, path] = /^#cookie=(\\/_\\/[0-9a-f]{32})$/.exec(location.hash) ?? [];
  const last = path && localStorage.getItem('${STORED}');
  if (path) {
    localStorage.setItem('${STORED}', path);
    history.replaceState(null, '', location.pathname + location.search);
  }
  if (last && last !== path) fetch(last + '/auth/sign-out', { method: 'POST', keepalive: true });
}`;
