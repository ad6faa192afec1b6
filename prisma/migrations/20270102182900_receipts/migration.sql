-- CreateTable
CREATE TABLE "Receipt" (
    "cardId" TEXT NOT NULL,
    "envelope" TEXT NOT NULL,
    "publicKey" TEXT NOT NULL,

    CONSTRAINT "Receipt_pkey" PRIMARY KEY ("cardId")
);

-- AddForeignKey
ALTER TABLE "Receipt" ADD CONSTRAINT "Receipt_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

CREATE TRIGGER "Receipt_append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "Receipt"
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
