// Installs and builds whatever is out of date. It imports only Node itself, because it runs before any install.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const env = {
  ...process.env,
  TURBO_TELEMETRY_DISABLED: '1',
  TURBO_NO_UPDATE_NOTIFIER: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  CHECKPOINT_DISABLE: '1',
  // `prisma generate` never runs the schema engine, but downloads one unless this names an executable.
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
  npm_config_global: 'false',
};

function run(command, args) {
  const { status, error, stdout, stderr } = spawnSync(command, args, { cwd: root, env, maxBuffer: Infinity });
  if (status === 0) return;
  console.error(error?.message ?? `${stdout}${stderr}`);
  process.exit(1);
}

const stamp = join(root, 'node_modules/.sluice-lock-digest');
const lockDigest = createHash('sha256')
  .update(readFileSync(join(root, 'package-lock.json')))
  .digest('hex');
const turbo = join(root, 'node_modules/.bin/turbo');

const npmJustInstalled = process.env.npm_lifecycle_event === 'prepare' && existsSync(turbo);
const isStamped = existsSync(stamp) && readFileSync(stamp, 'utf8') === lockDigest;
if (!npmJustInstalled && !isStamped) {
  console.error('Installing dependencies…');
  run('npm', ['ci', '--ignore-scripts', '--include=dev', '--include=optional']);
}
// A gate installs again if a check has written to node_modules, even the same bytes.
if (!isStamped) writeFileSync(stamp, lockDigest);
if (process.argv[2] === 'install') process.exit(0);

if (!existsSync(join(root, 'web/out'))) console.error('Building Sluice. The first build takes about a minute…');
run(turbo, ['run', process.argv[2] ?? 'build', '--output-logs=errors-only']);
