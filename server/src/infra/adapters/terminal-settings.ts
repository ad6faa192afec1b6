import { mkdir, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isPlainObject, toMerged } from 'es-toolkit';
import { parse, type ParseError } from 'jsonc-parser';
import type { Agent } from '../../protocol/agent.js';
import { expanded, look } from '../executors/sandbox/paths.js';

/** A folder that lasts as long as one terminal, for the settings that give its agent Sluice's tools. */
export class TerminalSettings {
  readonly file: string;
  private readonly env: NodeJS.ProcessEnv;
  /** The user's own file, for an agent that reads no second one. */
  private readonly theirs: string | undefined;

  constructor(
    readonly folder: string,
    agent: Agent,
  ) {
    this.env = { ...process.env, ...agent.variables };
    const [theirs] = expanded(agent.terminal?.settings_over, this.env);
    this.theirs = theirs;
    this.file = theirs ? join(folder, basename(dirname(theirs)), basename(theirs)) : join(folder, 'settings.json');
  }

  /** Laid over the user's own, it stands among links to the neighbours of that, such as the sign-in and the sessions. */
  async write(settings: object): Promise<void> {
    const { file, theirs } = this;
    await this.remove();
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    const whole = toMerged(theirs && look(theirs) ? await read(theirs) : {}, settings);
    await writeFile(file, JSON.stringify(whole), { mode: 0o600 });
    if (!theirs || !look(dirname(theirs))) return;
    const neighbours = (await readdir(dirname(theirs))).filter((name) => name !== basename(theirs));
    await Promise.all(neighbours.map((name) => symlink(join(dirname(theirs), name), join(dirname(file), name))));
  }

  /** For its executor. Its paths are filled in first, since the terminal's variables may point it at this folder. */
  shownTo(agent: Agent): Agent {
    const [state, guarded] = [expanded(agent.state, this.env), expanded(agent.guarded, this.env)];
    return { ...agent, state: [...state, this.folder], guarded: [...guarded, this.file] };
  }

  remove(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }
}

async function read(path: string): Promise<object> {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const settings: unknown = parse((await readFile(path, 'utf8')).replace(/^\uFEFF/, ''), errors, options) ?? {};
  if (errors.length > 0 || !isPlainObject(settings)) throw new Error(`${path} is not a JSON object.`);
  return settings;
}
