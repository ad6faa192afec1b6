import type { Command } from 'commander';
import type { ConnectionSettings, NewConnection } from '../../app/forge/connection.input.js';
import type { Connected } from '../../app/forge/connection.service.js';
import type { ConnectionView } from '../../app/forge/connection.views.js';
import { FORGE_KINDS } from '../../infra/forges/forge.js';
import { agrees } from '../agrees.js';
import { oneOf, readText, wholeNumber } from '../arguments.js';
import { mutate, query, REFUSAL } from '../client.js';
import { localTime } from '../local-time.js';
import { output, table } from '../output.js';
import { readSecret } from '../secret-input.js';

const FIELDS = `boardId kind url repository issuesOnly appId importLabel pollSeconds connectedBy connectedAt webhookUrl
  canCreateWebhook polledAt webhookAt failure failingSince limitedUntil`;
const CONNECTION = `... on ForgeConnection { ${FIELDS} } ${REFUSAL}`;
const CONNECTED = `... on Connected { connection { ${FIELDS} } webhookSecret notes } ${REFUSAL}`;

const EXAMPLES = `
Examples:
  sluice forge connect SHOP                                  asks for a token, and does not show it
  gh auth token | sluice forge connect SHOP
  sluice forge connect SHOP/api                              the board's repository api
  sluice forge connect SHOP --app-id 1234 --key-file app.pem
  sluice forge connect SHOP --kind gitea --url https://git.example.com --repository team/shop`;

type ConnectOptions = Omit<NewConnection, 'token' | 'privateKey'> & { keyFile?: string };

export function addForgeCommands(program: Command): void {
  const forge = program.command('forge').description('connect a board to GitHub, GitLab, Gitea or Forgejo');
  const about = (name: string, description: string) =>
    forge
      .command(name)
      .description(description)
      .argument('<key>', 'the board, or BOARD/NAME for another repository than its first');
  const connect = about('connect', 'try a token from standard input, keep it, and deliver by pull request')
    .option('--kind <kind>', `${FORGE_KINDS.join(', ')} (default: guessed)`, oneOf(FORGE_KINDS))
    .option('--url <url>', "where the forge is (default: from the board's repository, or its origin)")
    .option('--repository <path>', 'the repository there, such as team/shop (default: likewise)')
    .option('--app-id <id>', 'a GitHub App, in place of a token')
    .option('--key-file <file>', "the App's private key")
    .option('--issues-only', 'only import issues, and go on delivering by push')
    .option('--allow-http', 'send the credential unencrypted, to a forge that has no https')
    .addHelpText('after', EXAMPLES)
    .action(connectForge);
  const set = about('set', 'change what is imported, and how often the forge is asked').action(configureForge);
  for (const command of [connect, set]) {
    command
      .option('--import-label <label>', "make a card of each open issue with this label; '' imports none")
      .option('--poll-seconds <n>', 'how often to ask the forge for news (60 at first)', wholeNumber(1, 86_400));
  }
  about('webhook', 'create the webhook on the forge')
    .option('--by-hand', 'print its URL and a new secret, to enter on the forge yourself')
    .action(setUpWebhook);
  about('show', 'print the connection, and how the forge has been answering').action(showForge);
  about('disconnect', 'forget the credential, and deliver by push again').action(disconnectForge);
}

