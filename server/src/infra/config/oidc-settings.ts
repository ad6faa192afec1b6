import { isLoopback } from './network.js';
import { setting } from './paths.js';
import { SetupError } from './setup-error.js';

export interface OidcSettings {
  issuer: URL;
  clientId: string;
  /** A public client has none. */
  clientSecret: string | undefined;
  /** What the sign-in page calls the provider. */
  name: string;
}

/** Undefined if no OpenID provider is set up. */
export function readOidcSettings(): OidcSettings | undefined {
  const [address, clientId, clientSecret] = ['ISSUER', 'CLIENT_ID', 'CLIENT_SECRET'].map((name) =>
    setting(`OIDC_${name}`),
  );
  if ((address ?? clientId ?? clientSecret) === undefined) return undefined;
  if (address === undefined || clientId === undefined)
    throw new SetupError('Sign-in with OIDC needs both SLUICE_OIDC_ISSUER and SLUICE_OIDC_CLIENT_ID.');

  const issuer = URL.canParse(address) ? new URL(address) : undefined;
  if (issuer?.protocol !== 'https:' && !(issuer?.protocol === 'http:' && isLoopback(address)))
    throw new SetupError(`SLUICE_OIDC_ISSUER must be an https address, or http on loopback, not "${address}".`);
  return { issuer, clientId, clientSecret, name: setting('OIDC_NAME') ?? issuer.hostname };
}
