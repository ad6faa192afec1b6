import { readListenAddress, readPublicUrl, readTrustedProxies } from './network.js';
import { readOidcSettings } from './oidc-settings.js';
import { setting } from './paths.js';
import { SecretKey } from './secret-key.js';
import { SetupError } from './setup-error.js';

export class Config {
  /** Where this server is reached from its own machine. Known once it listens. */
  url = '';
  /** From the end of the start to the beginning of the stop. */
  ready = false;
  /** Where people reach it, if that is through a proxy. */
  readonly publicUrl = readPublicUrl();
  readonly listenAddress = readListenAddress();
  readonly isTrustedProxy = readTrustedProxies();
  readonly oidc = readOidcSettings();
  /** The most agent processes alive at once, across boards, including those that wait for a person. */
  readonly maxAgents = countSetting('MAX_AGENTS', 16);
  readonly secretKey: SecretKey;

  constructor(
    readonly home: string,
    readonly databaseUrl: string,
  ) {
    this.secretKey = new SecretKey(home);
  }

  link(path: string): string {
    return new URL(path, this.publicUrl ?? this.url).href;
  }
}

export function countSetting(name: string, byDefault: number): number {
  const text = setting(name) ?? String(byDefault);
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new SetupError(`SLUICE_${name} must be a whole number above 0, not "${text}".`);
}
