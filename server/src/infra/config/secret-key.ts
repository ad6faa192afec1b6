import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setting } from './paths.js';
import { SetupError } from './setup-error.js';
import { writeWhole } from './write-whole.js';

const CIPHER = 'aes-256-gcm';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/** The key that secrets are encrypted with: SLUICE_SECRET_KEY, or else a file that is made when first needed. */
export class SecretKey {
  /** Where it is, for a message. */
  readonly source: string;
  private readonly file: string;
  private given: Buffer | undefined;

  constructor(home: string) {
    const text = setting('SECRET_KEY');
    this.file = join(home, 'secret.key');
    this.source = text === undefined ? this.file : 'SLUICE_SECRET_KEY';
    this.given = text === undefined ? undefined : this.parse(text);
  }

  /** `label` says what the value is for. It opens under no other. */
  seal(value: string, label: string): Uint8Array<ArrayBuffer> {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.find() ?? this.create(), nonce).setAAD(Buffer.from(label));
    const encrypted = Buffer.concat([cipher.update(value, 'utf8'), cipher.final()]);
    return new Uint8Array(Buffer.concat([nonce, cipher.getAuthTag(), encrypted]));
  }

  /** Undefined if the key is lost, or is not the one that sealed it. */
  open(sealed: Uint8Array, label: string): string | undefined {
    try {
      const key = this.find();
      if (!key) return undefined;
      const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(label)).setAuthTag(sealed.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
      return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }

  /** A secret that every node of the team works out alike. A team's key is never made here: each would make its own. */
  derive(purpose: string): string {
    return createHmac('sha256', this.ofTeam()).update(purpose).digest('hex');
  }

  /** The key itself, to hand to a new node. */
  ofTeam(): Buffer {
    this.given ??= this.find();
    if (this.given) return this.given;
    throw new SetupError(
      'A team shares one key. Set SLUICE_SECRET_KEY to the same value for every server and worker, as from: openssl rand -hex 32',
    );
  }

  /** The key itself, for a backup. Undefined if there is none yet. */
  get text(): string | undefined {
    return this.find()?.toString('hex');
  }

  private find(): Buffer | undefined {
    return this.given ?? (existsSync(this.file) ? this.parse(readFileSync(this.file, 'utf8')) : undefined);
  }

  private create(): Buffer {
    const key = randomBytes(32);
    writeWhole(this.file, `${key.toString('hex')}\n`);
    return key;
  }

  private parse(text: string): Buffer {
    if (/^[\da-f]{64}$/i.test(text.trim())) return Buffer.from(text.trim(), 'hex');
    throw new SetupError(`${this.source} must hold 64 hexadecimal digits, as from: openssl rand -hex 32`);
  }
}
