import type pg from 'pg';
import { deliveryOf } from '../../protocol/settings/delivery.js';
import type { Settings } from '../../protocol/settings/settings.js';

const WHY_OFF = 'It was turned off when a backup was restored.';

/** Which boards to pause: `some` is those that would push by themselves. With `none`, webhooks stay on too. */
export type Caution = 'none' | 'some' | 'all';

export interface Held {
  pausedBoards: string[];
  disabledWebhooks: { board: string; name: string }[];
}

const BOARDS = `SELECT key, settings,
    EXISTS (SELECT FROM "ForgeConnection" WHERE "boardKey" = key)
      OR EXISTS (SELECT FROM "Delivery" WHERE "boardKey" = key AND (state = 'queued' OR "publishAt" IS NOT NULL)) AS owes
  FROM "Board" WHERE NOT paused ORDER BY key`;

/** The original may still be running, or may since have taken an order back. So the copy sends nothing out unasked. */
export async function holdBack(client: pg.Client, caution: Caution): Promise<Held> {
  if (caution === 'none') return { pausedBoards: [], disabledWebhooks: [] };
  const { rows: boards } = await client.query<{ key: string; settings: Settings; owes: boolean }>(BOARDS);
  const pausedBoards = boards
    .filter((board) => caution === 'all' || board.owes || deliveryOf(board).start !== 'person')
    .map(({ key }) => key);
  await client.query('UPDATE "Board" SET paused = true WHERE key = ANY($1)', [pausedBoards]);
  const { rows: disabledWebhooks } = await client.query<Held['disabledWebhooks'][number]>(
    'UPDATE "WebhookTarget" SET "whyOff" = $1 WHERE "whyOff" IS NULL RETURNING "boardKey" AS board, name',
    [WHY_OFF],
  );
  return { pausedBoards, disabledWebhooks };
}
