-- As a trigger, notify_change('TOPIC', 'COLUMN') tells every node "TOPIC KEY" with the commit. The key is that column of the row.
CREATE FUNCTION notify_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  key text;
BEGIN
  EXECUTE format('SELECT ($1).%I::text', TG_ARGV[1]) INTO key USING CASE TG_OP WHEN 'DELETE' THEN OLD ELSE NEW END;
  PERFORM pg_notify('sluice', TG_ARGV[0] || ' ' || key);
  RETURN NULL;
END $$;

-- Each new card takes a number from its board's row, and that is no change to the board.
CREATE TRIGGER "Board_notice" AFTER UPDATE ON "Board"
  FOR EACH ROW WHEN (OLD."lastCardNumber" = NEW."lastCardNumber") EXECUTE FUNCTION notify_change('board', 'key');

CREATE TRIGGER "Repository_notice" AFTER INSERT OR UPDATE OR DELETE ON "Repository"
  FOR EACH ROW EXECUTE FUNCTION notify_change('board', 'boardKey');

CREATE TRIGGER "Secret_notice" AFTER INSERT OR UPDATE OR DELETE ON "Secret"
  FOR EACH ROW EXECUTE FUNCTION notify_change('secrets', 'boardKey');
