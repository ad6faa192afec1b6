// What a board's cards and runs leave behind in other tables, made up to match those that it has.
import { must } from '../server/test/support/board.js';

const WEBHOOK = `mutation ($key: String!) { addWebhook(boardId: $key, name: "history", url: "https://a.invalid/", enabled: false) {
  ... on Refusal { code message } } }`;

/** With no space around its colons, as the server writes it. */
const DECISION = `json_strip_nulls(json_build_object('card', "cardId", 'run', id, 'decision', CASE WHEN "cardNumber" % 200 = 0 THEN 'deny' ELSE 'allow' END,
  'by', 'default', 'act', 'run npm test', 'why', 'No rule names it.', 'kind', 'execute',
  'title', 'npm test', 'command', 'npm test', 'paths', json_build_array()))`;

const ENDED_RUNS = `"Run" WHERE "boardKey" = $1 AND "endedAt" IS NOT NULL`;

const STATEMENTS = [
  `INSERT INTO "AuditEntry" ("boardKey", "cardId", at, data)
   SELECT $1, "cardId", "endedAt", ${DECISION} FROM ${ENDED_RUNS} ORDER BY "endedAt"`,

  `INSERT INTO "DailyUsage" SELECT $1, to_char("endedAt", 'YYYY-MM-DD'), count(*) * 300, count(*) * 40000, sum(usd)
   FROM ${ENDED_RUNS} GROUP BY 2 ON CONFLICT DO NOTHING`,

  // As many as the log keeps.
  `INSERT INTO "WebhookMessage" (id, "targetId", "cardId", event, at, state, "triesLeft", attempts)
   SELECT 'msg_' || md5(card.id), target.id, card.id, json_build_object('type', 'card.created', 'timestamp', now(), 'data',
       json_build_object('board', $1::text, 'card', json_build_object('id', card.id, 'title', title, 'lane', lane, 'version', 1),
         'by', json_build_object('name', 'member', 'role', 'member'), 'message', 'Created.')),
     now(), 'sent', 0, json_build_array(json_build_object('at', now(), 'ms', 40, 'status', 200, 'error', NULL, 'answer', 'ok'))
   FROM "Card" card JOIN "WebhookTarget" target USING ("boardKey") WHERE "boardKey" = $1 AND name = 'history'
   ORDER BY number DESC LIMIT 5000`,
];

const MENTIONS = `INSERT INTO "Mention" ("personId", "cardId", by, text, at)
  SELECT person, id, 'builder', '"Could you look at this?"', now() FROM "Card", unnest($2::text[]) AS person
  WHERE "boardKey" = $1 AND number % 25 = 0 ORDER BY number`;

/** The audit log, daily usage, the log of a webhook that is off, and mentions of the owner and of the board's person. */
export async function storeTraces({ sluice, key, person }) {
  await must(sluice.owner.request(WEBHOOK, { key }));
  for (const statement of STATEMENTS) await sluice.sql(statement, [key]);
  const people = await Promise.all([sluice.owner, person].map((client) => must(client.request('{ me { id } }'))));
  await sluice.sql(MENTIONS, [key, people.map(({ id }) => id)]);
}
