import type { Card } from './card.js';
import type { Obstacle } from './commands/delivery.command.js';
import { CI_PATIENCE_MS } from './commands/wake.command.js';
import { GATES_STATUS } from './delivery.js';
import type { KeptCheck } from './forge-checks.js';
import { matcher } from './globs.js';
import { clip, clockTime, list } from './text.js';
import { waiverOf } from './waiver.js';

// Why a pull request is not merged yet. A wait that has an `until` ends then, even if the forge has no news.

/** CI may skip a commit, as for a path filter, and then never says so. */
const FIRST_CHECK_MS = 2 * 60_000;

/** A forge that is still weighing a request refuses too, and has no news when it is done. */
const SECOND_TRY_MS = 30_000;

/** Whether a file has a forge, or a service that reports to one, run CI. */
export const startsCi = matcher([
  '.{github,gitea,forgejo}/workflows/*.{yml,yaml}',
  '.{circleci,buildkite,woodpecker,semaphore}/*.{yml,yaml}',
  '{.gitlab-ci,.travis,.drone,.woodpecker,.cirrus,appveyor,.appveyor,azure-pipelines}.{yml,yaml}',
  'Jenkinsfile',
]);

export const isOverdue = ({ delivery }: Card, now: number) => now - (delivery?.order?.at ?? 0) >= CI_PATIENCE_MS;

/** A failure sends the card back once, as news. Seen here, it only keeps the card from landing. */
export function waitForChecks(card: Card, checks: Pick<KeptCheck, 'name' | 'state'>[], now: number): Obstacle | null {
  const open = checks.filter(({ name, state }) => name !== GATES_STATUS && state !== 'passed');
  if (open.length === 0 || waiverOf(card, 'ci')) return null;
  const names = list(open.map(({ name, state }) => `${clip(name, 100)} (${state})`));
  const isStuck = open.some(({ state }) => state !== 'pending');
  const message = `Waiting for the forge's checks: ${names}.${isStuck ? ' Run them again, or have an admin waive ci.' : ''}`;
  return { on: 'ci', message, needsPerson: isStuck || isOverdue(card, now) };
}

/** For a head that has no checks, in a repository that has CI. */
export function waitForFirstCheck(card: Card, now: number): Obstacle | null {
  const until = (card.pullRequest?.publishedAt ?? 0) + FIRST_CHECK_MS;
  if (now >= until || waiverOf(card, 'ci')) return null;
  const message = `Waiting for CI to begin, until ${clockTime(until)} at most.`;
  return { on: 'ci', message, needsPerson: false, until };
}

/** A person is asked only once the second try has been refused too. `card` is as it was before this try. */
export function waitAfterRefusal({ pullRequest, delivery }: Card, reason: string, now: number): Obstacle {
  const why = `The forge will not merge #${pullRequest?.number}: ${clip(reason, 1000)}`;
  const earlier = delivery?.wait?.on === 'forge' ? delivery.wait : undefined;
  const until = earlier?.until ?? (earlier?.message.startsWith(why) ? now : now + SECOND_TRY_MS);
  if (now < until) {
    return { on: 'forge', message: `${why}\nSluice asks again at ${clockTime(until)}.`, needsPerson: false, until };
  }
  const message = `${why}\nSluice asks again when the request changes, or when the card is retried.`;
  return { on: 'forge', message, needsPerson: true };
}
