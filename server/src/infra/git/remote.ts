import { pickBy } from 'es-toolkit';
import { Mask } from '../../protocol/secrets.js';
import { messageOf } from '../../protocol/text.js';
import { gitWith, gitWithin, USERS_ENVIRONMENT } from './git.js';

/** Another repository. With no `login`, it is reached with the user's own credentials. */
export interface Remote {
  url: string;
  login?: () => Promise<{ username: string; password: string }>;
}

/** What git needs to find its settings, a proxy and the machine's certificates. */
const INHERITED = /^(PATH|HOME|XDG_CONFIG_HOME|TMPDIR|SSH_AUTH_SOCK|SSL_CERT_(FILE|DIR)|(HTTPS?|ALL|NO)_PROXY)$/i;

/** What git says when it is answered 401, and may ask nobody. */
const TURNED_AWAY = /could not read Username|Authentication failed/;

/** Runs a git command that talks to the remote. The password is only in git's environment, and only for that URL. */
export async function gitTo({ url, login }: Remote, silenceMs: number, folder: string, args: string[]) {
  if (!login) return gitWithin(silenceMs, folder, ...args);
  const { username, password } = await login();
  const basic = Buffer.from(`${username}:${password}`).toString('base64');
  const settings: [string, string][] = [
    // An empty value drops those of the user's own settings.
    [`http.${url}.extraHeader`, ''],
    [`http.${url}.extraHeader`, `Authorization: Basic ${basic}`],
    ['credential.helper', ''],
    // Git would take the header with it to the new address, and hand its environment to a hook.
    [`http.${url}.followRedirects`, 'false'],
    ['core.hooksPath', '/dev/null'],
  ];
  const inherited = pickBy(process.env, (_, name) => INHERITED.test(name) || USERS_ENVIRONMENT.includes(name));
  const env = { ...inherited, GIT_ASKPASS: '', GIT_TERMINAL_PROMPT: '0' };
  return gitWith({ env, settings }, silenceMs, folder, args).catch((error: unknown) => {
    const cause = new Mask([password, basic]).text(messageOf(error));
    throw new Error(TURNED_AWAY.test(cause) ? `${url} does not accept the connection's credential.` : cause);
  });
}
