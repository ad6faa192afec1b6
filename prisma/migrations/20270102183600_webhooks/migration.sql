-- CreateTable
CREATE TABLE "WebhookTarget" (
    "id" TEXT NOT NULL,
    "boardKey" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "format" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "sealed" BYTEA NOT NULL,
    "events" TEXT[],
    "allowPrivate" BOOLEAN NOT NULL,
    "whyOff" TEXT,
    "restsUntil" TIMESTAMPTZ(3),
    "setBy" TEXT NOT NULL,
    "setAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "WebhookTarget_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "WebhookMessage" (
    "seq" BIGSERIAL NOT NULL,
    "id" TEXT NOT NULL,
    "targetId" TEXT NOT NULL,
    "cardId" TEXT,
    "event" JSON NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "state" TEXT NOT NULL,
    "triesLeft" INTEGER NOT NULL,
    "dueAt" TIMESTAMPTZ(3),
    "attempts" JSON NOT NULL DEFAULT '[]',

    CONSTRAINT "WebhookMessage_pkey" PRIMARY KEY ("seq")
);

-- CreateIndex
CREATE UNIQUE INDEX "WebhookTarget_boardKey_name_key" ON "WebhookTarget"("boardKey", "name");

-- CreateIndex
CREATE UNIQUE INDEX "WebhookMessage_id_key" ON "WebhookMessage"("id");

-- CreateIndex
CREATE INDEX "WebhookMessage_state_targetId_dueAt_seq_idx" ON "WebhookMessage"("state", "targetId", "dueAt", "seq");

-- CreateIndex
CREATE INDEX "WebhookMessage_targetId_seq_idx" ON "WebhookMessage"("targetId", "seq");

-- AddForeignKey
ALTER TABLE "WebhookMessage" ADD CONSTRAINT "WebhookMessage_targetId_fkey" FOREIGN KEY ("targetId") REFERENCES "WebhookTarget"("id") ON DELETE CASCADE ON UPDATE CASCADE;
