import { parse } from 'smol-toml';
import { Refusal } from '../../../protocol/refusal.js';
import { readManifest, tableAt, type Check, type Detector } from './stack.js';

/** The first run compiles every dependency. */
const timeoutSeconds = 1800;

export const rust: Detector = async (project) => {
  if (!project.has('Cargo.toml')) return null;
  const manifest = await readManifest(project, 'Cargo.toml', parse);
  if (manifest instanceof Refusal) return manifest;

  const isLocked = project.has('Cargo.lock');
  const options = isLocked ? '--workspace --locked' : '--workspace';
  const lints = { ...tableAt(manifest, 'lints'), ...tableAt(manifest, 'workspace', 'lints') };

  const checks: Check[] = [{ name: 'tests', command: `cargo test ${options}`, hard: true, timeoutSeconds }];
  if ('clippy' in lints || project.has('clippy.toml', '.clippy.toml')) {
    checks.push({ name: 'lint', command: `cargo clippy ${options} --all-targets -- -D warnings`, timeoutSeconds });
  }
  if (project.has('rustfmt.toml', '.rustfmt.toml')) checks.push({ name: 'format', command: 'cargo fmt --all --check' });

  // Without a lock file, fetching would write one.
  const setup = isLocked ? ['cargo fetch --locked'] : [];
  return { name: 'Rust', setup, checks, caches: ['target'], tools: /\bcargo\b/ };
};
