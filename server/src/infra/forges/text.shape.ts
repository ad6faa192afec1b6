import { z } from 'zod';

/** Forges leave an empty text out, or send null for it. */
export const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');
