import { ArrowDownFromLine, ArrowUpFromLine } from 'lucide-react';
import { counted } from '../../ui/counted';
import { useAction } from '../../ui/form';
import { Alert } from '../../ui/states';
import type { Gap } from './rows';

const STEP = 20;
const MOST_AT_ONCE = 1000;

const BUTTON = 'flex h-7 cursor-pointer items-center px-3 -outline-offset-2! hover:bg-ink/6 hover:text-ink';

export function GapRow({ gap, expand }: { gap: Gap; expand: (part: Gap) => Promise<string | undefined> }) {
  const { refusal, run } = useAction();
  const show = (from: number, count: number) => () => run(() => expand({ ...gap, from, count }));
  const { from, count, isFirst, isLast } = gap;
  return (
    <div className="flex items-center bg-sunken text-xs text-muted">
      <span className="flex justify-center md:w-24">
        {count > STEP && !isFirst && (
          <button
            type="button"
            aria-label={`Show the next ${STEP} lines`}
            className={BUTTON}
            onClick={show(from, STEP)}
          >
            <ArrowDownFromLine />
          </button>
        )}
        {count > STEP && !isLast && (
          <button
            type="button"
            aria-label={`Show the ${STEP} lines before`}
            className={BUTTON}
            onClick={show(from + count - STEP, STEP)}
          >
            <ArrowUpFromLine />
          </button>
        )}
      </span>
      <button type="button" className={BUTTON} onClick={show(from, Math.min(count, MOST_AT_ONCE))}>
        Show {count > MOST_AT_ONCE && `${MOST_AT_ONCE.toLocaleString('en')} of `}
        {counted(count, 'unchanged line')}
      </button>
      <Alert message={refusal} />
    </div>
  );
}