async function connectForge(key: string, { keyFile, ...options }: ConnectOptions, command: Command): Promise<void> {
  if ((keyFile === undefined) !== (options.appId === undefined))
    command.error('error: --app-id and --key-file go together');
  const secret = keyFile === undefined ? { token: await readSecret('Token') } : { privateKey: await readText(keyFile) };
  const connected = await mutate<Connected>(
    `mutation ($key: String!, $forge: ForgeInput!) { result: connectForge(boardId: $key, forge: $forge) { ${CONNECTED} } }`,
    { key, forge: { ...options, ...secret } },
  );
  const { connection, webhookSecret, notes } = connected;
  const { boardId, url, repository, issuesOnly, canCreateWebhook, pollSeconds } = connection;
  const use = issuesOnly ? 'for issues only' : 'and delivers by pull request';
  const lines = [`${boardId} is connected to ${url}/${repository}, ${use}.`, ...notes];
  if (webhookSecret && !canCreateWebhook) {
    const polling = `The forge is asked for news every ${pollSeconds} s. If it can reach this server, a webhook is quicker.`;
    lines.push('', polling, byHand(connection, webhookSecret));
  }
  output.result(connected, lines.join('\n'));
  if (!webhookSecret || !canCreateWebhook) return;
  if (await agrees(`Create a webhook there, to ${connection.webhookUrl}? [y/N] `)) await setUpWebhook(boardId, {});
  else output.note(`To hear of changes at once, and not every ${pollSeconds} s: sluice forge webhook ${boardId}`);
}

const byHand = ({ webhookUrl }: ConnectionView, secret: string) =>
  `Enter these on the forge, with the content type application/json. The secret is shown only this once.
  URL     ${webhookUrl}
  Secret  ${secret}`;

async function setUpWebhook(key: string, options: { byHand?: true }): Promise<void> {
  const result = await mutate<Connected>(
    `mutation ($key: String!, $byHand: Boolean) { result: setUpForgeWebhook(boardId: $key, byHand: $byHand) { ${CONNECTED} } }`,
    { key, ...options },
  );
  const { connection, webhookSecret } = result;
  const created = `The forge now sends its webhooks to ${connection.webhookUrl}.`;
  output.result(result, webhookSecret ? byHand(connection, webhookSecret) : created);
}

async function configureForge(key: string, settings: ConnectionSettings): Promise<void> {
  const connection = await mutate<ConnectionView>(
    `mutation ($key: String!, $importLabel: String, $pollSeconds: Int) {
      result: configureForge(boardId: $key, importLabel: $importLabel, pollSeconds: $pollSeconds) { ${CONNECTION} }
    }`,
    { key, ...settings },
  );
  output.result(connection, describe(connection));
}

async function showForge(key: string): Promise<void> {
  const operation = `query ($key: String!) { result: forge(boardId: $key) { ${FIELDS} } }`;
  const connection = await query<ConnectionView | null>(operation, { key });
  output.result(connection, connection ? describe(connection) : `No forge. Add one with: sluice forge connect ${key}`);
}

async function disconnectForge(key: string): Promise<void> {
  const connection = await mutate<ConnectionView>(
    `mutation ($key: String!) { result: disconnectForge(boardId: $key) { ${CONNECTION} } }`,
    { key },
  );
  const rest = `Its credential and webhook stay on ${connection.url} until you remove them there.`;
  output.result(connection, `${connection.boardId} is disconnected, and delivers by push. ${rest}`);
}

function describe(connection: ConnectionView): string {
  const { kind, url, repository, appId, failure, failingSince, limitedUntil } = connection;
  const when = (time: string | null) => (time ? localTime(time) : 'none since the server started');
  const credential = appId ? `App ${appId}` : 'a token';
  return table([
    ['Repository', `${url}/${repository} (${kind})`],
    ['Used for', connection.issuesOnly ? 'issues only' : 'pull requests and issues'],
    ['Credential', `${credential}, set by ${connection.connectedBy} at ${localTime(connection.connectedAt)}`],
    ['Import label', connection.importLabel ?? 'none'],
    ['Last poll', `${when(connection.polledAt)} (every ${connection.pollSeconds} s)`],
    ['Webhook URL', connection.webhookUrl],
    ['Last webhook', when(connection.webhookAt)],
    ...(failure ? [['FAILING', `${failingSince ? `since ${localTime(failingSince)}: ` : ''}${failure}`]] : []),
    ...(limitedUntil ? [['Rate limited', `until ${localTime(limitedUntil)}`]] : []),
  ]);
}
