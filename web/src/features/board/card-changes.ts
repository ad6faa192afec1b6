import { refusalIn, request } from '../../graphql/request';
import { ARCHIVE_CARD, ASSIGN_CARD, PAUSE_CARD, RESTORE_CARD, RESUME_CARD, UPDATE_CARD } from '../card/edit.operations';

// Each answers why it was refused, or undefined.
export const assignCard = (cardId: string, personId: string | null) =>
  request(ASSIGN_CARD, { cardId, personId }).then(refusalIn);
export const setPriority = (cardId: string, priority: string) =>
  request(UPDATE_CARD, { cardId, fields: { priority } }).then(refusalIn);
export const archiveCard = (cardId: string) => request(ARCHIVE_CARD, { cardId }).then(refusalIn);
export const restoreCard = (cardId: string) => request(RESTORE_CARD, { cardId }).then(refusalIn);
export const pauseCard = (cardId: string) => request(PAUSE_CARD, { cardId }).then(refusalIn);
export const resumeCard = (cardId: string) => request(RESUME_CARD, { cardId }).then(refusalIn);
