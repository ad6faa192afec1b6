import { Download } from 'lucide-react';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { Group } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { download } from './download';
import { RECEIPT_KEY } from './receipts.operations';

export function ReceiptKey() {
  const reading = useQuery(RECEIPT_KEY, {});
  const pem = reading.data?.receiptKey.pem;
  return (
    <Group
      title="Receipts"
      lead="Each landed card has a signed receipt. With this public key, anyone can check one offline."
      action={
        pem && (
          <Button onClick={() => download('sluice.pem', pem)}>
            <Download /> Download key
          </Button>
        )
      }
    >
      <Reading of={reading} what="the key">
        {({ receiptKey }) => (
          <>
            <pre className="rounded-lg border bg-sunken px-3.5 py-2.5 font-mono text-xs/5 break-all whitespace-pre-wrap select-all">
              {receiptKey.pem.trim()}
            </pre>
            <p className="text-xs/5 text-muted">
              <code>sluice verify RECEIPT_FILE --repo . --key sluice.pem</code>
            </p>
          </>
        )}
      </Reading>
    </Group>
  );
}
