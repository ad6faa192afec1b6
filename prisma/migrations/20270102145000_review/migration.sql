-- CreateTable
CREATE TABLE "ShownCommit" (
    "cardId" TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    "base" TEXT NOT NULL,

    CONSTRAINT "ShownCommit_pkey" PRIMARY KEY ("cardId","commit")
);

-- CreateTable
CREATE TABLE "Look" (
    "cardId" TEXT NOT NULL,
    "personId" TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Look_pkey" PRIMARY KEY ("cardId","personId","commit")
);

-- CreateTable
CREATE TABLE "Tick" (
    "cardId" TEXT NOT NULL,
    "personId" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,

    CONSTRAINT "Tick_pkey" PRIMARY KEY ("cardId","personId","fingerprint")
);

-- CreateTable
CREATE TABLE "DraftComment" (
    "cardId" TEXT NOT NULL,
    "personId" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "comment" JSON NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "DraftComment_pkey" PRIMARY KEY ("cardId","personId","id")
);
