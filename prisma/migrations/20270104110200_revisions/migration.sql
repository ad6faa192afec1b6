-- CreateTable
CREATE TABLE "Revision" (
    "cardId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "by" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "changed" TEXT[],
    "sections" JSON NOT NULL,

    CONSTRAINT "Revision_pkey" PRIMARY KEY ("cardId","number")
);

-- AddForeignKey
ALTER TABLE "Revision" ADD CONSTRAINT "Revision_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- What a stored card holds is its first revision. Its history says who wrote that.
INSERT INTO "Revision" SELECT id, 1, 'Sluice', now(), '{}', sections FROM "Card";

CREATE TRIGGER "Revision_append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "Revision"
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
