-- CreateTable
CREATE TABLE "Board" (
    "key" TEXT NOT NULL,
    "repo" TEXT NOT NULL,
    "base" TEXT NOT NULL,
    "folder" TEXT NOT NULL,
    "workflowId" TEXT NOT NULL,
    "workflowSource" TEXT,
    "agent" TEXT,
    "executor" TEXT NOT NULL,
    "manual" BOOLEAN NOT NULL,
    "maxRuns" INTEGER NOT NULL,
    "lastCardNumber" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Board_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Card" (
    "id" TEXT NOT NULL,
    "boardKey" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "lane" TEXT NOT NULL,
    "rank" DOUBLE PRECISION NOT NULL,
    "title" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "priority" TEXT NOT NULL,
    "labels" TEXT[],
    "sections" JSON NOT NULL,
    "progress" JSON NOT NULL,
    "waitsFor" TEXT,

    CONSTRAINT "Card_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Event" (
    "id" BIGSERIAL NOT NULL,
    "cardId" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "type" TEXT NOT NULL,
    "actor" JSON NOT NULL,
    "data" JSON NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Event_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Evidence" (
    "id" BIGSERIAL NOT NULL,
    "cardId" TEXT NOT NULL,
    "record" JSON NOT NULL,
    "detail" JSON NOT NULL,

    CONSTRAINT "Evidence_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL,
    "cardId" TEXT NOT NULL,
    "boardKey" TEXT NOT NULL,
    "lane" TEXT NOT NULL,
    "specialist" TEXT,
    "agent" TEXT,
    "holder" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "holdsSlot" BOOLEAN NOT NULL,
    "urgency" INTEGER NOT NULL,
    "message" TEXT,
    "tokenHash" TEXT,
    "queuedAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3),
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "TranscriptEntry" (
    "runId" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "data" JSON NOT NULL,

    CONSTRAINT "TranscriptEntry_pkey" PRIMARY KEY ("runId","seq")
);

-- CreateTable
CREATE TABLE "Outbox" (
    "id" TEXT NOT NULL,
    "job" JSON NOT NULL,

    CONSTRAINT "Outbox_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Agent" (
    "id" TEXT NOT NULL,
    "definition" JSON NOT NULL,

    CONSTRAINT "Agent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Token" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "boardKey" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SignIn" (
    "hash" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "tokenId" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SignIn_pkey" PRIMARY KEY ("hash")
);

-- CreateIndex
CREATE INDEX "Card_boardKey_lane_rank_idx" ON "Card"("boardKey", "lane", "rank");

-- CreateIndex
CREATE INDEX "Card_waitsFor_boardKey_lane_idx" ON "Card"("waitsFor", "boardKey", "lane");

-- CreateIndex
CREATE UNIQUE INDEX "Card_boardKey_number_key" ON "Card"("boardKey", "number");

-- CreateIndex
CREATE INDEX "Event_cardId_id_idx" ON "Event"("cardId", "id");

-- CreateIndex
CREATE INDEX "Evidence_cardId_id_idx" ON "Evidence"("cardId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Run_tokenHash_key" ON "Run"("tokenHash");

-- CreateIndex
CREATE INDEX "Run_cardId_queuedAt_idx" ON "Run"("cardId", "queuedAt");

-- CreateIndex
CREATE INDEX "Run_state_boardKey_urgency_queuedAt_idx" ON "Run"("state", "boardKey", "urgency", "queuedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Token_hash_key" ON "Token"("hash");

-- AddForeignKey
ALTER TABLE "Card" ADD CONSTRAINT "Card_boardKey_fkey" FOREIGN KEY ("boardKey") REFERENCES "Board"("key") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Event" ADD CONSTRAINT "Event_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Evidence" ADD CONSTRAINT "Evidence_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TranscriptEntry" ADD CONSTRAINT "TranscriptEntry_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_boardKey_fkey" FOREIGN KEY ("boardKey") REFERENCES "Board"("key") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SignIn" ADD CONSTRAINT "SignIn_tokenId_fkey" FOREIGN KEY ("tokenId") REFERENCES "Token"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
