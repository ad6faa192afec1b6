import type { Command } from 'commander';
import type { CardsBehind } from '../../app/insights/cards-behind.js';
import type { DashboardView } from '../../app/insights/dashboard.js';
import type { HotSpotList } from '../../app/insights/hot-spots.js';
import { RANGES } from '../../app/insights/period.js';
import { FIGURES } from '../../app/insights/words.js';
import { oneOf } from '../arguments.js';
import { mutate, query, REFUSAL } from '../client.js';
import { output, table } from '../output.js';
import { dashboardInWords } from './dashboard-text.js';

interface Options {
  range?: string;
  until?: string;
  repository?: string;
  on?: string;
  after?: string;
  recount?: boolean;
}

const VARIABLES = '$key: String!, $range: String, $until: String, $repository: String';
const SCOPE = 'boardId: $key, range: $range, until: $until, repository: $repository';
const overTime = (fields: string) => `${fields} points { ${fields} }`;
const SCORES = `{ name ${overTime('score commits')} }`;
const RANKING = '{ total points rows { name label count } }';
const COST = '{ agent cards partlyKnown unknown usd usdPerCard }';

const DASHBOARD = `query (${VARIABLES}) { result: dashboard(${SCOPE}) {
  range from to daysPerPoint days repositories uncounted
  fitness { overall ${SCORES} dimensions ${SCORES} } gates ${RANKING} flaky ${RANKING} bounces ${RANKING}
  firstPass { ${overTime('cards passed rate')} } cycleTime { ${overTime('cards median p85')} }
  flow { lane name removed points } cost { overall ${COST} agents ${COST} } } }`;

const BUDGETS = `query (${VARIABLES}) {
  result: budgetHotSpots(${SCOPE}) { hasBudgets total files { repository path lines budget cards } } }`;

const CARDS = `query (${VARIABLES}, $figure: String!, $name: String, $on: String, $after: String) {
  result: dashboardCards(${SCOPE}, figure: $figure, name: $name, on: $on, after: $after) {
    total next cards { id title lane archived value note } } }`;

const RECOUNT = `mutation ($key: String!) { result: recountDashboard(boardId: $key) { ... on Recount { cards } ${REFUSAL} } }`;

export function addDashboardCommand(program: Command): void {
  program
    .command('dashboard')
    .description("print a board's figures, or the cards behind one of them")
    .argument('<key>', 'the board')
    .argument('[figure]', `list its cards: ${FIGURES.join(', ')}`, (text) => oneOf(FIGURES)(text.replace('-', '_')))
    .argument('[name]', 'only those of one dimension, file, gate, check, lane, route or agent')
    .option('--range <range>', `${RANGES.join(', ')} (default: 30d)`, oneOf(RANGES))
    .option('--until <day>', 'the last day in UTC, as 2027-01-31 (default: today)')
    .option('--repository <name>', "only one of the board's repositories")
    .option('--on <day>', 'with a figure: only the day or week that ends then')
    .option('--after <cursor>', 'with a figure: the next page')
    .option('--recount', 'first count the figures again from the history (for admins)')
    .action(
      async (key: string, figure: string | undefined, name: string | undefined, options: Options, command: Command) => {
        if (!figure && (options.on ?? options.after)) command.error('error: --on and --after need a figure');
        if (options.recount) await mutate(RECOUNT, { key });
        const asked = { key, ...options };
        const dashboard = await counted(asked);
        await (figure ? showCards({ ...asked, figure, name }) : showFigures(dashboard, asked));
      },
    );
}

/** Each reading counts some more cards, so this ends. */
async function counted(asked: object): Promise<DashboardView> {
  let dashboard = await query<DashboardView>(DASHBOARD, asked);
  if (dashboard.uncounted > 0) output.note(`Counting the history of ${dashboard.uncounted} more cards…`);
  while (dashboard.uncounted > 0) dashboard = await query<DashboardView>(DASHBOARD, asked);
  return dashboard;
}

async function showFigures(dashboard: DashboardView, asked: object): Promise<void> {
  const budgets = await query<HotSpotList>(BUDGETS, asked);
  output.result({ ...dashboard, budgets }, dashboardInWords(dashboard, budgets));
}

async function showCards(asked: object): Promise<void> {
  const page = await query<CardsBehind>(CARDS, asked);
  const rows = page.cards.map(({ id, lane, archived, note, title }) => [id, archived ? 'archived' : lane, note, title]);
  output.result(page, rows.length > 0 ? table(rows) : 'No card is behind that in this period.');
  if (page.next) output.note(`There are ${page.total} in all. For the next page, add: --after ${page.next}`);
}
