-- CreateTable
CREATE TABLE "ForgeConnection" (
    "boardKey" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "repository" TEXT NOT NULL,
    "cloneUrl" TEXT NOT NULL,
    "sealed" BYTEA NOT NULL,
    "appId" TEXT,
    "importLabel" TEXT,
    "pollSeconds" INTEGER NOT NULL,
    "connectedBy" TEXT NOT NULL,
    "connectedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ForgeConnection_pkey" PRIMARY KEY ("boardKey")
);

-- AddForeignKey
ALTER TABLE "ForgeConnection" ADD CONSTRAINT "ForgeConnection_boardKey_fkey" FOREIGN KEY ("boardKey") REFERENCES "Board"("key") ON DELETE RESTRICT ON UPDATE CASCADE;
