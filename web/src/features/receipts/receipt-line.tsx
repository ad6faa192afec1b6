import { ReceiptText } from 'lucide-react';
import { request } from '../../graphql/request';
import { useAction } from '../../ui/form';
import { Alert } from '../../ui/states';
import { Line } from '../delivery/line';
import { download } from './download';
import { RECEIPT } from './receipts.operations';

export function ReceiptLine({ cardId }: { cardId: string }) {
  const { refusal, run } = useAction();
  async function save() {
    const { data, problem } = await request(RECEIPT, { cardId });
    if (data) download(`${cardId}.receipt.json`, `${data.receipt.envelope}\n`);
    return problem?.message;
  }
  return (
    <Line icon={<ReceiptText />}>
      <button type="button" className="cursor-pointer link" onClick={() => run(save)}>
        Download the signed receipt
      </button>
      <Alert message={refusal} />
    </Line>
  );
}
