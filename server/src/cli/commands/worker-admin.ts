import type { Command } from 'commander';
import { mutate, REFUSAL } from '../client.js';
import { output } from '../output.js';

export function addWorkerAdmin(worker: Command): void {
  worker
    .command('drain')
    .description('have a worker let its runs end, hand its cards over and exit')
    .argument('<name>', 'its name, or its id')
    .action((name: string) => ask('drainWorker', name, 'is draining, and exits when its runs and checks have ended'));
  worker
    .command('remove')
    .description('forget a worker that is not running; its cards go to others now')
    .argument('<name>', 'its name, or its id')
    .action((name: string) => ask('removeWorker', name, 'is removed'));
}

async function ask(mutation: string, id: string, outcome: string): Promise<void> {
  const worker = await mutate<{ id: string; name: string }>(
    `mutation ($id: String!) { result: ${mutation}(id: $id) { ... on NamedWorker { id name } ${REFUSAL} } }`,
    { id },
  );
  output.result(worker, `${worker.name} ${outcome}.`);
}
