-- CreateTable
CREATE TABLE "AuditEntry" (
    "id" BIGSERIAL NOT NULL,
    "boardKey" TEXT NOT NULL,
    "cardId" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "data" JSON NOT NULL,

    CONSTRAINT "AuditEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Secret" (
    "boardKey" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "givenTo" TEXT NOT NULL,
    "sealed" BYTEA NOT NULL,
    "setBy" TEXT NOT NULL,
    "setAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Secret_pkey" PRIMARY KEY ("boardKey","name")
);

-- CreateIndex
CREATE INDEX "AuditEntry_boardKey_id_idx" ON "AuditEntry"("boardKey", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_cardId_id_idx" ON "AuditEntry"("cardId", "id");

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END $$;

CREATE TRIGGER "AuditEntry_append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "AuditEntry"
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
