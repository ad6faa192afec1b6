import { Schema, TEXT } from '../documents/schema.js';
import { LAST_TIME, SESSION_ROOM as ROOM, type FoundSession } from './session.js';

export const MAX_UPLOADED = 500;

/** Sessions that a person's machine has found in its stores. */
export interface Upload {
  machine: string;
  sessions: FoundSession[];
}

const text = { type: 'string' };
const time = { type: 'number', minimum: 0, maximum: LAST_TIME };

export const uploadSchema = new Schema<Upload>({
  type: 'object',
  required: ['machine', 'sessions'],
  properties: {
    machine: { ...text, maxLength: ROOM.machine },
    sessions: {
      type: 'array',
      maxItems: MAX_UPLOADED,
      items: {
        type: 'object',
        required: ['agent', 'id', 'cwd', 'title', 'firstPrompt', 'startedAt', 'updatedAt'],
        properties: {
          agent: { ...TEXT, maxLength: ROOM.agent },
          id: { ...TEXT, maxLength: ROOM.id },
          cwd: { ...text, maxLength: ROOM.cwd },
          title: text,
          firstPrompt: text,
          branch: { type: ['string', 'null'], maxLength: ROOM.branch },
          startedAt: time,
          updatedAt: time,
        },
      },
    },
  },
});
