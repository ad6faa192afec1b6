import { z } from 'zod';

export const FORMAT = 1;

/** The first entry and the last. */
export const [MANIFEST, SUMMARY] = ['sluice-backup.json', 'summary.json'];

export const [SECRET_KEY, RECEIPT_KEY, SAMPLE] = ['secret.key', 'receipt.key', 'demo-shop'];
export const [BASE, SHALLOW, FILES] = ['base.bundle', 'shallow', 'files'];

export const manifestSchema = z.object({
  format: z.literal(FORMAT),
  sluice: z.string(),
  postgres: z.string(),
  takenAt: z.iso.datetime(),
  /** The data folder that it was taken in. */
  home: z.string(),
  /** The data folders and homes of all its servers and workers, which no receipt may name. */
  folders: z.array(z.string()),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })),
  /** Each table's columns, in the order that its rows have them. */
  tables: z.record(z.string(), z.array(z.string())),
  sequences: z.record(z.string(), z.string()),
});

export const summarySchema = z.object({
  rows: z.record(z.string(), z.int()),
  /** What could not be saved. */
  gaps: z.array(z.string()),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type Summary = z.infer<typeof summarySchema>;

export const partName = (table: string, place: number) => `tables/${table}/${String(place).padStart(6, '0')}`;

/** The table whose rows an entry holds, if it holds any. */
export const tableOf = (name: string) => /^tables\/(\w+)\/\d+$/.exec(name)?.[1];

/** A repository's folder under `repos/`. */
export const isFolderName = (name: string) => /^\w[\w.-]*$/.test(name);

/** Whether an entry of this name may be written to the data folder. No such name leads out of it. */
export function isFolderEntry(name: string): boolean {
  const [top, folder = '', kind, ...path] = name.split('/');
  if (top !== 'repos') return [SECRET_KEY, RECEIPT_KEY, `${SAMPLE}.bundle`].includes(name);
  if (!isFolderName(folder)) return false;
  if (path.length === 0) return kind === BASE || kind === SHALLOW;
  return kind === FILES && path.every((step) => !/^\.{0,2}$|\0/.test(step));
}
