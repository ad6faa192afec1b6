import { isPlainObject, pick } from 'es-toolkit';
import { readCardEdit, type CardEdit } from './card-input.js';
import { HEADING } from './card.js';
import type { Situation } from './commands/command.js';
import { denySection } from './commands/edit.command.js';
import { describeProblems, formatPath, within, type Problem } from './documents/problem.js';
import { parseYaml, toYaml } from './documents/yaml.js';
import { fieldsIn, fieldsOf, mergeField, rebase } from './rebase.js';
import { planningOf } from './planning.js';
import { Refusal } from './refusal.js';
import { planSchema, SECTION_NAMES, storySchema } from './sections.js';
import type { Workflow } from './workflow.js';

// A card as the text that a person edits, and what saving such a text would come to.

const NAME = 'card.yaml';
const PLACED = /^card\.yaml:(\d+):(\d+): (.*)$/;
const EMPTY: Partial<Record<string, string>> = { description: '""', labels: '[]', story: '{}', plan: '{}' };
const WHOLE = { story: storySchema, plan: planSchema };

/** The report and the review are their authors' own words, so a draft does not offer them. */
export function draftOfCard(situation: Situation) {
  const fields = fieldsOf(situation.card);
  const sections = ['story', 'plan', 'summary', ...situation.board.workflow.sections.keys()].map((name) => ({
    name,
    why: denySection(situation, name)?.message,
  }));
  const open = sections.filter(({ why }) => !why).map(({ name }) => name);
  const base = pick(fields, [...HEADING, ...open]);
  const absent = open.filter((name) => !(name in base));
  return {
    base,
    revision: planningOf(situation.card).revision,
    yaml: toYaml(base) + absent.map((name) => `# ${name}:\n`).join(''),
    frozen: sections.flatMap(({ name, why }) => (why && name in fields ? [{ name, why }] : [])),
  };
}

export function checkDraft(situation: Situation, yaml: string, base: unknown) {
  const { workflow } = situation.board;
  const written = readCardEdit({ yaml, fileName: NAME }, workflow);
  if (written instanceof Refusal) return { problems: placed(written.message.split('\n'), true), conflict: null };

  const { edit, clashes } = rebase(situation.card, written, base);
  const [faults, gaps] = [[...removed(written, base), ...denied(situation, edit)], unfinished(edit, workflow)];
  // The text has just been parsed once, and only a problem's place calls for that again.
  const document = faults.length + gaps.length > 0 ? parseYaml(yaml, NAME) : undefined;
  const locate = document instanceof Refusal ? undefined : document?.locate;
  return {
    problems: [...placed(describeProblems(faults, locate), true), ...placed(describeProblems(gaps, locate), false)],
    conflict: clashes.length > 0 ? choices(situation, written, base) : null,
  };
}

/** A line that names no place introduces the next, or else is about the whole text. */
const placed = (messages: string[], blocks: boolean) =>
  messages.map((whole, index) => {
    const own = PLACED.exec(whole);
    const [, line = 1, column = 1] = own ?? PLACED.exec(messages[index + 1] ?? '') ?? [];
    return { line: Number(line), column: Number(column), message: own?.[3] ?? whole, blocks };
  });

/** A save keeps a field that it does not name, which is not what someone who deleted it expects. */
const removed = (edit: CardEdit, base: unknown): Problem[] =>
  Object.keys(isPlainObject(base) ? base : {})
    .filter((name) => !(name in edit || name in fieldsIn(edit)))
    .map((name) => ({
      path: [name],
      message: `cannot be removed. ${EMPTY[name] ? `To empty it, write ${name}: ${EMPTY[name]}` : 'Give it a value.'}`,
    }));

const denied = (situation: Situation, edit: CardEdit): Problem[] =>
  Object.keys({ ...pick(edit, SECTION_NAMES), ...edit.custom }).flatMap((name) => {
    const refusal = denySection(situation, name);
    return refusal ? [{ path: [name], message: `cannot be changed. ${refusal.message}` }] : [];
  });

/** An unfinished section may be saved, and then its gate asks for the rest. */
const unfinished = (edit: CardEdit, { sections }: Workflow): Problem[] => [
  ...(['story', 'plan'] as const).flatMap((name) =>
    edit[name] ? within([name], WHOLE[name].problems(edit[name])) : [],
  ),
  ...Object.entries(edit.custom ?? {}).flatMap(([name, value]) => sections.get(name)?.problems(value) ?? []),
];

const shown = (value: unknown) => (value === undefined ? null : typeof value === 'string' ? value : toYaml(value));

/** The draft laid over the card as it is now, a field at a time, with both outcomes of each field. */
function choices({ card }: Situation, edit: CardEdit, base: unknown) {
  const names = Object.keys(fieldsIn(edit));
  const fields = names.map((name) => {
    const [mine, theirs] = [mergeField(name, card, edit, base, 'mine'), mergeField(name, card, edit, base, 'theirs')];
    const block = (value: unknown) => (value === undefined ? '' : toYaml({ [name]: value }));
    const clashes = mine.clashes.map((one) => ({
      path: formatPath(one.path),
      mine: shown(one.mine),
      theirs: shown(one.theirs),
    }));
    return { name, withMine: block(mine.value), withTheirs: clashes.length > 0 ? block(theirs.value) : null, clashes };
  });
  const unmerged = pick(edit, ['repository', 'review', 'comment']);
  const rest = Object.entries(unmerged).map(([name, value]) => ({
    name,
    withMine: toYaml({ [name]: value }),
    withTheirs: null,
    clashes: [],
  }));
  return { base: pick(fieldsOf(card), names), fields: [...fields, ...rest] };
}
