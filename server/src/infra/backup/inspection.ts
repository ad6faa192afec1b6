import { text } from 'node:stream/consumers';
import type { ZodType } from 'zod';
import { clip } from '../../protocol/text.js';
import { SetupError } from '../config/setup-error.js';
import { shippedMigrations } from '../database/migrate.js';
import { readArchive, Unreadable, type Entry } from './archive.js';
import {
  FORMAT,
  isFolderEntry,
  MANIFEST,
  manifestSchema,
  SECRET_KEY,
  SUMMARY,
  summarySchema,
  tableOf,
  type Manifest,
  type Summary,
} from './format.js';

const MAX_TEXT_BYTES = 16 * 1024 * 1024;

export interface Contents {
  manifest: Manifest;
  summary: Summary;
  secretKey: string | undefined;
}

/** Reads a backup to its end, and writes nothing. It throws for one that this Sluice cannot restore whole. */
export async function inspect(file: string, signal: AbortSignal): Promise<Contents> {
  let { manifest, summary, secretKey }: Partial<Contents> = {};
  try {
    for await (const entry of readArchive(file, signal)) {
      const { name, type } = entry;
      if (!manifest) manifest = await manifestIn(entry, file);
      else if (name === SUMMARY) summary = parse(summarySchema, entry, await jsonIn(entry));
      else if (type !== 'file' || !(isFolderEntry(name) || Object.hasOwn(manifest.tables, tableOf(name) ?? '')))
        throw new Unreadable(`it holds ${clip(name, 200)}, which is no part of a backup`);
      else if (name === SECRET_KEY) secretKey = await textIn(entry);
    }
    if (!manifest || !summary) throw new Unreadable(`it lacks ${manifest ? SUMMARY : MANIFEST}`);
    return { manifest, summary, secretKey };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const what = manifest ? 'is cut short or damaged' : 'is not a Sluice backup, or its start is damaged';
    throw new SetupError(`${file} ${what}: ${error.message}.`);
  }
}

async function manifestIn(entry: Entry, file: string): Promise<Manifest> {
  if (entry.name !== MANIFEST) throw new Unreadable(`it does not begin with ${MANIFEST}`);
  const value = await jsonIn(entry);
  const newer = (sign: string) => new SetupError(`${file} is from a newer Sluice: it has ${sign}. Upgrade Sluice.`);
  const { format } = Object(value) as { format?: unknown };
  if (typeof format === 'number' && format > FORMAT) throw newer(`format ${format}`);

  const manifest = parse(manifestSchema, entry, value);
  const known = shippedMigrations();
  for (const { name, checksum } of manifest.migrations) {
    const own = known.find((one) => one.name === name);
    if (!own) throw newer(`the migration ${clip(name, 100)}`);
    if (own.checksum !== checksum) throw new SetupError(`${file} is from a Sluice whose migration ${name} differs.`);
  }
  return manifest;
}

function textIn({ name, size, content }: Entry): Promise<string> {
  if (size > MAX_TEXT_BYTES) throw new Unreadable(`${name} is too large`);
  return text(content);
}

async function jsonIn(entry: Entry): Promise<unknown> {
  const json = await textIn(entry);
  try {
    return JSON.parse(json);
  } catch {
    throw new Unreadable(`${entry.name} is not JSON`);
  }
}

function parse<Value>(schema: ZodType<Value>, { name }: Entry, value: unknown): Value {
  const { data, error } = schema.safeParse(value);
  if (error) throw new Unreadable(`${name} has no proper ${error.issues[0]?.path.join('.') || 'content'}`);
  return data;
}
