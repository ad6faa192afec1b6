import type { Command } from 'commander';
import { EVENT_TYPES } from '../../protocol/webhooks/event-types.js';
import { mutate, query, REFUSAL } from '../client.js';
import { output, table } from '../output.js';
import { readSecret } from '../secret-input.js';
import { addWebhookLogCommands } from './webhook-log.js';

interface Webhook {
  name: string;
  format: string;
  host: string;
  events: string[];
  allowPrivate: boolean;
  enabled: boolean;
  trouble: string | null;
  pending: number;
  failed: number;
  secret?: string | null;
}

interface Settings {
  url?: string;
  events?: string[];
  allowPrivate?: boolean;
  enabled?: boolean;
}

const FIELDS = 'name format host events allowPrivate enabled trouble pending failed setBy setAt';
const RESULT = `{ ... on Webhook { ${FIELDS} secret } ${REFUSAL} }`;

const EVENTS = 'types, or families such as "run.*", with commas between';
const ALLOWANCE = 'let it reach loopback and private addresses (for admins of the whole server)';

const EXAMPLES = `
Examples:
  sluice webhook add SHOP https://example.com/sluice --events "delivery.*,card.moved"
  sluice webhook add SHOP - < slack-url.txt      keeps a secret URL out of the shell's history`;

const choices = (text: string, earlier: string[] = []) => [...earlier, ...(text.match(/[^\s,]+/g) ?? [])];

const urlFrom = async (text: string | undefined) => (text === '-' ? readSecret('URL') : text);

export function addWebhookCommands(program: Command): void {
  const webhook = program.command('webhook').description("send a board's events to Slack, WeCom or a URL of yours");
  const onOne = (verb: string, description: string) =>
    webhook.command(verb).description(description).argument('<key>', 'the board').argument('<name>', 'the webhook');

  webhook
    .command('add')
    .description('add a webhook, and show its signing secret this once')
    .argument('<key>', 'the board')
    .argument('<url>', 'where to post, or - to read that from standard input')
    .option('--name <name>', '(default: its service or host)')
    .option('--format <format>', 'standard, slack or wecom (default: told from the URL)')
    .option('--events <list>', `${EVENTS} (default: all, or for a chat service card.needs_person)`, choices)
    .option('--allow-private', ALLOWANCE)
    .addHelpText('after', EXAMPLES)
    .action(add);
  webhook.command('list').description('list the webhooks, and how each is doing').argument('<key>').action(list);
  webhook.command('events').description('list the types of event').action(listEvents);
  onOne('set', "change a webhook's URL, events or allowance")
    .option('--url <url>', 'where to post, or - to read that from standard input')
    .option('--events <list>', EVENTS, choices)
    .option('--allow-private', ALLOWANCE)
    .option('--no-allow-private', 'take that allowance back')
    .action(set);
  onOne('disable', 'send it nothing for now').action((key: string, name: string) => set(key, name, { enabled: false }));
  onOne('enable', 'send to it again').action((key: string, name: string) => set(key, name, { enabled: true }));
  onOne('rotate', 'make a new signing secret; the former one also signs for a day').action(rotate);
  onOne('remove', 'remove a webhook, with its log and its pending messages').action(remove);
  addWebhookLogCommands(webhook);
}

async function add(key: string, url: string, options: Settings & { name?: string; format?: string }): Promise<void> {
  const added = await mutate<Webhook>(
    `mutation ($key: String!, $url: String!, $name: String, $format: String, $events: [String!], $allowPrivate: Boolean) {
      result: addWebhook(boardId: $key, url: $url, name: $name, format: $format, events: $events, allowPrivate: $allowPrivate) ${RESULT}
    }`,
    { key, ...options, url: await urlFrom(url) },
  );
  const secret = added.secret ? `Its signing secret is shown only this once:\n\n  ${added.secret}\n\n` : '';
  output.result(added, `Added ${summaryOf(added)}\n${secret}Try it with: sluice webhook test ${key} ${added.name}`);
}

async function set(key: string, name: string, settings: Settings): Promise<void> {
  const changed = await mutate<Webhook>(
    `mutation ($key: String!, $name: String!, $url: String, $events: [String!], $allowPrivate: Boolean, $enabled: Boolean) {
      result: updateWebhook(boardId: $key, name: $name, url: $url, events: $events, allowPrivate: $allowPrivate, enabled: $enabled) ${RESULT}
    }`,
    { key, name, ...settings, url: await urlFrom(settings.url) },
  );
  output.result(changed, `Saved ${summaryOf(changed)}`);
}

const eventsOf = ({ events }: Webhook) => (events.includes('*') ? 'all events' : events.join(', '));

const summaryOf = (webhook: Webhook) =>
  `${webhook.name}, which ${webhook.enabled ? 'sends' : 'is off, and would send'} ${eventsOf(webhook)} to ${webhook.host}.`;

const change = (mutation: string, key: string, name: string) =>
  mutate<Webhook>(
    `mutation ($key: String!, $name: String!) { result: ${mutation}(boardId: $key, name: $name) ${RESULT} }`,
    {
      key,
      name,
    },
  );

async function rotate(key: string, name: string): Promise<void> {
  const rotated = await change('rotateWebhookSecret', key, name);
  const secret = `The new signing secret is shown only this once:\n\n  ${rotated.secret}`;
  output.result(rotated, `${secret}\n\nFor 24 hours, messages are signed with the former one too.`);
}

async function remove(key: string, name: string): Promise<void> {
  output.result(await change('removeWebhook', key, name), `Removed ${name}.`);
}

async function list(key: string): Promise<void> {
  const all = await query<Webhook[]>(`query ($key: String!) { result: webhooks(boardId: $key) { ${FIELDS} } }`, {
    key,
  });
  const rows = all.map((one) => [
    one.name,
    one.format,
    one.allowPrivate ? `${one.host} (private allowed)` : one.host,
    eventsOf(one),
    String(one.pending),
    String(one.failed),
    `${one.enabled ? 'on' : 'off'}${one.trouble ? `: ${one.trouble}` : ''}`,
  ]);
  const heading = ['NAME', 'FORMAT', 'HOST', 'EVENTS', 'PENDING', 'FAILED', 'STATE'];
  const none = `No webhooks. Add one with: sluice webhook add ${key} URL`;
  output.result(all, rows.length > 0 ? table([heading, ...rows]) : none);
}

function listEvents(): void {
  const rows = Object.entries(EVENT_TYPES);
  output.result(
    rows.map(([type, when]) => ({ type, when })),
    table([['TYPE', 'WHEN'], ...rows]),
  );
}
