-- CreateTable
CREATE TABLE "AgentSession" (
    "key" TEXT NOT NULL,
    "ownerId" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "cwd" TEXT NOT NULL DEFAULT '',
    "title" TEXT NOT NULL DEFAULT '',
    "firstPrompt" TEXT NOT NULL DEFAULT '',
    "branch" TEXT,
    "machine" TEXT NOT NULL DEFAULT '',
    "isLocal" BOOLEAN NOT NULL DEFAULT false,
    "mark" TEXT NOT NULL DEFAULT '',
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,
    "state" TEXT NOT NULL DEFAULT 'past',
    "heardAt" TIMESTAMPTZ(3),
    "stamp" DOUBLE PRECISION,
    "lastPrompt" TEXT NOT NULL DEFAULT '',
    "asks" TEXT NOT NULL DEFAULT '',
    "call" TEXT,
    "terminal" TEXT,
    "sharedWith" TEXT,
    "cardId" TEXT,

    CONSTRAINT "AgentSession_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "SessionKey" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "ownerId" TEXT NOT NULL,
    "machine" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastUsedAt" TIMESTAMPTZ(3),

    CONSTRAINT "SessionKey_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "AgentSession_ownerId_state_idx" ON "AgentSession"("ownerId", "state");

-- CreateIndex
CREATE INDEX "AgentSession_sharedWith_idx" ON "AgentSession"("sharedWith");

-- CreateIndex
CREATE UNIQUE INDEX "SessionKey_hash_key" ON "SessionKey"("hash");
