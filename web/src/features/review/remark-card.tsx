import { ScanSearch } from 'lucide-react';
import { request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Sentence } from '../../ui/sentence';
import { Avatar, Tag, Time } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import { DISCARD_DRAFT, whyNotSaved, type Remark } from './review.operations';
import { Spelled } from '../../ui/spelled';
import type { Boxes } from './use-boxes';

interface Props {
  cardId: string;
  remark: Remark;
  isOnLine: boolean;
  boxes: Boxes;
  reload: () => void;
}

export function RemarkCard({ cardId, remark, isOnLine, boxes, reload }: Props) {
  const { id, kind, label, by, at, text, quote, path, side, line, outdated } = remark;
  const { refusal, run } = useAction();
  const discard = () => run(() => request(DISCARD_DRAFT, { cardId, id }).then(whyNotSaved), reload);
  return (
    <article
      aria-label={kind === 'finding' ? 'Finding' : 'Comment'}
      className={`max-w-3xl space-y-1 rounded-lg border bg-page px-3 py-2 ${kind === 'draft' ? 'border-dashed border-edge' : ''}`}
    >
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs">
        {kind === 'finding' ? <ScanSearch className="m-0.75 text-muted" /> : <Avatar name={by} />}
        <span className="font-medium">{by}</span>
        {kind === 'finding' && <span className="text-muted">Reviewer's finding</span>}
        {label && <span className={label === 'bug' ? 'font-medium text-bad' : 'text-muted'}>{label}</span>}
        {kind === 'draft' ? <Tag>draft</Tag> : <Time at={at} />}
        {outdated && <Tag>outdated</Tag>}
        {kind === 'draft' && path !== null && side !== null && line !== null && (
          <span className="-my-1 -mr-2 ml-auto flex">
            <Button look="quiet" onClick={() => boxes.open({ path, side, line }, id)}>
              Edit
            </Button>
            <Button look="quiet" onClick={discard}>
              Delete
            </Button>
          </span>
        )}
      </div>
      {!isOnLine && path !== null && <Spot path={path} line={line} />}
      {quote && (outdated || !isOnLine) && (
        <blockquote className="border-l-2 pl-2 font-mono text-xs/5 whitespace-pre-wrap text-muted">
          <Spelled text={quote.trimStart()} />
        </blockquote>
      )}
      <p className="whitespace-pre-wrap">
        <Sentence text={text} />
      </p>
      <Alert message={refusal} />
    </article>
  );
}

export function Spot({ path, line }: { path: string; line: number | null }) {
  return (
    <code className="block text-xs text-muted">
      <Spelled text={line === null ? path : `${path}:${line}`} />
    </code>
  );
}
