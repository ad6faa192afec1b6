// Every screen of the web app: its address, and what shows once its content has come.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../server/test/support/scratch.js';

const FEATURES = join(ROOT, 'web/src/features');

const SETTINGS = [
  ...['general', 'repositories', 'workflow', 'checks', 'delivery', 'forge', 'budgets', 'retention', 'permissions'],
  ...['audit', 'secrets', 'webhooks', 'members', 'terminals', 'tokens', 'agents', 'workers', 'people', 'all-tokens'],
  'account',
];

const TILE = ['[data-tile]'];
const titled = (text) => ['h1', text];

/** Each is a name, the address's query, and a selector with text that it holds. Those with a `code` are for a stranger. */
export const screensOf = ({ key: board, landed, inReview, withRun, codes }) => [
  ['board', { board }, TILE],
  ['board, searched', { board, q: 'card', label: 'area-1' }, TILE],
  ['board, archive', { board, archived: 'yes' }, TILE],
  ...['proof', 'story', 'comments', 'runs', 'history'].map((tab) => [
    `card, ${tab}`,
    { board, card: landed, tab },
    ['aside [role=tabpanel]'],
  ]),
  ['card, editor', { board, card: inReview, edit: 'yaml' }, ['aside .cm-line']],
  ['diff', { view: 'review', board, card: inReview }, ['[aria-label^="Comment on"]']],
  ['workbench', { view: 'workbench', board, card: inReview, file: 'src/total.js' }, ['.cm-line', 'total']],
  ['run', { view: 'run', card: withRun }, ['[role=log]', 'word']],
  ['inbox', { view: 'inbox' }, titled('Inbox')],
  ['sessions', { view: 'sessions' }, ['main', 'Task ']],
  ['dashboard', { view: 'dashboard', board }, ['[aria-label="Budget hot spots"]']],
  ['dashboard, cards', { view: 'dashboard', board, range: '52w', figure: 'flow' }, ['aside li']],
  ['merge queue', { view: 'queue', board }, ['main', `${board}-`]],
  ['monitor', { view: 'monitor', board }, titled('Monitor')],
  ['lessons', { view: 'lessons', board }, titled('Lessons')],
  ...SETTINGS.map((page) => [`settings, ${page}`, { view: 'settings', board, page }, ['main h1']]),
  ['new board', { view: 'new-board' }, ['main input']],
  ...['repository', 'checks', 'agent', 'card'].map((step) => [
    `new board, ${step}`,
    { view: 'new-board', board, step },
    ['main h1'],
  ]),
  ['sign in', { code: '' }, ['input[type=password]']],
  ['join', { view: 'join', code: codes.join }, ['input[type=password]']],
  ['reset a password', { view: 'reset', code: codes.reset }, ['input[type=password]']],
];

const namesIn = (files, pattern) =>
  files.flatMap((file) => [...readFileSync(join(FEATURES, file), 'utf8').matchAll(pattern)].map(([, name]) => name));

/** Throws if the app's source names a view, a page of settings, a card's tab or a step that no screen has. */
export function requireAll(screens) {
  const routers = ['workspace', 'sign-in'].flatMap((folder) =>
    readdirSync(join(FEATURES, folder)).map((file) => join(folder, file)),
  );
  const id = /\bid: '([\w-]+)'/g;
  for (const [parameter, names] of Object.entries({
    view: namesIn(routers, /\bview === '([\w-]+)'/g),
    page: namesIn(['settings/pages.ts'], id),
    tab: namesIn(['card/card-tabs.tsx'], id),
    step: namesIn(['first-run/first-run.tsx'], id),
  })) {
    if (names.length === 0) throw new Error(`The source no longer shows the values of "${parameter}" where it did.`);
    const missing = names.find((name) => !screens.some(([, place]) => place[parameter] === name));
    if (missing) throw new Error(`bench/screens.js has no row for ${parameter}=${missing}.`);
  }
}
