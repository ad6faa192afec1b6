-- CreateTable
CREATE TABLE "Delivery" (
    "cardId" TEXT NOT NULL,
    "boardKey" TEXT NOT NULL,
    "state" TEXT,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "pullRequest" INTEGER,

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("cardId")
);

-- CreateIndex
CREATE INDEX "Delivery_state_boardKey_since_idx" ON "Delivery"("state", "boardKey", "since");

-- CreateIndex
CREATE INDEX "Delivery_boardKey_pullRequest_idx" ON "Delivery"("boardKey", "pullRequest");

-- AddForeignKey
ALTER TABLE "Delivery" ADD CONSTRAINT "Delivery_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- Matched as text, because Postgres's JSON operators fail on some strings that a card may hold.
INSERT INTO "Delivery" ("cardId", "boardKey", state, since)
SELECT id, "boardKey", 'ready', now() FROM "Card" WHERE strpos(progress::text, '"delivery":{"state":"ready"') > 0;
