import { createPrivateKey, sign, type KeyObject } from 'node:crypto';
import { z } from 'zod';
import { list, messageOf } from '../../../protocol/text.js';
import { Api, type ApiOptions } from '../api.js';
import { ForgeError } from '../forge.js';

const NEEDED = { metadata: 'read', contents: 'write', pull_requests: 'write', statuses: 'write', checks: 'read' };
/** Asked for only if granted, since GitHub refuses a token outright when one permission is not. */
const USEFUL = { actions: 'read', issues: 'write', repository_hooks: 'write', workflows: 'write' };
/** A token that is handed to git must outlast a slow push. */
const RENEW_EARLY = 10 * 60_000;

const Installation = z.object({ id: z.number(), permissions: z.record(z.string(), z.string()) });
const Token = z.object({ token: z.string(), expires_at: z.string().transform(Date.parse) });

/** A GitHub App's short-lived tokens for one repository. */
export class GitHubApp {
  private readonly api: Api;
  private current: z.infer<typeof Token> | null = null;
  private renewal: Promise<string> | null = null;

  constructor(
    options: Omit<ApiOptions, 'token'>,
    private readonly repository: string,
    private readonly app: { appId: string; privateKey: string },
  ) {
    this.api = new Api({ ...options, token: () => this.jwt() });
  }

  async token(): Promise<string> {
    if (this.current && Date.now() < this.current.expires_at - RENEW_EARLY) return this.current.token;
    return (this.renewal ??= this.renew().finally(() => (this.renewal = null)));
  }

  forgetToken(): void {
    this.current = null;
  }

  private async renew(): Promise<string> {
    const installation = await this.api.find(`/repos/${this.repository}/installation`, Installation);
    if (!installation) {
      throw new ForgeError(`The GitHub App is not installed on ${this.repository}. Install it there.`, 404);
    }
    const granted = installation.permissions;
    const lacking = Object.entries(NEEDED).filter(([name, level]) => ![level, 'write'].includes(granted[name] ?? ''));
    if (lacking.length > 0) {
      const names = list(lacking.map(([name, level]) => `${name} (${level})`));
      throw new ForgeError(`The GitHub App lacks ${names}. Grant that, and accept it on the installation.`, 403);
    }
    const useful = Object.entries(USEFUL)
      .filter(([name]) => name in granted)
      .map(([name, level]) => [name, granted[name] === 'read' ? 'read' : level] as const);
    const scope = {
      repositories: this.repository.split('/').slice(1),
      permissions: { ...NEEDED, ...Object.fromEntries(useful) },
    };
    this.current = await this.api.send('POST', `/app/installations/${installation.id}/access_tokens`, scope, Token);
    return this.current.token;
  }

  private jwt(): string {
    // GitHub takes one that ends within ten minutes. A minute is left at each end for clocks that differ.
    const now = Math.floor(Date.now() / 1000);
    const { appId, privateKey } = this.app;
    const claims = { iss: /^\d+$/.test(appId) ? Number(appId) : appId, iat: now - 60, exp: now + 9 * 60 };
    const signed = [{ alg: 'RS256', typ: 'JWT' }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.');
    return `${signed}.${sign('sha256', Buffer.from(signed), keyIn(privateKey)).toString('base64url')}`;
  }
}

/** PEM as editors, shells and forms leave it: with a BOM or quotes, and its line ends changed, escaped or lost. */
function keyIn(text: string): KeyObject {
  const unusable = (why: string) =>
    new ForgeError(`The App's private key ${why}. Use the .pem file from the App's settings on GitHub.`, 401);
  const pem = text.replace(/\\[rn]|\0/g, '');
  if (/ENCRYPTED( PRIVATE|\s*DEK-Info)/.test(pem)) throw unusable('has a passphrase');
  const [, rsa, body] = /-----BEGIN (RSA )?PRIVATE KEY-----([^-]+)-----END/.exec(pem) ?? [];
  if (!body) throw unusable('is not a private key in PEM form');
  let key: KeyObject;
  try {
    key = createPrivateKey({ key: Buffer.from(body, 'base64'), format: 'der', type: rsa ? 'pkcs1' : 'pkcs8' });
  } catch (error) {
    throw unusable(`is damaged (${messageOf(error)})`);
  }
  if (key.asymmetricKeyType !== 'rsa') throw unusable('is not an RSA key');
  return key;
}
