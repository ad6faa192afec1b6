-- CreateTable
CREATE TABLE "ImportedIssue" (
    "boardKey" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "cardId" TEXT NOT NULL,
    "closeAt" TIMESTAMPTZ(3),

    CONSTRAINT "ImportedIssue_pkey" PRIMARY KEY ("boardKey","source","number")
);

-- CreateIndex
CREATE UNIQUE INDEX "ImportedIssue_cardId_key" ON "ImportedIssue"("cardId");

-- CreateIndex
CREATE INDEX "ImportedIssue_closeAt_idx" ON "ImportedIssue"("closeAt");

-- AddForeignKey
ALTER TABLE "ImportedIssue" ADD CONSTRAINT "ImportedIssue_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
