import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OPTIONS } from './bundle-options.js';

/** For a bundle whose packages are not installed with Sluice, and so cannot speak for themselves. */
export function writeLicences({ metafile }, folder) {
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  writeLicencesOf(packages, folder);
}

/** `packages` are their folders, from the root. */
export function writeLicencesOf(packages, folder) {
  const texts = [...new Set(packages)].sort().map((path) => {
    const read = (name) => readFileSync(join(OPTIONS.absWorkingDir, path, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const files = readdirSync(join(OPTIONS.absWorkingDir, path)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`${name} ${version}: ${license}`, ...files.map(read)].join('\n\n');
  });
  writeFileSync(join(folder, 'LICENCES.txt'), texts.join('\n\n-----\n\n'));
}
