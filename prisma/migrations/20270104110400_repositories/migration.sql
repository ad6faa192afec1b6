-- CreateTable
CREATE TABLE "Repository" (
    "boardKey" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "repo" TEXT NOT NULL,
    "base" TEXT NOT NULL,
    "folder" TEXT NOT NULL,
    "keptFiles" JSON NOT NULL DEFAULT '{}',
    "deliverBy" TEXT,
    "addedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "removedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Repository_pkey" PRIMARY KEY ("boardKey","name")
);

ALTER TABLE "Repository" ADD CONSTRAINT "Repository_boardKey_fkey" FOREIGN KEY ("boardKey") REFERENCES "Board"("key") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "Card" ADD COLUMN "repository" TEXT;
ALTER TABLE "Card" ADD CONSTRAINT "Card_boardKey_repository_fkey" FOREIGN KEY ("boardKey", "repository") REFERENCES "Repository"("boardKey", "name") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "Checkpoint" ADD COLUMN "repository" TEXT;

-- The key of a board's first repository is the board's own, so every stored row keeps its value.
ALTER TABLE "CiReport" RENAME COLUMN "boardKey" TO "repositoryKey";
ALTER INDEX "CiReport_boardKey_commit_digest_key" RENAME TO "CiReport_repositoryKey_commit_digest_key";
ALTER TABLE "CheckResult" RENAME COLUMN "boardKey" TO "repositoryKey";
ALTER INDEX "CheckResult_boardKey_at_idx" RENAME TO "CheckResult_repositoryKey_at_idx";
ALTER TABLE "ForgeChecks" RENAME COLUMN "boardKey" TO "repositoryKey";
ALTER TABLE "ForgeWebhook" RENAME COLUMN "boardKey" TO "repositoryKey";

ALTER TABLE "ForgeConnection" ADD COLUMN "repositoryKey" TEXT;
UPDATE "ForgeConnection" SET "repositoryKey" = "boardKey";
ALTER TABLE "ForgeConnection" DROP CONSTRAINT "ForgeConnection_pkey", ADD CONSTRAINT "ForgeConnection_pkey" PRIMARY KEY ("repositoryKey");
