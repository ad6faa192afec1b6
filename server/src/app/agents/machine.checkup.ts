import { execFile } from 'node:child_process';
import { chmodSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { CHROMIUM_REMEDY, findChromium } from '../../infra/browser/chromium.js';
import { isOlder, OLDEST_GIT } from '../../infra/config/versions.js';
import { findBinaries } from '../../infra/database/postgres-binaries.js';
import { probeContainer } from '../../infra/executors/container/probe.js';
import type { Executors } from '../../infra/executors/executors.js';
import { probeSandbox } from '../../infra/executors/sandbox/probe.js';
import type { ContainerSettings } from '../../protocol/settings/container.js';
import { list, messageOf } from '../../protocol/text.js';
import { failed, found, type Finding } from './finding.js';

const LIMIT_MS = 10_000;

async function versionOf(program: string): Promise<string> {
  return (await promisify(execFile)(program, ['--version'], { timeout: LIMIT_MS })).stdout.trim();
}

export const checkGit = (): Promise<Finding> =>
  versionOf('git').then(
    (version) =>
      isOlder(version, OLDEST_GIT)
        ? failed('git', `${version} cannot land cards.`, `Install git ${OLDEST_GIT} or newer.`)
        : found('git', 'ok', version),
    (error: unknown) => failed('git', `It did not run (${messageOf(error)}).`, 'Install git, and put it on PATH.'),
  );

/** With an empty address, it looks for the programs with which Sluice would start its own. It starts none. */
export async function checkPostgres(home: string, url: string): Promise<Finding> {
  try {
    return found('postgres', 'ok', url ? await ask(url) : await ownPostgres(home));
  } catch (error) {
    const remedy = url
      ? 'Start that database, or correct SLUICE_DATABASE_URL.'
      : 'Install Postgres, or name a running one with SLUICE_DATABASE_URL.';
    return failed('postgres', messageOf(error) || 'It did not answer.', remedy);
  }
}

async function ask(url: string): Promise<string> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: LIMIT_MS, query_timeout: LIMIT_MS });
  try {
    await client.connect();
    const { rows } = await client.query<{ server_version: string }>('SHOW server_version');
    return `Postgres ${rows[0]?.server_version} answers at ${client.host}:${client.port}.`;
  } finally {
    await client.end();
  }
}

async function ownPostgres(home: string): Promise<string> {
  const versionFile = join(home, 'postgres/data/PG_VERSION');
  const major = existsSync(versionFile) ? Number(readFileSync(versionFile, 'utf8')) : undefined;
  // The packaged programs are unpacked beside the cluster, and looking must not make a data folder.
  const scratch = mkdtempSync(join(tmpdir(), 'sluice-doctor-'));
  try {
    chmodSync(scratch, 0o711);
    const binaries = findBinaries(major ? realpathSync(join(home, 'postgres')) : scratch, major);
    return `${await versionOf(join(binaries, 'postgres'))} is ready for Sluice to start.`;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** `previewed` holds the boards whose repository has a preview command. */
export async function checkChromium(previewed: string[]): Promise<Finding> {
  try {
    return found('chromium', 'ok', await versionOf(findChromium()));
  } catch (error) {
    if (previewed.length === 0)
      return found('chromium', 'unused', `${messageOf(error)} No board has a preview.`, CHROMIUM_REMEDY);
    return failed('chromium', `${messageOf(error)} The previews of ${list(previewed)} need it.`, CHROMIUM_REMEDY);
  }
}

export async function checkSandbox(home: string, isNeeded: boolean): Promise<Finding> {
  const probe = await probeSandbox(home);
  if (probe.works) return found('sandbox', 'ok', `${probe.name} works.`);
  if (isNeeded) return failed('sandbox', probe.cause, `${probe.remedy}.`);
  return found('sandbox', 'unused', `${probe.cause}. No board uses it here.`, `${probe.remedy}.`);
}

export async function checkContainer(executors: Executors, key: string, settings?: ContainerSettings) {
  const [check, probe] = [`${key} container`, await probeContainer(executors, settings)];
  if (!probe.works)
    return failed(check, probe.cause, 'Mend the engine or the image (see docs/reference/containers.md).');
  const starts = `${settings?.image} starts in ${probe.name}`;
  if (probe.isLimited) return found(check, 'ok', `${starts}.`);
  const remedy = "Give the engine's user the memory, cpu and pids controllers of cgroups 2.";
  return found(check, 'unknown', `${starts}, but its limits do not seem to hold.`, remedy);
}
