-- AlterTable
ALTER TABLE "Card" ADD COLUMN     "needsPersonSince" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "Mention" (
    "id" BIGSERIAL NOT NULL,
    "personId" TEXT NOT NULL,
    "cardId" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "text" JSON NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Mention_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Mention_personId_id_idx" ON "Mention"("personId", "id");

-- CreateIndex
CREATE INDEX "Card_needsPersonSince_idx" ON "Card"("needsPersonSince");

-- AddForeignKey
ALTER TABLE "Mention" ADD CONSTRAINT "Mention_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- As text, because JSON operators refuse a NUL. Inside a JSON string a quote is escaped, so only the key can match.
UPDATE "Card" SET "needsPersonSince" = coalesce((SELECT max(at) FROM "Event" WHERE "cardId" = "Card".id), now())
WHERE progress::text LIKE '%"attention":{%'
  AND progress::text !~ '"attention":\{"reason":"(wip|usage_limit|day_budget)"';
