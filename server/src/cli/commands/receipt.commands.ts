import type { Command } from 'commander';
import type { PublicKey, Receipt } from '../../app/receipts/receipts.js';
import { query } from '../client.js';
import { output } from '../output.js';

export function addKeyCommand(program: Command): void {
  program
    .command('key')
    .description('print the public key that verifies receipts')
    .option('--card <id>', "the key that signed this card's receipt, if it has been replaced since")
    .action(showKey);
}

const receiptOf = (id: string) =>
  query<Receipt>('query ($id: String!) { result: receipt(cardId: $id) { envelope key { id pem } } }', { id });

async function showKey({ card }: { card?: string }): Promise<void> {
  const { id, pem } =
    card === undefined ? await query<PublicKey>('{ result: receiptKey { id pem } }') : (await receiptOf(card)).key;
  output.result({ publicKey: pem, keyid: id }, pem);
}

/** The stored bytes, which are one JSON value as they are. */
export async function showReceipt(id: string): Promise<void> {
  process.stdout.write(`${(await receiptOf(id)).envelope}\n`);
}
