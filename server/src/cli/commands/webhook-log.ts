import type { Command } from 'commander';
import { oneLine } from '../../protocol/text.js';
import { oneOf, wholeNumber } from '../arguments.js';
import { mutate, query, REFUSAL } from '../client.js';
import { localTime } from '../local-time.js';
import { output, table } from '../output.js';

interface Message {
  id: string;
  webhook: string;
  type: string;
  card: string | null;
  at: string;
  state: string;
  error: string | null;
  nextAttemptAt: string | null;
  attempts: { ms: number; status: number | null; answer: string }[];
}

interface Page {
  messages: Message[];
  next: string | null;
}

const FIELDS = 'id webhook type card at state error nextAttemptAt attempts { at ms status error answer } body';
const RESULT = `{ ... on WebhookMessage { ${FIELDS} } ${REFUSAL} }`;

const PAGE = `query ($key: String!, $name: String, $state: String, $after: String) {
  result: webhookLog(boardId: $key, name: $name, state: $state, after: $after) { messages { ${FIELDS} } next }
}`;

export function addWebhookLogCommands(webhook: Command): void {
  webhook
    .command('test')
    .description('send a test message, and exit 1 unless it is taken')
    .argument('<key>', 'the board')
    .argument('<name>', 'the webhook')
    .action(sendTest);
  webhook
    .command('log')
    .description('list messages, newest first (with --json, their bodies and attempts too)')
    .argument('<key>', 'the board')
    .argument('[name]', 'only this webhook')
    .option('--state <state>', 'pending, sent or failed', oneOf(['pending', 'sent', 'failed']))
    .option('--limit <count>', 'how many', wholeNumber(1, 15_000), 50)
    .action(printLog);
  webhook
    .command('redeliver')
    .description('send a message again now, with the same webhook-id')
    .argument('<key>', 'the board')
    .argument('[id]', 'the message, from the log')
    .option('--failed <name>', 'instead, queue again all failed messages of this webhook')
    .action((key: string, id: string | undefined, { failed }: { failed?: string }, command: Command) => {
      if (id !== undefined && failed === undefined) return redeliver(key, id);
      if (id === undefined && failed !== undefined) return redeliverFailed(key, failed);
      return command.error("error: give either a message's id or --failed NAME");
    });
}

async function sendTest(key: string, name: string): Promise<void> {
  const operation = `mutation ($key: String!, $name: String!) { result: testWebhook(boardId: $key, name: $name) ${RESULT} }`;
  tellOutcome(await mutate<Message>(operation, { key, name }));
}

async function redeliver(key: string, id: string): Promise<void> {
  const operation = `mutation ($key: String!, $id: String!) { result: redeliverMessage(boardId: $key, id: $id) ${RESULT} }`;
  tellOutcome(await mutate<Message>(operation, { key, id }));
}

function tellOutcome(message: Message): void {
  const { webhook, state, error, nextAttemptAt, attempts } = message;
  const { status, ms, answer } = attempts.at(-1) ?? {};
  if (state === 'sent') {
    output.result(message, `${webhook} took it: ${status}, in ${ms} ms.`);
    return;
  }
  process.exitCode = 1;
  const lines = [
    `${webhook} did not take it. ${error ?? 'The server is stopping.'}`,
    answer && `  ${oneLine(answer)}`,
    nextAttemptAt && `It will be tried again at ${localTime(nextAttemptAt)}.`,
  ];
  output.result(message, lines.filter(Boolean).join('\n'));
}

async function redeliverFailed(key: string, name: string): Promise<void> {
  const webhook = await mutate<{ pending: number; enabled: boolean }>(
    `mutation ($key: String!, $name: String!) {
      result: redeliverFailed(boardId: $key, name: $name) { ... on Webhook { name enabled pending failed } ${REFUSAL} }
    }`,
    { key, name },
  );
  const hint = webhook.enabled ? '' : ` It is off. To send them: sluice webhook enable ${key} ${name}`;
  output.result(webhook, `${name} has ${webhook.pending} pending.${hint}`);
}

async function printLog(key: string, name: string | undefined, { state, limit }: { state?: string; limit: number }) {
  const messages: Message[] = [];
  let after: string | null = null;
  do {
    const page: Page = await query<Page>(PAGE, { key, name, state, after });
    messages.push(...page.messages.slice(0, limit - messages.length));
    after = page.next;
  } while (after && messages.length < limit);

  const heading = ['ID', 'AT', 'WEBHOOK', 'EVENT', 'CARD', 'STATE', 'TRIES', 'RESULT'];
  output.result(messages, messages.length > 0 ? table([heading, ...messages.map(rowOf)]) : 'No messages.');
}

function rowOf({ id, at, webhook, type, card, state, error, nextAttemptAt, attempts }: Message): string[] {
  const last = attempts.at(-1);
  const outcome = error ?? (last ? `${last.status}, in ${last.ms} ms` : '');
  const next = nextAttemptAt ? ` Next at ${localTime(nextAttemptAt)}.` : '';
  return [id, localTime(at), webhook, type, card ?? '', state, String(attempts.length), outcome + next];
}
