-- CreateTable
CREATE TABLE "CheckStart" (
    "cardId" TEXT NOT NULL,
    "tree" TEXT NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "CheckStart_pkey" PRIMARY KEY ("cardId")
);
