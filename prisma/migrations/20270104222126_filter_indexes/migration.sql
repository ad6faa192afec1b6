CREATE INDEX "AuditEntry_boardKey_at_id_idx" ON "AuditEntry"("boardKey", "at", "id");
CREATE INDEX "Card_labels_idx" ON "Card" USING GIN ("labels");

-- Each holds only the rows that are rare, so that writing any other costs nothing more.
CREATE INDEX "AuditEntry_denials_idx" ON "AuditEntry"("id") WHERE strpos(data::text, '"decision":"deny"') > 0;
CREATE INDEX "Card_assigned_idx" ON "Card"("assigneeId") WHERE "assigneeId" IS NOT NULL;
CREATE INDEX "Card_prioritised_idx" ON "Card"("priority") WHERE "priority" <> 'medium';
CREATE INDEX "Card_repository_idx" ON "Card"("boardKey", "repository") WHERE "repository" IS NOT NULL;
