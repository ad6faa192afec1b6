/** SQL for the cards that had two runs at once, or one run started twice. */
export const OVERLAPPING_RUNS = `
  WITH span AS (
    SELECT "Run".id, "Run"."cardId", tstzrange(at, "endedAt") AS time
    FROM "Event" JOIN "Run" ON "Run".id = data->>'runId' WHERE type = 'run_started'
  )
  SELECT a."cardId" FROM span a JOIN span b ON a."cardId" = b."cardId" AND a.id < b.id AND a.time && b.time
  UNION SELECT "cardId" FROM span GROUP BY "cardId", id HAVING count(*) > 1`;
