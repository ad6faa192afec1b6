import { must } from './board.js';

const VARIABLES = '$key: String!, $range: String, $until: String, $repository: String';
const SCOPE = 'boardId: $key, range: $range, until: $until, repository: $repository';
const RANKING = '{ total points rows { name label count } }';
const SCORES = '{ name score commits points { score commits } }';
const COST = '{ agent cards partlyKnown unknown usd usdPerCard }';

export const DASHBOARD = `query (${VARIABLES}) { dashboard(${SCOPE}) { from to days repositories uncounted
  fitness { overall ${SCORES} dimensions ${SCORES} } gates ${RANKING} flaky ${RANKING} bounces ${RANKING}
  firstPass { cards passed rate points { cards passed rate } } cycleTime { cards median p85 points { cards median p85 } }
  flow { lane removed points } cost { overall ${COST} agents ${COST} } } }`;

export const HOT_SPOTS = `query (${VARIABLES}) { budgetHotSpots(${SCOPE}) { hasBudgets files { repository path lines budget cards } } }`;

export const CARDS_BEHIND = `query (${VARIABLES}, $figure: String!, $name: String, $on: String, $after: String) {
  dashboardCards(${SCOPE}, figure: $figure, name: $name, on: $on, after: $after) { total next cards { id title value note } } }`;

/** The board's dashboard, once all its history is counted. */
export async function counted({ key, sluice }, asked = {}) {
  for (;;) {
    const dashboard = await must(sluice.owner.request(DASHBOARD, { key, ...asked }));
    if (dashboard.uncounted === 0) return dashboard;
  }
}
