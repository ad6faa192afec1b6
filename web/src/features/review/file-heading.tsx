import { ChevronRight, MessageSquare } from 'lucide-react';
import { Tag } from '../../ui/stamps';
import { LineCounts } from './line-counts';
import type { ChangedFile } from './review.operations';
import { Spelled } from '../../ui/spelled';

const MODES: Partial<Record<string, string>> = {
  '100644': 'plain file',
  '100755': 'executable',
  '120000': 'symlink',
  '160000': 'submodule',
};

function tagsOf({ status, kind, oldMode, newMode }: ChangedFile): string[] {
  const [before, after] = [oldMode, newMode].map((mode) => mode && (MODES[mode] ?? mode));
  const mode = before && after && before !== after ? `${before} → ${after}` : (after ?? before);
  return [status, mode, kind === 'binary' ? kind : null].flatMap((tag) =>
    !tag || tag === 'modified' || tag === 'plain file' ? [] : tag,
  );
}

interface Props {
  file: ChangedFile;
  remarks: number;
  isFolded: boolean;
  isTicked: boolean;
  onFold: () => void;
  onTick: (ticked: boolean) => void;
}

export function FileHeading({ file, remarks, isFolded, isTicked, onFold, onTick }: Props) {
  const name = file.oldPath === null ? file.path : `${file.oldPath} → ${file.path}`;
  return (
    <div className="flex h-9 items-center gap-2 border-t bg-page pl-2 whitespace-nowrap shadow-[0_1px_0_var(--color-line)]">
      <h2 className="flex min-w-0">
        <button
          type="button"
          aria-expanded={!isFolded}
          title={name}
          className="flex h-8 min-w-0 cursor-pointer items-center gap-1.5 rounded px-1.5"
          onClick={onFold}
        >
          <ChevronRight className={`text-muted ${isFolded ? '' : 'rotate-90'}`} />
          {/* Right to left, so that a long path loses its start and keeps the file's name. */}
          <code dir="rtl" className={`truncate font-medium ${isTicked ? 'text-muted' : ''}`}>
            <bdi dir="ltr">
              <Spelled text={name} />
            </bdi>
          </code>
        </button>
      </h2>
      {tagsOf(file).map((tag) => (
        <Tag key={tag}>{tag}</Tag>
      ))}
      <span className="flex-1" />
      <RemarkCount count={remarks} />
      <LineCounts {...file} />
      <label className="flex h-full shrink-0 cursor-pointer items-center gap-1.5 pr-4 pl-2 text-xs text-muted">
        <input
          type="checkbox"
          aria-label={`Read ${file.path}`}
          className="size-3.5 accent-ink pointer-coarse:size-5"
          checked={isTicked}
          onChange={({ target }) => {
            onTick(target.checked);
            // Keys do nothing while a field has the focus.
            target.closest<HTMLElement>('[role=region]')?.focus({ preventScroll: true });
          }}
        />
        <span className="max-md:hidden">Read</span>
      </label>
    </div>
  );
}

export function RemarkCount({ count }: { count: number }) {
  if (count === 0) return null;
  return (
    <span
      role="img"
      aria-label={`Comments: ${count}`}
      className="flex shrink-0 items-center gap-0.5 text-xs text-muted"
    >
      <MessageSquare className="size-3!" /> {count}
    </span>
  );
}
