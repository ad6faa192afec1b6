import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

const PACKAGE_ROOT = resolve(import.meta.dirname, '../../../..');

/** A file or folder that ships with Sluice. */
export const shipped = (...path: string[]) => join(PACKAGE_ROOT, ...path);

export const MANIFEST = JSON.parse(readFileSync(shipped('package.json'), 'utf8')) as {
  version: string;
  engines: { node: string };
  files: string[];
};

export const VERSION = MANIFEST.version;

/** Settings that came by another way than the environment, so that no child of this process can inherit them. */
export const givenSettings: Record<string, string | undefined> = {};

/** One of Sluice's environment variables. An empty one is not set. */
export const setting = (name: string) => (givenSettings[name] ?? process.env[`SLUICE_${name}`]) || undefined;

export const dataFolder = () => resolve(setting('HOME') ?? join(homedir(), '.sluice'));

export const BUILT_IN_AGENT = shipped('server/dist/agent/builtin/main.js');
