export const FIGURES = [
  'fitness',
  'budgets',
  'gates',
  'flaky',
  'first_pass',
  'flow',
  'cycle_time',
  'bounces',
  'cost',
] as const;
export type Figure = (typeof FIGURES)[number];

const UNITS = [
  { name: 'd', seconds: 86_400, from: 2 },
  { name: 'h', seconds: 3600, from: 1 },
  { name: 'min', seconds: 60, from: 1 },
];

export function durationInWords(seconds: number): string {
  const unit = UNITS.find((one) => seconds >= one.seconds * one.from) ?? { name: 's', seconds: 1 };
  return `${Number((seconds / unit.seconds).toFixed(1))} ${unit.name}`;
}

export const timesInWords = (count: number) => (count === 1 ? 'once' : `${count} times`);
