-- CreateTable
CREATE TABLE "TerminalGrant" (
    "holderId" TEXT NOT NULL,
    "boardKey" TEXT NOT NULL,

    CONSTRAINT "TerminalGrant_pkey" PRIMARY KEY ("holderId","boardKey")
);
