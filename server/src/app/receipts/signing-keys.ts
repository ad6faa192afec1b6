import { createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { SetupError } from '../../infra/config/setup-error.js';
import { newSigningKey, pemOf, signingKeyIn, writeSigningKey } from '../../infra/config/signing-key.js';
import { Database } from '../../infra/database/database.js';
import { faultLog } from '../../infra/fault-log.js';
import { Locks } from '../../infra/team/locks.js';
import { keyIdOf } from '../../protocol/receipts/envelope.js';

const PURPOSE = 'receipt key';

const idOf = (key: KeyObject) => keyIdOf(createPublicKey(key));

/** The key that receipts are signed with. Each that has been used is sealed in the database, so it outlives its server. */
@Injectable()
export class SigningKeys implements OnModuleInit {
  constructor(
    private readonly db: Database,
    private readonly config: Config,
    private readonly locks: Locks,
  ) {}

  /** Another server may be the first that is asked for the key, and must then find this one's. */
  async onModuleInit(): Promise<void> {
    const { role, home } = this.config;
    try {
      if (role.serves && signingKeyIn(home)) await this.current();
    } catch (error) {
      if (!this.config.isAlone) faultLog('receipts')(error);
    }
  }

  /** It is made when first needed, and one that cannot be used is never replaced. */
  current(): Promise<KeyObject> {
    return this.locks.run(PURPOSE, () => (this.config.isAlone ? this.own() : this.ofTeam()));
  }

  /** The file is the key, and to delete it asks for a new one. A database from elsewhere brings its own. */
  private async own(): Promise<KeyObject> {
    const { home, nodeId } = this.config;
    const [filed, newest] = [signingKeyIn(home), await this.newest()];
    const key = filed ?? (newest && newest.keptBy !== nodeId ? this.open(newest) : newSigningKey());
    if (!filed) writeSigningKey(home, key);
    return newest?.id === idOf(key) && newest.keptBy === nodeId ? key : this.keep(key);
  }

  /** A file counts once. Otherwise two servers with different ones would take turns. */
  private async ofTeam(): Promise<KeyObject> {
    const filed = signingKeyIn(this.config.home);
    const known = filed && (await this.db.signingKey.findUnique({ where: { id: idOf(filed) } }));
    if (filed && !(known && this.config.secretKey.open(known.sealed, PURPOSE))) return this.keep(filed);
    const newest = await this.newest();
    return newest ? this.open(newest) : this.keep(newSigningKey());
  }

  private newest() {
    return this.db.signingKey.findFirst({ orderBy: { place: 'desc' } });
  }

  private open({ sealed }: { sealed: Uint8Array }): KeyObject {
    const { secretKey } = this.config;
    const pem = secretKey.open(sealed, PURPOSE);
    if (pem !== undefined) return createPrivateKey(pem);
    throw new SetupError(
      `The key that signs receipts cannot be decrypted: ${secretKey.source} is missing, or holds another key. ` +
        "Put that back, or put receipt.key in a server's data folder.",
    );
  }

  private async keep(key: KeyObject): Promise<KeyObject> {
    const { secretKey, nodeId: keptBy } = this.config;
    const [id, place] = [idOf(key), ((await this.newest())?.place ?? 0) + 1];
    const data = { sealed: secretKey.seal(pemOf(key), PURPOSE), keptBy, place };
    await this.db.signingKey.upsert({ where: { id }, create: { id, ...data }, update: data });
    return key;
  }
}
