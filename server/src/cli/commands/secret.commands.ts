import type { Command } from 'commander';
import { denySecretName, RECIPIENTS } from '../../protocol/permissions/board-secret.js';
import { oneOf } from '../arguments.js';
import { mutate, query, REFUSAL } from '../client.js';
import { Failure, output, table } from '../output.js';
import { readSecret } from '../secret-input.js';

interface Secret {
  name: string;
  givenTo: string;
  setBy: string;
  setAt: string;
  usable: boolean;
}

const FIELDS = 'name givenTo setBy setAt usable';

const EXAMPLES = `
Examples:
  sluice secret set SHOP NPM_TOKEN --for both      asks for the value, and does not show it
  sluice secret set SHOP SIGNING_KEY < key.pem     for a value of several lines`;

export function addSecretCommands(program: Command): void {
  const secret = program.command('secret').description("set, list and remove a board's secrets");
  secret
    .command('set')
    .description('keep a value from standard input, and give it to commands as an environment variable')
    .argument('<key>', 'the board')
    .argument('<name>', 'the variable')
    .option('--for <whom>', 'agents, checks (set-up too) or both (default: as it was, or agents)', oneOf(RECIPIENTS))
    .addHelpText('after', EXAMPLES)
    .action(setSecret);
  secret.command('list').description('list the secrets, without their values').argument('<key>').action(listSecrets);
  secret.command('remove').description('remove a secret').argument('<key>').argument('<name>').action(removeSecret);
}

async function setSecret(key: string, name: string, options: { for?: string }): Promise<void> {
  const refusal = denySecretName(name);
  if (refusal) throw new Failure(refusal.code, refusal.message);
  const value = await readSecret(`Value of ${name}`);
  const secret = await mutate<Secret>(
    `mutation ($key: String!, $name: String!, $value: String!, $givenTo: String) {
      result: setSecret(boardId: $key, name: $name, value: $value, givenTo: $givenTo) {
        ... on Secret { ${FIELDS} } ${REFUSAL}
      }
    }`,
    { key, name, value, givenTo: options.for },
  );
  const whom = secret.givenTo === 'both' ? 'agents and checks' : secret.givenTo;
  output.result(secret, `Set ${name}, for the ${whom} that start from now on.`);
}

async function listSecrets(key: string): Promise<void> {
  const secrets = await query<Secret[]>(`query ($key: String!) { result: secrets(boardId: $key) { ${FIELDS} } }`, {
    key,
  });
  const rows = secrets.map(({ name, givenTo, setBy, setAt, usable }) => [
    name,
    givenTo,
    setBy,
    setAt,
    usable ? '' : 'its key is lost: set it again',
  ]);
  const none = `No secrets. Add one with: sluice secret set ${key} NAME`;
  output.result(secrets, rows.length > 0 ? table([['NAME', 'FOR', 'SET BY', 'AT', ''], ...rows]) : none);
}

async function removeSecret(key: string, name: string): Promise<void> {
  const secret = await mutate<Secret>(
    `mutation ($key: String!, $name: String!) {
      result: removeSecret(boardId: $key, name: $name) { ... on Secret { ${FIELDS} } ${REFUSAL} }
    }`,
    { key, name },
  );
  output.result(secret, `Removed ${name}.`);
}
