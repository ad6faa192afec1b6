import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import * as oidc from 'openid-client';
import { forbidden, notFound, unavailable, type Refusal } from '../protocol/refusal.js';
import { clip, inert, messageOf } from '../protocol/text.js';
import { Config } from './config/config.js';
import type { OidcSettings } from './config/oidc-settings.js';
import { faultLog } from './fault-log.js';

const TIMEOUT_SECONDS = 10;

/** What ties the provider's answer to the browser that asked. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

export interface Identity {
  issuer: string;
  subject: string;
  /** Only an address that the provider says it has verified. */
  email: string | undefined;
}

/** The team's OpenID provider, through the authorization code flow with PKCE. */
@Injectable()
export class IdentityProvider {
  private readonly report = faultLog('OIDC');
  /** Looked up when first needed, so that a provider that is down does not keep Sluice from starting. */
  private readonly discovered = new LRUCache<OidcSettings, oidc.Configuration>({
    max: 1,
    ttl: 60 * 60_000,
    fetchMethod: discover,
  });

  constructor(private readonly config: Config) {}

  /** Where to send the browser. */
  begin(): Promise<{ url: string; challenge: Challenge } | Refusal> {
    return this.ask(async (client) => {
      const [state, nonce, verifier] = [oidc.randomState(), oidc.randomNonce(), oidc.randomPKCECodeVerifier()];
      const url = oidc.buildAuthorizationUrl(client, {
        redirect_uri: this.callback(),
        scope: 'openid email',
        state,
        nonce,
        code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
        code_challenge_method: 'S256',
      });
      return { url: url.href, challenge: { state, nonce, verifier } };
    });
  }

  /** `query` is what the browser came back with. */
  finish(query: string, { state, nonce, verifier }: Challenge): Promise<Identity | Refusal> {
    return this.ask(async (client) => {
      const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
      const tokens = await oidc.authorizationCodeGrant(client, new URL(`${this.callback()}?${query}`), checks);
      const claims = tokens.claims();
      if (!claims) throw new Error('The provider sent no ID token');
      const asksAgain = claims.email_verified === undefined && client.serverMetadata().userinfo_endpoint;
      const { email, email_verified } = asksAgain
        ? await oidc.fetchUserInfo(client, tokens.access_token, claims.sub)
        : claims;
      const isVerified = email_verified === true && typeof email === 'string';
      return { issuer: claims.iss, subject: claims.sub, email: isVerified ? email : undefined };
    });
  }

  private callback(): string {
    return this.config.link('/auth/oidc/callback');
  }

  private async ask<T>(work: (client: oidc.Configuration) => Promise<T>): Promise<T | Refusal> {
    const settings = this.config.oidc;
    if (!settings) return notFound('This server has no identity provider. Sign in with a password.');
    try {
      return await work(await this.discovered.forceFetch(settings));
    } catch (error) {
      if (error instanceof oidc.AuthorizationResponseError)
        return forbidden(`${settings.name} did not sign you in (${clip(error.error, 60)}).`);
      this.report(`Sign-in with ${settings.issuer.href} failed: ${inert(causeOf(error))}`);
      return unavailable(`Sign-in with ${settings.name} failed. Try again. The server's log has the cause.`);
    }
  }
}

function discover({ issuer, clientId, clientSecret }: OidcSettings): Promise<oidc.Configuration> {
  const authenticate: oidc.ClientAuth = (server, ...request) => {
    const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    const method = takesPost ? oidc.ClientSecretPost : oidc.ClientSecretBasic;
    (clientSecret === undefined ? oidc.None() : method(clientSecret))(server, ...request);
  };
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- only a warning sign: settings allow http on loopback alone
  const plain = issuer.protocol === 'http:' ? [oidc.allowInsecureRequests] : [];
  const options = { execute: [...plain, oidc.enableNonRepudiationChecks], timeout: TIMEOUT_SECONDS };
  return oidc.discovery(issuer, clientId, undefined, authenticate, options);
}

/** Messages alone, since these errors also carry the whole exchange, tokens included. */
function causeOf(error: unknown): string {
  if (error instanceof oidc.ResponseBodyError) return `the provider answered ${clip(error.error, 60)}`;
  const cause = error instanceof Error && error.cause instanceof Error ? `: ${causeOf(error.cause)}` : '';
  return messageOf(error) + cause;
}
