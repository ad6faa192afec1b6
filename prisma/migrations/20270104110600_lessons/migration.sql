-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "heldById" TEXT;

-- CreateTable
CREATE TABLE "Lesson" (
    "id" SERIAL NOT NULL,
    "boardKey" TEXT NOT NULL,
    "repository" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "paths" TEXT[],
    "wordings" TEXT[],
    "cardId" TEXT,
    "cause" TEXT,
    "by" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "decidedBy" TEXT,

    CONSTRAINT "Lesson_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Lesson_boardKey_state_repository_idx" ON "Lesson"("boardKey", "state", "repository");

-- CreateIndex
CREATE INDEX "Lesson_cardId_idx" ON "Lesson"("cardId");

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_heldById_fkey" FOREIGN KEY ("heldById") REFERENCES "Run"("id") ON DELETE SET NULL ON UPDATE CASCADE;
