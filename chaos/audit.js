import { trailersOn } from '../server/test/support/landing.js';
import { git } from '../server/test/support/repository.js';
import { OVERLAPPING_RUNS } from '../server/test/support/overlapping-runs.js';
import { within } from './wait.js';

/** What can be judged only once the storm is over, with the server still up. */
export async function auditData({ target, writer, drafts, report }) {
  const cards = await target.sql('SELECT id, title, lane, progress FROM "Card" ORDER BY number');
  report.cards = cards.length;
  const landings = trailersOn(writer.board.repo);
  for (const { id, lane, progress } of cards) {
    const { delivery, run, request, attention } = progress;
    if (lane !== 'done' || !delivery?.landing || run || attention) {
      report.violation('done', `${id} is left in ${lane}: ${JSON.stringify({ delivery, run, request, attention })}`);
      continue;
    }
    report.done++;
    for (const name of drafts.lostFrom(id, delivery.landing.commit))
      report.violation('files', `${id} lost the draft ${name}.`);
    const { length } = landings.filter((one) => one === id);
    if (length !== 1) report.violation('landed', `${id} is on main ${length} times.`);
  }
  const strays = git(writer.board.repo, 'status', '--porcelain');
  if (strays) report.violation('landed', `The checkout does not match main:\n${strays}`);

  for (const { id, title } of writer.cards) {
    if (!cards.some((card) => card.id === id && card.title === title)) report.violation('writes', `${id} is lost.`);
  }
  const comments = await target.sql(`SELECT "cardId", data->>'text' AS text FROM "Event" WHERE type = 'commented'`);
  for (const { id, text } of writer.comments) {
    const { length } = comments.filter((comment) => comment.cardId === id && comment.text === text);
    if (length !== 1) report.violation('writes', `${id} has "${text}" ${length} times.`);
  }

  for (const { cardId } of await target.sql(OVERLAPPING_RUNS))
    report.violation('twice', `${cardId} had two runs at once.`);
  report.runs = await target.sql('SELECT state, count(*)::int FROM "Run" GROUP BY state ORDER BY count DESC');
}

const IS_IN_ORDER = `SELECT (SELECT min(at) FROM "Event" WHERE "cardId" = $1 AND type = 'moved' AND data->>'to' = 'dev')
  >= (SELECT min(at) FROM "Event" WHERE "cardId" = $2 AND type = 'landed') AS holds`;

export async function auditOrder({ target, writer, report }) {
  for (const { id, after } of writer.cards.filter((card) => card.after)) {
    const [{ holds }] = await target.sql(IS_IN_ORDER, [id, after]);
    if (!holds) report.violation('order', `${id} did not enter Dev after ${after} had landed.`);
  }
}

/** A message may come twice, with the same id. One that was on its way at a blow may wait a minute for its next try. */
export async function auditNews({ target, receiver, report }) {
  const faults = async () => {
    const landed =
      await target.sql(`SELECT "cardId", EXISTS (SELECT FROM "Receipt" WHERE "cardId" = one."cardId") AS signed
      FROM "Delivery" one WHERE state = 'landed'`);
    return landed.flatMap(({ cardId, signed }) => {
      const ids = new Set(receiver.requests.filter(({ json }) => json.data.card.id === cardId).map(({ id }) => id));
      return signed && ids.size === 1 ? [] : `${cardId} has ${signed ? 'a' : 'no'} receipt, and ${ids.size} messages.`;
    });
  };
  await within(90, async () => (await faults()).length === 0, 200);
  for (const fault of await faults()) report.violation('told', fault);
}

/** An idle server has nothing but its Postgres, and a stopped one leaves nothing at all. */
export async function auditProcesses({ target, report }) {
  const expectNone = async (when, find) => {
    await within(10, () => find().length === 0);
    for (const { pid, args } of find()) report.violation('processes', `${when}, ${pid} is left: ${args.join(' ')}`);
  };
  const isStray = ({ pid, isPostgres }) => !isPostgres && pid !== target.process.pid;
  await expectNone('With every card finished', () => target.processes().filter(isStray));
  const code = await target.stop();
  if (code !== 0) report.violation('exit', `Asked to stop, the server ended with status ${code}.`);
  await expectNone('After the stop', () => target.processes());
}
