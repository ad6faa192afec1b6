import { hostname } from 'node:os';
import { readListenAddress, readPublicUrl, readRedisUrl, readTrustedProxies } from './network.js';
import { readOidcSettings } from './oidc-settings.js';
import { setting } from './paths.js';
import { nodeIdIn, type Role } from './role.js';
import { SecretKey } from './secret-key.js';
import { SetupError } from './setup-error.js';

export class Config {
  /** Where this server is reached from its own machine. Known once it listens. */
  url = '';
  /** From the end of the start to the beginning of the stop. */
  ready = false;
  /** Where people reach it, if that is through a proxy. */
  publicUrl = readPublicUrl();
  readonly listenAddress = readListenAddress();
  readonly isTrustedProxy = readTrustedProxies();
  readonly oidc = readOidcSettings();
  /** The most agent processes alive at once, across boards, including those that wait for a person. */
  readonly maxAgents: number;
  readonly secretKey: SecretKey;
  readonly redisUrl = readRedisUrl();
  /** It is no team's, and no other process uses its database. */
  readonly isAlone = this.redisUrl === undefined;
  /** How long a worker may be away before its cards go to others. */
  readonly workerPatienceMs = countSetting('WORKER_WAIT', 30) * 1000;
  /** How long a worker that drains lets its runs and checks go on. */
  readonly drainMs = countSetting('DRAIN_SECONDS', 600) * 1000;
  /** What the team calls this node. */
  readonly name: string;
  private id?: string;

  constructor(
    readonly home: string,
    readonly databaseUrl: string,
    readonly role: Role = { serves: true, works: true },
  ) {
    this.secretKey = new SecretKey(home);
    this.maxAgents = role.capacity ?? countSetting('MAX_AGENTS', 16);
    this.name = role.name ?? hostname();
  }

  get nodeId(): string {
    return (this.id ??= nodeIdIn(this.home));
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
