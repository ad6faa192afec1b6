import { Option, type Command } from 'commander';
import type { LessonView } from '../../app/lessons/lesson.store.js';
import { repeated, wholeNumber } from '../arguments.js';
import { mutate, query, REFUSAL } from '../client.js';
import { output } from '../output.js';

const FIELDS = 'id repository state text paths cardId cause by at decidedBy';
const RESULT = `{ ... on Lesson { ${FIELDS} } ${REFUSAL} }`;

const EXAMPLES = `
Examples:
  sluice lesson add SHOP "Money is in whole cents." --path 'src/billing/**'
  sluice lesson accept SHOP 12 --text "Clamp a discount to 100%."`;

interface Edit {
  text?: string;
  path?: string[];
  everywhere?: true;
}

const pathOption = () => new Option('--path <glob>', 'where it applies; repeat it for more').argParser(repeated);

export function addLessonCommands(program: Command): void {
  const lesson = program
    .command('lesson')
    .description("list, accept and write the notes that a repository's later briefs hold")
    .addHelpText('after', EXAMPLES);
  const onBoard = (name: string, description: string) =>
    lesson.command(name).description(description).argument('<key>', 'the board');
  const onLesson = (name: string, description: string) =>
    onBoard(name, description).argument('<id>', 'its number in the list', wholeNumber(1, 2 ** 31 - 1));

  onBoard('list', 'list the proposed lessons, and then the accepted ones').action(listLessons);
  onBoard('add', 'write a lesson; without --path, it applies everywhere')
    .argument('<text>')
    .addOption(pathOption())
    .option('--repo <name>', "which of the board's repositories (default: its first)")
    .action(addLesson);
  for (const command of [onLesson('accept', 'accept a proposal, edited or not'), onLesson('edit', 'change a lesson')]) {
    command
      .option('--text <text>', 'its new words')
      .addOption(pathOption())
      .addOption(new Option('--everywhere', 'drop its paths').conflicts('path'))
      .action((key: string, id: number, edit: Edit) => changeLesson(`${command.name()}Lesson`, key, id, edit));
  }
  onLesson('dismiss', 'drop a proposal or a lesson, so that it is not proposed again').alias('remove').action(dismiss);
}

function describe({ id, state, repository, text, paths, cardId, cause, by }: LessonView): string {
  const where = [repository, paths.join(', ') || 'everywhere'].filter(Boolean).join(': ');
  const origin = cardId ? `From ${cardId}, by ${by}. ${cause}` : `Written by ${by}.`;
  return `${id}  ${state}  ${where}\n    ${text}\n    ${origin}`;
}

const show = (lesson: LessonView) => output.result(lesson, describe(lesson));

async function listLessons(key: string): Promise<void> {
  const lessons = await query<LessonView[]>(`query ($key: String!) { result: lessons(boardId: $key) { ${FIELDS} } }`, {
    key,
  });
  const inOrder = ['proposed', 'accepted'].flatMap((wanted) => lessons.filter(({ state }) => state === wanted));
  const empty = 'No lessons yet. They are proposed when a card is rejected or fails a gate.';
  output.result(inOrder, inOrder.map(describe).join('\n\n') || empty);
}

async function addLesson(key: string, text: string, { path, repo }: Edit & { repo?: string }): Promise<void> {
  const operation = `mutation ($key: String!, $text: String!, $path: [String!], $repo: String) {
    result: addLesson(boardId: $key, text: $text, paths: $path, repository: $repo) ${RESULT} }`;
  show(await mutate(operation, { key, text, path, repo }));
}

async function changeLesson(mutation: string, key: string, id: number, { text, path, everywhere }: Edit) {
  const operation = `mutation ($key: String!, $id: Int!, $text: String, $paths: [String!]) {
    result: ${mutation}(boardId: $key, id: $id, text: $text, paths: $paths) ${RESULT} }`;
  show(await mutate(operation, { key, id, text, paths: everywhere ? [] : path }));
}

async function dismiss(key: string, id: number): Promise<void> {
  const operation = `mutation ($key: String!, $id: Int!) { result: dismissLesson(boardId: $key, id: $id) ${RESULT} }`;
  show(await mutate(operation, { key, id }));
}
