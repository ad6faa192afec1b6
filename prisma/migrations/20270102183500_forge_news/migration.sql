-- CreateTable
CREATE TABLE "ForgeChecks" (
    "boardKey" TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    "checks" JSON NOT NULL,
    "changedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ForgeChecks_pkey" PRIMARY KEY ("boardKey","commit")
);

-- CreateTable
CREATE TABLE "ForgeWebhook" (
    "boardKey" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ForgeWebhook_pkey" PRIMARY KEY ("boardKey","id")
);

-- CreateIndex
CREATE INDEX "ForgeWebhook_at_idx" ON "ForgeWebhook"("at");
