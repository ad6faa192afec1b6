import { Injectable } from '@nestjs/common';
import { compact, isEqual } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Database, type ConnectionRow } from '../../infra/database/database.js';
import type { Credentials, Forge, ForgeAddress, ForgeKind } from '../../infra/forges/forge.js';
import { openForge } from '../../infra/forges/forges.js';
import { Broadcast } from '../../infra/queue/broadcast.js';
import { SecretStore } from '../boards/secret.store.js';

export interface Connection {
  boardKey: string;
  address: ForgeAddress;
  /** One object for as long as address and credential last, so that all callers share its ETags and rate limit. */
  forge: Forge;
  webhookSecret: string;
  /** Open issues with this label become cards. */
  importLabel: string | null;
  pollSeconds: number;
}

/** All that may be told of a connection. */
export interface ConnectionLabel extends Pick<Connection, 'boardKey' | 'address' | 'importLabel' | 'pollSeconds'> {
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

/** What is sealed under this opens for no other board, and for no other address. */
const purposeOf = ({ boardKey, address }: ConnectionLabel) =>
  `${boardKey}/forge/${address.kind}/${address.url}/${address.repository}`;

/** Boards' connections to their forges. Only this changes them, so they are read once, and credentials stay in here. */
@Injectable()
export class Connections {
  private readonly entries = new Map<string, Entry>();
  private readonly changes = new Broadcast<string>();
  private loading?: Promise<void>;

  constructor(
    private readonly db: Database,
    private readonly config: Config,
    private readonly secrets: SecretStore,
  ) {}

  /** Once at the start, so that credentials are hidden before anything is logged or transcribed. */
  load(): Promise<void> {
    return (this.loading ??= this.db.forgeConnection.findMany().then((rows) => {
      for (const entry of rows.map(entryOf)) {
        this.entries.set(entry.label.boardKey, entry);
        this.open(entry);
      }
    }));
  }

  /** Null also while the key that it was encrypted with is missing. */
  async of(boardKey: string): Promise<Connection | null> {
    await this.load();
    const entry = this.entries.get(boardKey);
    const opened = entry && this.open(entry);
    if (!opened) return null;
    const { address, importLabel, pollSeconds } = entry.label;
    return { boardKey, address, importLabel, pollSeconds, forge: opened.forge, webhookSecret: opened.webhookSecret };
  }

  async all(): Promise<Connection[]> {
    await this.load();
    return compact(await Promise.all([...this.entries.keys()].map((boardKey) => this.of(boardKey))));
  }

  labelOf(boardKey: string): ConnectionLabel | null {
    return this.entries.get(boardKey)?.label ?? null;
  }

  labels(): ConnectionLabel[] {
    return [...this.entries.values()].map(({ label }) => label);
  }

  /** Hears of every connection that is made, changed or removed, once that is saved. */
  onChange(listener: (boardKey: string) => void): void {
    this.changes.listen('any', listener);
  }

  /** Secrets that are left out stay as they were, which they can only at the same address. One at a time for a board. */
  async save(label: ConnectionLabel, given: Partial<Secrets> = {}): Promise<void> {
    const { boardKey, address, ...rest } = label;
    const present = this.entries.get(boardKey);
    const kept = present && isEqual(present.label.address, address) ? this.open(present) : undefined;
    const { credentials = kept?.credentials, webhookSecret = kept?.webhookSecret } = given;
    if (!credentials || !webhookSecret) throw new Error(`The connection of ${boardKey} would lack its secrets`);

    const sealed = this.config.secretKey.seal(JSON.stringify({ credentials, webhookSecret }), purposeOf(label));
    const data = { ...address, ...rest, sealed };
    await this.db.forgeConnection.upsert({ where: { boardKey }, create: { boardKey, ...data }, update: data });
    const entry: Entry = { label, sealed };
    this.entries.set(boardKey, entry);
    this.open(entry, given.credentials ? undefined : kept?.forge);
    this.changes.publish('any', boardKey);
  }

  async remove(boardKey: string): Promise<void> {
    await this.db.forgeConnection.deleteMany({ where: { boardKey } });
    this.entries.delete(boardKey);
    this.changes.publish('any', boardKey);
  }

  /** It tries again each time, so that a key that is put back is found with no restart. */
  private open(entry: Entry, forge?: Forge): Entry['opened'] {
    if (entry.opened) return entry.opened;
    const { label, sealed } = entry;
    const text = this.config.secretKey.open(sealed, purposeOf(label));
    if (text === undefined) return undefined;
    const { credentials, webhookSecret } = JSON.parse(text) as Secrets;
    this.secrets.hide(label.boardKey, 'token' in credentials ? credentials.token : credentials.privateKey);
    this.secrets.hide(label.boardKey, webhookSecret);
    return (entry.opened = { credentials, webhookSecret, forge: forge ?? openForge(label.address, credentials) });
  }
}

function entryOf({ kind, url, repository, sealed, ...rest }: ConnectionRow): Entry {
  return { label: { ...rest, address: { kind: kind as ForgeKind, url, repository } }, sealed };
}
