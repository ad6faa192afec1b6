-- CreateTable
CREATE TABLE "CardLink" (
    "cardId" TEXT NOT NULL,
    "onId" TEXT NOT NULL,
    "seen" INTEGER,

    CONSTRAINT "CardLink_pkey" PRIMARY KEY ("cardId","onId")
);

-- CreateIndex
CREATE INDEX "CardLink_onId_idx" ON "CardLink"("onId");

-- AddForeignKey
ALTER TABLE "CardLink" ADD CONSTRAINT "CardLink_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
