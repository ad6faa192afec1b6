-- AlterTable
ALTER TABLE "Card" ADD COLUMN     "workerId" TEXT;

-- AlterTable
ALTER TABLE "Checkpoint" ADD COLUMN     "heldAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP;

-- CreateTable
CREATE TABLE "Node" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "serves" BOOLEAN NOT NULL,
    "works" BOOLEAN NOT NULL,
    "leads" BOOLEAN NOT NULL DEFAULT false,
    "state" TEXT NOT NULL DEFAULT 'starting',
    "offer" JSON NOT NULL DEFAULT '{}',
    "version" TEXT NOT NULL,
    "keyPrint" TEXT,
    "startedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "seenAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Node_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "KeptRef" (
    "id" SERIAL NOT NULL,
    "folder" TEXT NOT NULL,
    "cardId" TEXT NOT NULL,
    "ref" TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    "base" TEXT NOT NULL,
    "hasPack" BOOLEAN NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "KeptRef_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PackPart" (
    "refId" INTEGER NOT NULL,
    "place" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "PackPart_pkey" PRIMARY KEY ("refId","place")
);

-- CreateIndex
CREATE INDEX "KeptRef_folder_cardId_id_idx" ON "KeptRef"("folder", "cardId", "id");

-- CreateIndex
CREATE INDEX "Card_workerId_idx" ON "Card"("workerId");

-- AddForeignKey
ALTER TABLE "PackPart" ADD CONSTRAINT "PackPart_refId_fkey" FOREIGN KEY ("refId") REFERENCES "KeptRef"("id") ON DELETE CASCADE ON UPDATE CASCADE;

UPDATE "Checkpoint" SET "heldAt" = at;

-- Packs are compressed already.
ALTER TABLE "PackPart" ALTER COLUMN bytes SET STORAGE EXTERNAL;
