ALTER TABLE "Board" ADD COLUMN "paused" BOOLEAN NOT NULL DEFAULT false;

-- A rank was a time, or a fraction between two. It keeps the time, and its place in the old order breaks ties.
DROP INDEX "Card_boardKey_lane_rank_idx";
ALTER TABLE "Card" RENAME COLUMN "rank" TO "oldRank";
ALTER TABLE "Card" ADD COLUMN "rank" TEXT COLLATE "C",
ADD COLUMN "archived" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN "assigneeId" TEXT;
UPDATE "Card" SET rank = lpad(to_hex(greatest(floor("oldRank"), 1)::bigint), 12, '0') || lpad(to_hex(place), 12, '0')
FROM (SELECT id, row_number() OVER (ORDER BY "oldRank", number) AS place FROM "Card") AS ordered
WHERE ordered.id = "Card".id;
ALTER TABLE "Card" DROP COLUMN "oldRank", ALTER COLUMN "rank" SET NOT NULL;
CREATE INDEX "Card_boardKey_archived_lane_rank_idx" ON "Card"("boardKey", "archived", "lane", "rank");

DROP INDEX "Run_state_boardKey_urgency_cardNumber_idx";
ALTER TABLE "Run" ADD COLUMN "rank" TEXT COLLATE "C" NOT NULL DEFAULT '',
ADD COLUMN "stage" INTEGER NOT NULL DEFAULT 0;
UPDATE "Run" SET rank = "Card".rank FROM "Card" WHERE "Card".id = "cardId" AND "endedAt" IS NULL;
CREATE INDEX "Run_queue_idx" ON "Run"("state", "boardKey", "urgency", "stage" DESC, "rank", "cardNumber");

CREATE TABLE "Tally" (
    "boardKey" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "shard" INTEGER NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "Tally_pkey" PRIMARY KEY ("boardKey","kind","name","shard")
) WITH (fillfactor = 50);

-- The tallies that one card counts in. Labels change seldom, and a board has many, so they get fewer shards.
CREATE FUNCTION tallies_of(number INTEGER, archived BOOLEAN, lane TEXT, labels TEXT[])
RETURNS TABLE (kind TEXT, name TEXT, shard INTEGER) LANGUAGE sql IMMUTABLE AS $$
    SELECT 'lane', lane, number % 64 WHERE NOT archived
    UNION ALL SELECT DISTINCT 'label', label, number % 8 FROM unnest(labels) AS label WHERE NOT archived
$$;

-- Rows are locked in one order, so that two cards that move opposite ways cannot deadlock.
CREATE FUNCTION keep_tallies() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO "Tally" ("boardKey", kind, name, shard, count)
    SELECT coalesce(NEW."boardKey", OLD."boardKey"), kind, name, shard, sum(change) FROM (
        SELECT *, 1 AS change FROM tallies_of(NEW.number, NEW.archived, NEW.lane, NEW.labels)
        UNION ALL SELECT *, -1 FROM tallies_of(OLD.number, OLD.archived, OLD.lane, OLD.labels)
    ) AS changes
    GROUP BY kind, name, shard HAVING sum(change) <> 0 ORDER BY kind, name
    ON CONFLICT ("boardKey", kind, name, shard) DO UPDATE SET count = "Tally".count + excluded.count;
    RETURN NULL;
END $$;

CREATE TRIGGER "Card_tallied" AFTER INSERT OR DELETE ON "Card" FOR EACH ROW EXECUTE FUNCTION keep_tallies();
CREATE TRIGGER "Card_retallied" AFTER UPDATE ON "Card" FOR EACH ROW
    WHEN ((OLD.archived, OLD.lane, OLD.labels) IS DISTINCT FROM (NEW.archived, NEW.lane, NEW.labels))
    EXECUTE FUNCTION keep_tallies();

INSERT INTO "Tally" ("boardKey", kind, name, shard, count)
SELECT "boardKey", kind, name, shard, count(*) FROM "Card", tallies_of(number, archived, lane, labels)
GROUP BY "boardKey", kind, name, shard;
