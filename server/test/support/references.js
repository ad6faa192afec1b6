// The parts of the reference that are written from the code. `npm run schema` saves them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSchema, isNonNullType } from 'graphql';
import { format } from 'prettier';
import { describeTool, TOOL_NAMES } from '../../dist/api/mcp/tools.js';
import { programFor } from '../../dist/cli/program.js';
import { ROOT } from './scratch.js';

const MARK = '<!-- `npm run schema` writes the rest of this page. -->';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const code = (text) => `\`${text}\``;
const asText = (text) => text.replace(/`[^`]*`|[<*_[]/g, (found) => (found.length > 1 ? found : `\\${found}`));
const entry = (term, text) => `${code(term)}${text ? `: ${asText(text)}` : ''}`;

function* commands(command, words = 'sluice') {
  const help = command.createHelp();
  for (const child of command.commands) {
    const name = `${words} ${child.name()}`;
    const options = child.options.filter(({ hidden }) => !hidden);
    const operands = child.registeredArguments.map(({ required, variadic, _name }) => {
      const operand = `${_name.toUpperCase()}${variadic ? '...' : ''}`;
      return required ? operand : `[${operand}]`;
    });
    const isGroup = child.commands.length > 0;
    if (words === 'sluice') yield `\n### ${name}\n`;
    if (isGroup) yield* commands(child, name);
    else yield `- ${entry([name, ...operands].join(' '), child.description())}`;
    for (const option of options) yield `  - ${entry(option.flags, help.optionDescription(option))}`;
  }
}

function* tools() {
  for (const { name, description, inputSchema } of TOOL_NAMES.toSorted().map((tool) => describeTool(tool))) {
    const mark = (argument) => (inputSchema.required?.includes(argument) ? argument : `${argument}?`);
    yield `\n### ${name}\n\n${code(`${name}(${Object.keys(inputSchema.properties).map(mark).join(', ')})`)}\n`;
    yield asText(description);
  }
}

function* operations(schema) {
  const roots = { Queries: 'Query', Mutations: 'Mutation', Subscriptions: 'Subscription' };
  for (const [title, root] of Object.entries(roots)) {
    yield `\n### ${title}\n`;
    for (const { name, args, description } of Object.values(schema.getType(root).getFields())) {
      const isNeeded = ({ type, defaultValue }) => isNonNullType(type) && defaultValue === undefined;
      const names = args
        .toSorted((a, b) => isNeeded(b) - isNeeded(a))
        .map((arg) => arg.name + (isNeeded(arg) ? '' : '?'));
      yield `- ${entry(names.length > 0 ? `${name}(${names.join(', ')})` : name, description)}`;
    }
  }
}

const PARTS = {
  'docs/reference/cli.md': async () => commands(await programFor([])),
  'docs/reference/mcp.md': tools,
  'docs/reference/graphql.md': () => operations(buildSchema(read('server/schema.graphql'))),
};

export const REFERENCES = Object.keys(PARTS);

/** The page as it should be: its own text down to the mark, and then what the code says. */
export async function referenceAt(path) {
  const [written] = read(path).split(MARK);
  return format(`${written}${MARK}\n\n${[...(await PARTS[path]())].join('\n')}`, { parser: 'markdown' });
}
