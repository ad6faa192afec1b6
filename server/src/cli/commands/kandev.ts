import { Option } from 'commander';
import { parseYaml } from '../../protocol/documents/yaml.js';
import { convertKandev } from '../../protocol/kandev/convert.js';
import { isKandev } from '../../protocol/kandev/format.js';
import { describeLosses } from '../../protocol/kandev/losses.js';
import { Refusal } from '../../protocol/refusal.js';
import { readText } from '../arguments.js';
import { Failure, output } from '../output.js';

export const pickOption = () =>
  new Option('--pick <name-or-number>', "which workflow, if the file is Kandev's and holds several");

export async function convertWorkflow(path: string, { pick }: { pick?: string }): Promise<void> {
  const name = path === '-' ? 'standard input' : path;
  const document = parseYaml(await readText(path), name);
  if (!(document instanceof Refusal || isKandev(document))) {
    throw new Failure('invalid', `${name} is not Kandev's portable file, which has "type: kandev_workflow".`);
  }
  const converted = document instanceof Refusal ? document : convertKandev(document, pick);
  if (converted instanceof Refusal) throw new Failure(converted.code, converted.message);
  output.result(converted, converted.yaml);
  if (!output.json) output.note(describeLosses(converted.losses).join('\n'));
}

/** For a workflow file that the server has taken. It says nothing unless that is Kandev's. */
export function tellLosses(text: string, pick?: string): void {
  const document = parseYaml(text, 'workflow');
  const converted = !(document instanceof Refusal) && isKandev(document) && convertKandev(document, pick);
  if (converted && !(converted instanceof Refusal)) output.note(describeLosses(converted.losses).join('\n'));
}
