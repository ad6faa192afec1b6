import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import type { SecretKey } from '../../infra/config/secret-key.js';
import { SetupError } from '../../infra/config/setup-error.js';
import { Database } from '../../infra/database/database.js';
import { hideFromLog } from '../../infra/fault-log.js';
import type { Cache } from '../../infra/team/cache.js';
import { Caches } from '../../infra/team/caches.js';
import { MOST_SECRETS, type Recipients } from '../../protocol/permissions/board-secret.js';
import { conflict, notFound, unavailable, type Refusal } from '../../protocol/refusal.js';
import { formsOf, Mask } from '../../protocol/secrets.js';
import { clip, list } from '../../protocol/text.js';

/** All that may be told of a secret. */
export interface SecretLabel {
  name: string;
  givenTo: string;
  setBy: string;
  setAt: string;
  /** False if the key that it was encrypted with is gone. */
  usable: boolean;
}

interface Opened {
  label: SecretLabel;
  value: string | undefined;
}

/** Boards' secrets. Each board's are read and decrypted once, and again when they change. */
@Injectable()
export class SecretStore {
  private readonly key: SecretKey;
  private readonly opened: Cache<Opened[]>;
  /** Only ever added to, since a live run still holds a value that was replaced. */
  private readonly hidden = new Map<string, string[]>();

  constructor(
    private readonly db: Database,
    config: Config,
    caches: Caches,
  ) {
    this.key = config.secretKey;
    this.opened = caches.of('secrets', (boardKey) => this.load(boardKey));
  }

  async list(boardKey: string): Promise<SecretLabel[]> {
    return (await this.opened.get(boardKey)).map(({ label }) => label);
  }

  /** It also hides the secrets that are set later. */
  async maskOf(boardKey: string): Promise<Mask> {
    await this.opened.get(boardKey);
    return new Mask(this.hiddenOf(boardKey));
  }

  /** Hides a value that is kept elsewhere, as if it were one of the board's secrets. */
  hide(boardKey: string, value: string): void {
    const hidden = this.hiddenOf(boardKey);
    hidden.push(...formsOf(value).filter((form) => !hidden.includes(form)));
  }

  /** It changes when a secret that checks are given does. */
  async versionOf(boardKey: string): Promise<string> {
    return (await this.givenTo(boardKey, 'checks')).map(({ label }) => label.name + label.setAt).join();
  }

  /** Throws rather than leave one out. */
  async variablesFor(boardKey: string, who: Recipients): Promise<Record<string, string>> {
    const given = await this.givenTo(boardKey, who);
    const lost = given.filter(({ label }) => !label.usable).map(({ label }) => label.name);
    if (lost.length > 0) {
      throw new SetupError(
        `${list(lost)} cannot be decrypted: ${this.key.source} is missing, or holds another key. ` +
          'An admin must put the key back, or set or remove each such secret.',
      );
    }
    return Object.fromEntries(given.map(({ label, value = '' }) => [label.name, value]));
  }

  /** Without `recipients`, a new secret is for agents, and one that is replaced stays for whom it was. */
  set(boardKey: string, name: string, value: string, setBy: string, recipients?: Recipients) {
    return this.change(boardKey, name, async (present, count) => {
      if (!present && count >= MOST_SECRETS) return conflict(`A board holds at most ${MOST_SECRETS} secrets.`);
      const givenTo = recipients ?? present?.givenTo ?? 'agents';
      const data = { givenTo, setBy, setAt: new Date(), sealed: this.key.seal(value, `${boardKey}/${name}`) };
      const where = { boardKey_name: { boardKey, name } };
      await this.db.secret.upsert({ where, create: { boardKey, name, ...data }, update: data });
      return { name, givenTo, setBy, setAt: data.setAt.toISOString(), usable: true };
    });
  }

  remove(boardKey: string, name: string) {
    return this.change(boardKey, name, async (present) => {
      if (!present) return notFound(`${boardKey} has no secret ${clip(name, 40)}.`);
      await this.db.secret.deleteMany({ where: { boardKey, name } });
      return present;
    });
  }

  private change(
    boardKey: string,
    name: string,
    make: (present: SecretLabel | undefined, count: number) => Promise<SecretLabel | Refusal>,
  ): Promise<SecretLabel | Refusal> {
    return this.opened.change(boardKey, async (all) => {
      try {
        return await make(all.find(({ label }) => label.name === name)?.label, all.length);
      } catch (error) {
        if (error instanceof SetupError) return unavailable(error.message);
        throw error;
      }
    });
  }

  private async givenTo(boardKey: string, who: Recipients): Promise<Opened[]> {
    return (await this.opened.get(boardKey)).filter(({ label }) => label.givenTo === who || label.givenTo === 'both');
  }

  private async load(boardKey: string): Promise<Opened[]> {
    const rows = await this.db.secret.findMany({ where: { boardKey }, orderBy: { name: 'asc' } });
    const all = rows.map(({ name, givenTo, setBy, setAt, sealed }) => {
      const value = this.key.open(sealed, `${boardKey}/${name}`);
      return { label: { name, givenTo, setBy, setAt: setAt.toISOString(), usable: value !== undefined }, value };
    });
    for (const { value } of all) if (value) this.hide(boardKey, value);
    // A key that is put back is then found with no restart.
    if (!all.every(({ label }) => label.usable)) this.opened.outdate(boardKey);
    return all;
  }

  private hiddenOf(boardKey: string): string[] {
    let hidden = this.hidden.get(boardKey);
    if (!hidden) {
      this.hidden.set(boardKey, (hidden = []));
      hideFromLog(new Mask(hidden));
    }
    return hidden;
  }
}
