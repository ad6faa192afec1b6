-- CreateTable
CREATE TABLE "AgentModel" (
    "id" TEXT NOT NULL,
    "api" TEXT NOT NULL,
    "endpoint" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "context" INTEGER,
    "inputPrice" DOUBLE PRECISION,
    "outputPrice" DOUBLE PRECISION,
    "sealed" BYTEA,

    CONSTRAINT "AgentModel_pkey" PRIMARY KEY ("id")
);
