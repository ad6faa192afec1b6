-- CreateTable
CREATE TABLE "Mark" (
    "boardKey" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "place" INTEGER NOT NULL,
    "repository" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "day" INTEGER NOT NULL,
    "value" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "Mark_pkey" PRIMARY KEY ("boardKey","number","place")
);

-- CreateTable
CREATE TABLE "MarkSum" (
    "boardKey" TEXT NOT NULL,
    "day" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "repository" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "total" DECIMAL(30,9) NOT NULL,

    CONSTRAINT "MarkSum_pkey" PRIMARY KEY ("boardKey","day","kind","name","repository")
);

-- CreateTable
CREATE TABLE "UncountedCard" (
    "boardKey" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "dueAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "UncountedCard_pkey" PRIMARY KEY ("boardKey","number")
);

-- CreateTable
CREATE TABLE "UnseenEvents" (
    "id" BIGSERIAL NOT NULL,
    "first" BIGINT NOT NULL,
    "last" BIGINT NOT NULL,

    CONSTRAINT "UnseenEvents_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Mark_figure_idx" ON "Mark"("boardKey", "kind", "name", "day", "repository", "number", "value");

-- Nothing has been seen yet, so the history that is already stored is counted like any other.
INSERT INTO "UnseenEvents" (first, last) VALUES (1, 9223372036854775807);
