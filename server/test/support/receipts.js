import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** What `sluice verify --json` says of a landed card's receipt. */
export async function verifyReceipt(sluice, cardId, repo) {
  const [receipt, key] = await Promise.all([sluice.cli('card', 'receipt', cardId), sluice.cli('key')]);
  writeFileSync(join(sluice.folder, 'sluice.pem'), key.stdout);
  const verifying = ['verify', '-', '--repo', repo, '--key', 'sluice.pem', '--json'];
  return (await sluice.cli(...verifying, { input: receipt.stdout })).json;
}
