import { Refusal } from '../../../protocol/refusal.js';
import { readManifest, tableAt, type Detector, type Project } from './stack.js';

const MANAGERS = {
  pnpm: { locks: ['pnpm-lock.yaml'], locked: 'install --frozen-lockfile', unlocked: 'install --no-lockfile' },
  yarn: { locks: ['yarn.lock'], locked: 'install --frozen-lockfile', unlocked: 'install --no-lockfile' },
  bun: { locks: ['bun.lock', 'bun.lockb'], locked: 'install --frozen-lockfile', unlocked: 'install --no-save' },
  npm: {
    locks: ['package-lock.json', 'npm-shrinkwrap.json'],
    locked: 'ci --no-audit --no-fund',
    unlocked: 'install --no-package-lock --no-audit --no-fund',
  },
};

/** The scripts that may serve as each check, best first. */
const SCRIPTS = {
  tests: ['test', 'test:ci', 'test:run', 'test:unit', 'tests'],
  types: ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types', 'types', 'tsc'],
  lint: ['lint', 'lint:ci', 'lint:check', 'eslint', 'check'],
  format: ['format:check', 'check:format', 'fmt:check', 'prettier:check'],
};

const NEVER_ENDS =
  /(--|[ :])watch(All)?\b(?![=-]| false)|--watch\w*=true|\bnodemon\b|\b(tsc|mocha|vitest|ava)\b.* -w\b|\bvitest dev\b|\bcypress open\b|--ui(?!\S)(?! [a-z])/;
const REWRITES_FILES = /--(fix|write|updateSnapshot)(?!\S)/;
const CHECKS_NOTHING = /no test specified|^\s*((true|exit 0|echo [^&|;]*&& exit \d)\s*|echo [^&|;]*)?$/;

export const node: Detector = async (project) => {
  if (!project.has('package.json')) return null;
  const manifest = await readManifest(project, 'package.json', JSON.parse);
  if (manifest instanceof Refusal) return manifest;

  const scripts = tableAt(manifest, 'scripts');
  const textOf = (name: string) => (typeof scripts[name] === 'string' ? scripts[name] : '');
  const isUsable = (name: string) =>
    ![NEVER_ENDS, REWRITES_FILES, CHECKS_NOTHING].some((one) => one.test(textOf(name)));
  const { manager, install } = await managerOf(project, String(manifest.packageManager));

  return {
    name: 'Node',
    setup: [`${manager} ${install}`],
    checks: Object.entries(SCRIPTS).flatMap(([name, candidates]) => {
      const script = candidates.find(isUsable);
      return script ? [{ name, command: `${manager} run ${script}`, hard: name === 'tests' }] : [];
    }),
    tools: /\b(npm|npx|pnpm|yarn|bun)\b/,
  };
};

async function managerOf(project: Project, declared: string): Promise<{ manager: string; install: string }> {
  const all = Object.entries(MANAGERS);
  const isDeclared = ([name]: [string, unknown]) => declared.startsWith(`${name}@`);
  const withLock = all.filter(([, { locks }]) => project.has(...locks));
  const [manager, { locked, unlocked }] = withLock.find(isDeclared) ??
    withLock[0] ??
    // Yarn 2 and later cannot install without writing a lock file.
    (/^yarn@(?!1\.)/.test(declared) ? undefined : all.find(isDeclared)) ?? ['npm', MANAGERS.npm];

  const isModernYarn = manager === 'yarn' && (await project.text('yarn.lock')).includes('__metadata:');
  return { manager, install: isModernYarn ? 'install --immutable' : withLock.length > 0 ? locked : unlocked };
}
