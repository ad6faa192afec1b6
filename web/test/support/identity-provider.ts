import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';

const CLIENT = { client_id: 'sluice', client_secret: 'the-secret-of-the-client' };

/** The library's own page would fetch a font from the internet. */
const FORM = '<title>Provider</title><form><input name="subject" aria-label="Subject"><button>Go on</button></form>';

/** A real OpenID provider on loopback. It is `localhost`, so that a browser takes it for another site than Sluice. */
export class TestProvider {
  /** What it says of each subject. It turns any other away. */
  readonly people = new Map<string, { email: string; email_verified: boolean }>();
  readonly server = createServer();
  issuer = '';

  static async listen() {
    const provider = new TestProvider();
    await once(provider.server.listen(0, '127.0.0.1').unref(), 'listening');
    provider.issuer = `http://localhost:${(provider.server.address() as AddressInfo).port}`;
    return provider;
  }

  get settings() {
    return {
      SLUICE_OIDC_ISSUER: this.issuer,
      SLUICE_OIDC_CLIENT_ID: CLIENT.client_id,
      SLUICE_OIDC_CLIENT_SECRET: CLIENT.client_secret,
      SLUICE_OIDC_NAME: 'Team SSO',
    };
  }

  serve(sluiceUrl: string) {
    const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
    const provider = new Provider(this.issuer, {
      clients: [
        {
          ...CLIENT,
          redirect_uris: [`${sluiceUrl}/auth/oidc/callback`],
          token_endpoint_auth_method: 'client_secret_post',
        },
      ],
      jwks: { keys: [key] },
      pkce: { required: () => true },
      claims: { email: ['email', 'email_verified'] },
      ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
      features: { devInteractions: { enabled: false } },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...this.people.get(sub) }) }),
    });
    const handle = provider.callback();
    this.server.on('request', (request, response) => {
      void (request.url?.startsWith('/interaction/')
        ? this.interact(provider, request, response)
        : handle(request, response));
    });
  }

  private async interact(provider: Provider, request: IncomingMessage, response: ServerResponse) {
    const accountId = new URL(request.url ?? '', this.issuer).searchParams.get('subject');
    if (accountId === null) return void response.setHeader('content-type', 'text/html').end(FORM);
    if (!this.people.has(accountId)) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope('openid email');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }
}
