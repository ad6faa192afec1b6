import { readdirSync, readFileSync } from 'node:fs';
import { readAgent } from '../../protocol/agent.js';
import { parseYaml } from '../../protocol/documents/yaml.js';
import { Refusal } from '../../protocol/refusal.js';
import { specialistSchema } from '../../protocol/specialist.js';
import { loadWorkflow } from '../../protocol/workflows/source.js';
import { shipped } from './paths.js';
import { SetupError } from './setup-error.js';

/** The specialists, workflows and agents that ship with Sluice. A bad file stops the start. */
export class Catalog {
  readonly specialists = load('.', (text, name) => specialistSchema.read(parseYaml(text, name)));
  readonly workflows = load('workflows', (text, name) => {
    const loaded = loadWorkflow({ name, text }, this.specialists);
    return loaded instanceof Refusal ? loaded : { id: loaded.workflow.id, ...loaded };
  });
  readonly agents = load('agents', (text, name) => readAgent(parseYaml(text, name)));
}

function load<T extends { id: string }>(
  folder: string,
  read: (text: string, name: string) => T | Refusal,
): ReadonlyMap<string, T> {
  const names = readdirSync(shipped('specialists', folder)).filter((name) => name.endsWith('.yaml'));
  return new Map(
    names.map((name) => {
      const path = shipped('specialists', folder, name);
      const item = read(readFileSync(path, 'utf8'), path);
      if (item instanceof Refusal) throw new SetupError(item.message);
      return [item.id, item];
    }),
  );
}
