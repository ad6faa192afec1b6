// Next strips the notices from the packages that it bundles, and those packages are not installed with Sluice. It does
// not say which it took, so this lists all that the web app depends on, which is more.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeLicencesOf } from './bundle-licences.js';

const ROOT = join(import.meta.dirname, '..');
const ONLY_FOR_BUILDING = /^@(types|tailwindcss)\//;

const manifestOf = (folder) => JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'));

function find(name, from) {
  const folder = join(from, 'node_modules', name);
  return from === '.' || existsSync(join(ROOT, folder)) ? folder : find(name, dirname(from));
}

const folders = (from, dependencies = {}) =>
  Object.keys(dependencies).flatMap((name) => (ONLY_FOR_BUILDING.test(name) ? [] : find(name, from)));

const packages = new Set(folders('web', manifestOf('web').devDependencies));
for (const folder of packages) for (const next of folders(folder, manifestOf(folder).dependencies)) packages.add(next);
writeLicencesOf(packages, join(ROOT, 'web/out'));
