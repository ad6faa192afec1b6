import { Injectable } from '@nestjs/common';
import { compact, isEqual, union } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Database, type ConnectionRow } from '../../infra/database/database.js';
import type { Credentials, Forge, ForgeAddress, ForgeKind } from '../../infra/forges/forge.js';
import { openForge } from '../../infra/forges/forges.js';
import { Broadcast } from '../../infra/queue/broadcast.js';
import type { Cache } from '../../infra/team/cache.js';
import { Caches } from '../../infra/team/caches.js';
import { partsOf, type RepositoryKey } from '../../protocol/repository.js';
import { SecretStore } from '../boards/secret.store.js';

export interface Connection {
  repositoryKey: RepositoryKey;
  address: ForgeAddress;
  /** One object for as long as address and credential last, so that all callers share its ETags and rate limit. */
  forge: Forge;
  webhookSecret: string;
  /** Open issues with this label become cards. */
  importLabel: string | null;
  pollSeconds: number;
}

/** All that may be told of a connection. */
export interface ConnectionLabel extends Pick<Connection, 'repositoryKey' | 'address' | 'importLabel' | 'pollSeconds'> {
  cloneUrl: string;
  appId: string | null;
  connectedBy: string;
  connectedAt: Date;
}

interface Secrets {
  credentials: Credentials;
  webhookSecret: string;
}

interface Entry {
  label: ConnectionLabel;
  sealed: Uint8Array;
  opened?: Secrets & { forge: Forge };
}

export const KEY_IS_LOST =
  "The forge's credential cannot be decrypted: the server's secret key is missing, or is another. Put it back, or connect again.";

/** What is sealed under this opens for no other board or repository, and for no other address. */
const purposeOf = ({ repositoryKey, address }: ConnectionLabel) =>
  `${repositoryKey}/forge/${address.kind}/${address.url}/${address.repository}`;

type Entries = Map<RepositoryKey, Entry>;

/** They are few, and are read together. */
const ALL = 'all';

/** Repositories' connections to their forges. They are read again only after a change, and credentials stay in here. */
@Injectable()
export class Connections {
  private entries: Entries = new Map();
  private readonly changes = new Broadcast<RepositoryKey>();
  private readonly cache: Cache<Entries>;

  constructor(
    private readonly db: Database,
    private readonly config: Config,
    private readonly secrets: SecretStore,
    caches: Caches,
  ) {
    this.cache = caches.of('connections', () => this.read());
    this.cache.onChange((entries) => this.take(entries));
  }

  /** At the start, so that credentials are hidden before anything is logged or transcribed. Later it only catches up. */
  async load(): Promise<void> {
    await this.cache.get(ALL);
    this.take(this.cache.peek(ALL) ?? this.entries);
  }

  /** Null also while the key that it was encrypted with is missing. */
  async of(repositoryKey: RepositoryKey): Promise<Connection | null> {
    await this.load();
    const entry = this.entries.get(repositoryKey);
    const opened = entry && this.open(entry);
    if (!opened) return null;
    const { address, importLabel, pollSeconds } = entry.label;
    return {
      repositoryKey,
      address,
      importLabel,
      pollSeconds,
      forge: opened.forge,
      webhookSecret: opened.webhookSecret,
    };
  }

  async all(): Promise<Connection[]> {
    await this.load();
    return compact(await Promise.all([...this.entries.keys()].map((repositoryKey) => this.of(repositoryKey))));
  }

  labelOf(repositoryKey: RepositoryKey): ConnectionLabel | null {
    return this.entries.get(repositoryKey)?.label ?? null;
  }

  labels(): ConnectionLabel[] {
    return [...this.entries.values()].map(({ label }) => label);
  }

  /** Hears of every connection that is made, changed or removed, once that is saved. */
  onChange(listener: (repositoryKey: RepositoryKey) => void): void {
    this.changes.listen('any', listener);
  }

  /** Secrets that are left out stay as they were, which they can only at the same address. One at a time for a repository. */
  async save(label: ConnectionLabel, given: Partial<Secrets> = {}): Promise<void> {
    const { repositoryKey, address, ...rest } = label;
    const present = this.entries.get(repositoryKey);
    const kept = present && isEqual(present.label.address, address) ? this.open(present) : undefined;
    const { credentials = kept?.credentials, webhookSecret = kept?.webhookSecret } = given;
    if (!credentials || !webhookSecret) throw new Error(`The connection of ${repositoryKey} would lack its secrets`);

    const sealed = this.config.secretKey.seal(JSON.stringify({ credentials, webhookSecret }), purposeOf(label));
    const [data, { boardKey }] = [{ ...address, ...rest, sealed }, partsOf(repositoryKey)];
    const saving = { where: { repositoryKey }, create: { repositoryKey, boardKey, ...data }, update: data };
    await this.cache.change(ALL, async () => this.db.forgeConnection.upsert(saving));
  }

  async remove(repositoryKey: RepositoryKey): Promise<void> {
    await this.cache.change(ALL, async () => this.db.forgeConnection.deleteMany({ where: { repositoryKey } }));
  }

  private async read(): Promise<Entries> {
    const rows = await this.db.forgeConnection.findMany({ omit: { boardKey: true } });
    return new Map(rows.map(entryOf).map((entry) => [entry.label.repositoryKey, this.renew(entry)]));
  }

  /** Each save seals anew. A credential changes only by connecting again. */
  private renew(entry: Entry): Entry {
    const known = this.entries.get(entry.label.repositoryKey);
    if (known && isEqual(known.sealed, entry.sealed)) return known;
    this.open(entry, isEqual(known?.label.connectedAt, entry.label.connectedAt) ? known?.opened?.forge : undefined);
    return entry;
  }

  private take(entries: Entries): void {
    const before = this.entries;
    if (entries === before) return;
    this.entries = entries;
    for (const key of union([...before.keys()], [...entries.keys()]))
      if (entries.get(key) !== before.get(key)) this.changes.publish('any', key);
  }

  /** It tries again each time, so that a key that is put back is found with no restart. */
  private open(entry: Entry, forge?: Forge): Entry['opened'] {
    if (entry.opened) return entry.opened;
    const { label, sealed } = entry;
    const text = this.config.secretKey.open(sealed, purposeOf(label));
    if (text === undefined) return undefined;
    const { credentials, webhookSecret } = JSON.parse(text) as Secrets;
    const { boardKey } = partsOf(label.repositoryKey);
    this.secrets.hide(boardKey, 'token' in credentials ? credentials.token : credentials.privateKey);
    this.secrets.hide(boardKey, webhookSecret);
    return (entry.opened = { credentials, webhookSecret, forge: forge ?? openForge(label.address, credentials) });
  }
}

function entryOf({ kind, url, repository, sealed, ...rest }: Omit<ConnectionRow, 'boardKey'>): Entry {
  const address = { kind: kind as ForgeKind, url, repository };
  return { label: { ...rest, repositoryKey: rest.repositoryKey as RepositoryKey, address }, sealed };
}
