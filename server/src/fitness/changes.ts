import { posix } from 'node:path';
import type { Dimension } from './dimension.js';
import type { Metric } from './metric.js';
import { fnmatcher } from './patterns/fnmatch.js';
import { keepMetrics } from './selection.js';

/** A change that git finds here selects nothing. */
const UNWATCHED = ['docs/', 'tmp/', '.entrix/', '.code-review-graph/', 'node_modules/'];

const CONFIG_NAMES = [
  ...['package.json', 'package-lock.json', 'Cargo.toml', 'Cargo.lock', 'api-contract.yaml'],
  ...['eslint.config.mjs', 'tsconfig.json', 'pyproject.toml'],
];

/** Entrix's kinds of change: the files that belong to each, and the words that give away a command about it. */
const DOMAINS = [
  { name: 'rust', file: /^crates\/|\.rs$/, command: /cargo |clippy|rust/ },
  {
    name: 'web',
    file: /^(src|apps)\/|\.([cm]?[jt]s|[jt]sx|s?css|less|html|vue|svelte|astro)$/,
    command: /np[mx] |eslint|vitest|playwright|jscpd|dependency-cruiser|ast-grep| semgrep|semgrep /,
  },
  { name: 'python', file: /^tools\/entrix\/|\.py$/, command: /python|pytest|entrix/ },
];

/** Any other language or data. A `scope` that names no known domain, such as `go`, means this one. */
const OTHER = 'other';
const KNOWN = [...DOMAINS.map(({ name }) => name), 'config', 'global'];
const PROSE = /^docs\/|\.(mdx?|markdown|rst|adoc)$/;

export const isWatched = (path: string) => !UNWATCHED.some((prefix) => path.startsWith(prefix));

const isConfig = (path: string) =>
  CONFIG_NAMES.includes(posix.basename(path)) || path === 'tools/entrix/file_budgets.json';

/** The metrics that a change to these files concerns. */
export function concernedBy(files: readonly string[], dimensions: Dimension[]): Dimension[] {
  if (files.some(isConfig)) return dimensions;
  const changed = new Set(files.flatMap((path) => domainsOfFile(path.toLowerCase())));
  return keepMetrics(dimensions, (metric) =>
    metric.runWhenChanged.length > 0
      ? files.some(fnmatcher(metric.runWhenChanged))
      : changed.size > 0 && domainsOfMetric(metric).some((domain) => domain === 'global' || changed.has(domain)),
  );
}

function domainsOfFile(path: string): string[] {
  const domains = DOMAINS.filter(({ file }) => file.test(path)).map(({ name }) => name);
  // Go under src/ is `web` to Entrix, and is Go as well.
  const isListed = DOMAINS.some(({ file }) => file.test(posix.basename(path)));
  return isListed || PROSE.test(path) ? domains : [...domains, OTHER];
}

function domainsOfMetric({ domains, command }: Metric): string[] {
  if (domains.length > 0) return domains.map((domain) => (KNOWN.includes(domain) ? domain : OTHER));
  const line = command.toLowerCase();
  const guessed = DOMAINS.filter((domain) => domain.command.test(line)).map(({ name }) => name);
  if (line.includes('audit')) guessed.push('config');
  return guessed.length > 0 ? guessed : ['global'];
}
