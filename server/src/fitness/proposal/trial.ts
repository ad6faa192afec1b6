import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { matcher } from '../../protocol/globs.js';
import type { CommandResult } from '../commands/command.js';
import { runSetup } from '../commands/setup.js';
import type { Place } from '../commands/shell.js';
import { isBuilt, type RepositoryConfig } from '../config.js';
import type { FitnessReport } from '../report.js';
import { runDimensions } from '../run.js';
import { inScope } from '../selection.js';
import { summarize } from '../summary.js';
import type { Proposal } from './propose.js';

/** Plain JSON data, so that it can be stored. */
export interface Trial {
  passed: boolean;
  /** Null if there is no set-up. `built` is what it wrote besides dependencies. */
  setup: (CommandResult & { built: string[] }) | null;
  /** Null if the set-up failed. */
  report: FitnessReport | null;
}

interface TrialOptions {
  /** When it aborts, the commands are ended and the call throws. */
  signal?: AbortSignal;
  /** Hears of each command as it starts. */
  onStart?: (name: string, command: string) => void;
}

/** Runs the set-up and then the checks, as a gate would. `place` must be a clean checkout that may be written to. */
export async function tryProposal(proposal: Proposal, place: Place, options: TrialOptions = {}): Promise<Trial> {
  const setup = await setUp(proposal.config, place, options);
  if (setup && setup.outcome !== 'ok') return { passed: false, setup, report: null };

  const report = await runDimensions(inScope(proposal.dimensions, 'local'), place, {
    base: 'self',
    signal: options.signal,
    onStart: ({ name, command }) => options.onStart?.(name, command),
  });
  return { passed: summarize(report).passed, setup, report };
}

async function setUp(config: RepositoryConfig, place: Place, options: TrialOptions): Promise<Trial['setup']> {
  if (!config.setup) return null;
  const isKept = matcher(['.git', ...config.setupOutputs, ...config.caches]);
  const before = new Set(await filesIn(place.root, isKept));

  options.onStart?.('set-up', config.setup);
  const result = await runSetup(config, place, options.signal);

  const written = (await filesIn(place.root, isKept)).filter((path) => !before.has(path));
  return { ...result, built: written.filter(isBuilt(config)).slice(0, 100) };
}

async function filesIn(root: string, skip: (path: string) => boolean, folder = ''): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true });
  const found = entries.map(async (entry) => {
    const path = posix.join(folder, entry.name);
    if (skip(path)) return [];
    return entry.isDirectory() ? filesIn(root, skip, path) : [path];
  });
  return (await Promise.all(found)).flat();
}
