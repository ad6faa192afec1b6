ALTER TABLE "Board" ADD COLUMN "workflowChange" TEXT,
ADD COLUMN "workflowFollows" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN "workflowRevision" INTEGER NOT NULL DEFAULT 1,
ADD COLUMN "workflowTrouble" TEXT;
