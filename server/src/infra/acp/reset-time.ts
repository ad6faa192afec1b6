import { attempt, sumBy } from 'es-toolkit';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const UNITS: Record<string, number> = { s: 1000, m: MINUTE, h: 60 * MINUTE, d: DAY };

const AMOUNT = String.raw`(\d{1,9}(?:\.\d{1,12})?) ?(ms|milliseconds?|s|sec(?:ond)?s?|m|min(?:ute)?s?|h|hrs?|hours?|d|days?)(?![a-z])`;
const CUE = String.raw`(?:again|retry|resets?|wait|until)[\w-]{0,8}\W{1,4}(?:(?:in|after|at|on|for)\W{1,3})?`;

const EPOCH = new RegExp(String.raw`(?:${CUE}|\|)(\d{13}|\d{10})(?!\d)`, 'i');
const DATE = new RegExp(
  String.raw`${CUE}(\d{4}-\d\d-\d\d)(?:T| | at )(\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?`,
  'i',
);
const DURATION = new RegExp(String.raw`${CUE}((?:${AMOUNT}(?:,? (?:and )?)?){1,4})`, 'i');
const HEADER = /retry[-_ ]?after\W{1,4}(\d{1,7})(?![\d:-])/i;
const CLOCK = new RegExp(String.raw`${CUE}(\d\d?)(?::(\d\d))? ?([ap])m\b(?: \(([\w/+-]+)\))?`, 'i');

/** When a provider's words say that its limit ends. A time that is past, or over a month away, is not believed. */
export function resetTimeIn(text: string, now: number): number | undefined {
  const times = [epochIn(text), dateIn(text), now + delayIn(text), now + timeUntilClockIn(text, now)];
  return times.find((time) => time > now && time < now + 32 * DAY);
}

function epochIn(text: string): number {
  const digits = EPOCH.exec(text)?.[1] ?? '';
  return Number(digits) * (digits.length === 10 ? 1000 : 1);
}

function dateIn(text: string): number {
  const [, day, time, zone = 'Z'] = DATE.exec(text) ?? [];
  return Date.parse(`${day}T${time}${zone}`);
}

function delayIn(text: string): number {
  const parts = [...(DURATION.exec(text)?.[1] ?? '').matchAll(new RegExp(AMOUNT, 'gi'))];
  const lengthOf = (unit: string) => (/^(ms|mil)/.test(unit) ? 1 : (UNITS[unit.charAt(0)] ?? 0));
  const delay = sumBy(parts, ([, count, unit = '']) => Number(count) * lengthOf(unit.toLowerCase()));
  return Math.ceil(delay) || Number(HEADER.exec(text)?.[1]) * 1000;
}

/** "resets 3pm (Europe/Paris)". With no zone it is the machine's, which the agent shares. */
function timeUntilClockIn(text: string, now: number): number {
  const [, hour, minute = '0', half, timeZone] = CLOCK.exec(text) ?? [];
  if (!half) return 0;
  // Intl lists one name for each zone, such as Asia/Calcutta, and takes the others too. So only a try tells.
  const [, clock] = attempt(() => new Date(now).toLocaleTimeString('en-GB', { timeZone }));
  if (!clock) return 0;
  const wanted = ((Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0)) * 60 + Number(minute);
  const [hours = 0, minutes = 0] = clock.split(':').map(Number);
  return (((wanted - hours * 60 - minutes) * MINUTE + DAY) % DAY) - (now % MINUTE);
}
