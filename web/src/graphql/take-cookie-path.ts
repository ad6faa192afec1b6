export const COOKIE_PATH_KEY = 'cookie-path';

/**
 * Takes the cookie's path from the address to which signing in leads, and ends the session that it replaces. It runs
 * before the app. An old address from the browser's history leads to no session, and must not cost the present one.
 */
export const TAKE_COOKIE_PATH = `{
  const [, path] = /^#cookie=(\\/_\\/[0-9a-f]{32})$/.exec(location.hash) ?? [];
  const last = path && localStorage.getItem('${COOKIE_PATH_KEY}');
  if (path) {
    localStorage.setItem('${COOKIE_PATH_KEY}', path);
    history.replaceState(null, '', location.pathname + location.search);
  }
  if (last && last !== path) {
    const asking = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"query":"{me{name}}"}' };
    fetch(path + '/graphql', asking).then(({ status }) => {
      if (status === 200) fetch(last + '/auth/sign-out', { method: 'POST', keepalive: true });
      if (status !== 401) return;
      localStorage.setItem('${COOKIE_PATH_KEY}', last);
      location.reload();
    }, () => {});
  }
}`;
