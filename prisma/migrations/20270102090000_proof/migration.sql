-- AlterTable
ALTER TABLE "Board" ADD COLUMN     "keptFiles" JSON NOT NULL DEFAULT '{}';

-- CreateTable
CREATE TABLE "Artifact" (
    "id" TEXT NOT NULL,
    "cardId" TEXT NOT NULL,
    "mediaType" TEXT NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "Artifact_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CiReport" (
    "id" BIGSERIAL NOT NULL,
    "boardKey" TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "report" JSON NOT NULL,
    "by" TEXT NOT NULL,
    "madeAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "CiReport_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CheckResult" (
    "boardKey" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "result" JSON NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "CheckResult_pkey" PRIMARY KEY ("boardKey","key")
);

-- CreateIndex
CREATE UNIQUE INDEX "CiReport_boardKey_commit_digest_key" ON "CiReport"("boardKey", "commit", "digest");

-- CreateIndex
CREATE INDEX "CheckResult_boardKey_at_idx" ON "CheckResult"("boardKey", "at");

-- AddForeignKey
ALTER TABLE "Artifact" ADD CONSTRAINT "Artifact_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- Spliced as text, because jsonb refuses some strings that json holds.
UPDATE "Card" SET progress = (
  '{"begun":' || EXISTS (SELECT FROM "Evidence" WHERE "cardId" = "Card".id) || ',"floor":null,"rewrittenBy":null,"waivers":[],'
  || substr(progress::text, 2)
)::json;
