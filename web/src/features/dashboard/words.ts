/** Each figure's title, what it counts, and what will appear in it. */
export const FIGURES = {
  flow: {
    title: 'Cumulative flow',
    rule: 'The cards in each lane at the end of each day or week. Archived cards count only if they were done.',
    empty: 'Each lane becomes a band here once the board has cards.',
  },
  first_pass: {
    title: 'First-pass rate',
    rule: 'Of the cards that were done, those that were never sent back and failed no check.',
    empty: 'No card was done in this period. Done cards will be counted here, as first passes or as reworked.',
  },
  cycle_time: {
    title: 'Cycle time',
    rule: 'From leaving the first lane to entering the last, waits included, by the day it was done.',
    empty: 'No card was done in this period. How long each took will appear here.',
  },
  fitness: {
    title: 'Fitness by dimension',
    rule: 'The mean score of the commits that Sluice checked, each once. Landings, red bases and machine faults are left out.',
    empty: 'No commit was checked in this period. Each dimension of fitness/ will get a line of its scores.',
  },
  gates: {
    title: 'Gates that refuse most',
    rule: 'A gate counts once for each stay in a lane and each commit, however often it is asked.',
    empty: 'No gate refused a move in this period. Those that do will be ranked here.',
  },
  bounces: {
    title: 'Bounces',
    rule: 'Moves back to an earlier lane, by anyone. A blocked card that resumes where it was does not count.',
    empty: 'No card was sent back in this period. Each route back will get a bar.',
  },
  flaky: {
    title: 'Flaky checks',
    rule: 'Times that a check failed, and then passed on the same files.',
    empty: 'No check was flaky in this period. One that changes its verdict on the same files will appear here.',
  },
  cost: {
    title: 'Cost per landed card',
    rule: 'What each agent reported for all its runs on a card. Cards of unknown cost are left out of the mean.',
    empty: 'No card that an agent worked on landed in this period. Each agent will get a bar.',
  },
  budgets: {
    title: 'Budget hot spots',
    rule: 'Files that cards took over their line budget, and those that are at 90% of it on the base now.',
    empty: 'No file is near its budget, and no card went over one in this period.',
  },
};

export type FigureName = keyof typeof FIGURES;

/** `toLocaleString` would build one of these for each of a page's thousand numbers. */
const NUMBER = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

export const number = (value: number) => NUMBER.format(value);

/** Rounded down, so that only all of them reads as 100%. */
export const percent = (share: number) => `${Math.floor(share * 100 + 1e-9)}%`;

export const dollars = (usd: number) => `$${usd.toFixed(usd < 0.01 ? 4 : 2)}`;

const UNITS = [
  { name: 'd', seconds: 86_400, from: 2 },
  { name: 'h', seconds: 3600, from: 1 },
  { name: 'min', seconds: 60, from: 1 },
];

export const unitFor = (seconds: number) =>
  UNITS.find((one) => seconds >= one.seconds * one.from) ?? { name: 's', seconds: 1 };

export const duration = (seconds: number, unit = unitFor(seconds)) => `${number(seconds / unit.seconds)} ${unit.name}`;

const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' });

export const dayInWords = (day: string) => DAY.format(new Date(day));

export const periodInWords = (from: string, to: string) => DATE.formatRange(new Date(from), new Date(to));

/** The day, or the week that ends with it. */
export const pointInWords = (day: string, days: number) =>
  days === 1 ? dayInWords(day) : `Week to ${DATE.format(new Date(day))}`;
