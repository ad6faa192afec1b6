-- CreateTable
CREATE TABLE "Checkpoint" (
    "cardId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "runId" TEXT,
    "why" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "commit" TEXT NOT NULL,
    "merging" TEXT,
    "files" TEXT NOT NULL,
    "branch" TEXT,
    "uncommitted" INTEGER NOT NULL,
    "paths" TEXT[],
    "edited" TEXT[],
    "omitted" TEXT[],
    "fingerprint" TEXT NOT NULL,

    CONSTRAINT "Checkpoint_pkey" PRIMARY KEY ("cardId","number")
);

-- AddForeignKey
ALTER TABLE "Checkpoint" ADD CONSTRAINT "Checkpoint_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
