-- DropIndex
DROP INDEX "Run_state_boardKey_urgency_queuedAt_idx";

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "cardNumber" INTEGER,
ADD COLUMN     "heldUntil" TIMESTAMPTZ(3),
ADD COLUMN     "leaseUntil" TIMESTAMPTZ(3),
ADD COLUMN     "listedTools" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "model" TEXT,
ADD COLUMN     "seconds" DOUBLE PRECISION NOT NULL DEFAULT 0,
ADD COLUMN     "tokens" DOUBLE PRECISION,
ADD COLUMN     "usd" DOUBLE PRECISION;

-- CreateTable
CREATE TABLE "DailyUsage" (
    "boardKey" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "seconds" DOUBLE PRECISION NOT NULL,
    "tokens" DOUBLE PRECISION,
    "usd" DOUBLE PRECISION,

    CONSTRAINT "DailyUsage_pkey" PRIMARY KEY ("boardKey","day")
);

-- CreateTable
CREATE TABLE "AgentPause" (
    "agent" TEXT NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,
    "strikes" INTEGER NOT NULL,
    "message" TEXT NOT NULL,

    CONSTRAINT "AgentPause_pkey" PRIMARY KEY ("agent")
);

-- CreateIndex
CREATE INDEX "Run_state_boardKey_urgency_cardNumber_idx" ON "Run"("state", "boardKey", "urgency", "cardNumber");

UPDATE "Run" SET "cardNumber" = number FROM "Card" WHERE "Card".id = "cardId";
ALTER TABLE "Run" ALTER COLUMN "cardNumber" SET NOT NULL;

-- Spliced as text, because jsonb refuses some strings that json holds. A quote inside a string is escaped, so only a
-- run's own key can match.
UPDATE "Card" SET progress = (
  '{"failures":[],"session":null,'
  || substr(replace(progress::text, ',"parked":', ',"hold":null,"inbox":[],"denials":0,"parked":'), 2)
)::json;
