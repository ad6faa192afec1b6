import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '..');
export const [SOURCE, BUILT] = ['src', 'dist'].map((folder) => join(ROOT, 'server', folder));

/** These hold state or classes that the rest of the CLI shares, or find files by their own place. */
export const SHARED = ['cli/output.js', 'infra/config/paths.js', 'infra/config/setup-error.js'];

export const NOTICE =
  '// Holds parts of packages whose licences are in LICENCES.txt beside it, or else in those packages.';

/** What esbuild is told for every bundle. */
export const OPTIONS = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  banner: {
    js: `${NOTICE}
import { createRequire as requireFrom } from 'node:module';
const require = requireFrom(import.meta.url);`,
  },
};
