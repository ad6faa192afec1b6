-- CreateTable
CREATE TABLE "Removal" (
    "cardId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Removal_pkey" PRIMARY KEY ("cardId","kind")
);

-- CreateIndex
CREATE INDEX "Artifact_cardId_idx" ON "Artifact"("cardId");

-- AddForeignKey
ALTER TABLE "Removal" ADD CONSTRAINT "Removal_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
