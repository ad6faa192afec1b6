// Every GraphQL operation, asked for every field below it, and every MCP tool.
import { buildSchema } from 'graphql';
import { TOOLS_OF_RUNS } from '../../server/dist/api/mcp/run-tools.js';
import { callGraphql, callMcp } from '../../server/test/support/roles/calls.js';
import { printedSchema } from '../../server/test/support/schema.js';
import { requireRows } from './comparison.js';
import { SCENES } from './scenes.js';

/** Postgres may change its plan for a prepared statement at the sixth call. */
const ROUNDS = 11;

/** A subscription is timed from a new socket to its first message. */
export async function apiTrials({ sluice }) {
  const schema = buildSchema(await printedSchema(sluice));
  const { tools } = JSON.parse((await callMcp(sluice.owner, 'tools/list')).text).result;

  return Object.entries(SCENES).flatMap(([kind, table]) => {
    if (kind === 'tool') {
      requireRows(kind, [...tools.map(({ name }) => name), ...Object.keys(TOOLS_OF_RUNS)], table);
      const call = (client, name, args) => callMcp(client, 'tools/call', { name, arguments: args });
      return trialsOf(kind, table, ['agent token', 'run'], call);
    }
    const fields = schema.getRootType(kind).getFields();
    requireRows(kind, Object.keys(fields), table);
    return trialsOf(kind, table, ['owner'], (client, name, args) => callGraphql(client, kind, fields[name], args, 25));
  });
}

async function ask(client, query, variables) {
  const answer = await client.request(query, variables);
  return { refusal: answer.error, text: JSON.stringify(answer) };
}

const trialsOf = (kind, table, callers, call) =>
  Object.entries(table).map(
    ([name, { who, argumentsFor, afterwards, answers, as, query, rounds = ROUNDS, isLast }]) => ({
      title: `${kind} ${name}${answers ? ' (refused)' : ''}`,
      rounds,
      isLast,
      async play(stage, timed) {
        const caller = callers.find((one) => who.includes(one)) ?? who[0];
        const client = as ? (await as(stage)).client : stage.callers[caller];
        const args = await argumentsFor(stage, caller);
        const { refusal, text } = await timed(() =>
          query ? ask(client, query, args) : call(client, name.split(',')[0], args),
        );
        if (refusal !== answers || text.includes('"isError":true')) throw new Error(text.slice(0, 1000));
        await afterwards?.(stage, args);
        return text;
      },
    }),
  );
