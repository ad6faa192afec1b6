-- AlterTable
ALTER TABLE "Node" ADD COLUMN     "folders" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "publicUrl" TEXT;

-- CreateTable
CREATE TABLE "SigningKey" (
    "id" TEXT NOT NULL,
    "sealed" BYTEA NOT NULL,
    "keptBy" TEXT NOT NULL,
    "place" INTEGER NOT NULL,

    CONSTRAINT "SigningKey_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "KeptRef_commit_idx" ON "KeptRef"("commit");
CREATE TRIGGER "WebhookTarget_notice" AFTER INSERT OR UPDATE OF "events", "whyOff" OR DELETE ON "WebhookTarget"
  FOR EACH ROW EXECUTE FUNCTION notify_change('webhooks', 'boardKey');

CREATE FUNCTION notify_connections() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('sluice', 'connections all');
  RETURN NULL;
END $$;

CREATE TRIGGER "ForgeConnection_notice" AFTER INSERT OR UPDATE OR DELETE ON "ForgeConnection"
  EXECUTE FUNCTION notify_connections();
