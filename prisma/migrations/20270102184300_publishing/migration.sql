-- AlterTable
ALTER TABLE "Delivery" ADD COLUMN     "publishAt" TIMESTAMPTZ(3);

-- CreateIndex
CREATE INDEX "Delivery_publishAt_idx" ON "Delivery"("publishAt");
