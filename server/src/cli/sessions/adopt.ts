import type { AdoptionPreview } from '../../api/graphql/adoption.types.js';
import type { WholeCardView } from '../../app/cards/card.reader.js';
import { oneLine } from '../../protocol/text.js';
import { mutate, query, REFUSAL } from '../client.js';
import { CARD } from '../commands/card-fields.js';
import { Failure, output } from '../output.js';
import { sessionOnServer } from './sharing.js';

interface Options {
  agent?: string;
  branch?: string;
  commits: boolean;
  repository?: string;
  title?: string;
  description?: string;
  dryRun?: true;
}

const WISH =
  '$key: String!, $board: String!, $branch: String, $repository: String, $title: String, $description: String';
const GIVEN =
  'key: $key, boardId: $board, branch: $branch, repository: $repository, title: $title, description: $description';

const PREVIEW = `query (${WISH}) {
  result: adoptionPreview(${GIVEN}) { title description repository branch commit commits notes obstacle }
}`;

const ADOPT = `mutation (${WISH}) {
  result: adoptAgentSession(${GIVEN}) { ... on Card { ${CARD} } ${REFUSAL} }
}`;

export async function adoptSession(typed: string, board: string, options: Options): Promise<void> {
  const { agent, commits, repository, title, description, dryRun } = options;
  // As an unset shell variable gives. To the server it would mean no commits.
  if (options.branch?.trim() === '') throw new Failure('invalid', 'Name a branch, or use --no-commits.');
  const { key } = await sessionOnServer(typed, agent);
  const wish = { key, board, branch: commits ? options.branch : '', repository, title, description };
  const preview = await query<AdoptionPreview>(PREVIEW, wish);
  if (dryRun) {
    const verdict = preview.obstacle ?? `It would become a card: ${oneLine(preview.title)}`;
    output.result(preview, [...preview.notes, verdict].join('\n'));
    if (preview.obstacle) process.exitCode = 1;
    return;
  }
  const card = await mutate<WholeCardView>(ADOPT, wish);
  for (const note of preview.notes) output.say(note);
  output.result(card, `Created ${card.id} in ${card.lane}: ${oneLine(card.title)}`);
}
