export function LineCounts({ added, deleted }: { added: number; deleted: number }) {
  return (
    <span className="flex shrink-0 gap-1.5 text-xs whitespace-nowrap tabular-nums">
      {added > 0 && <span className="text-good">+{added.toLocaleString('en')}</span>}{' '}
      {deleted > 0 && <span className="text-bad">−{deleted.toLocaleString('en')}</span>}
    </span>
  );
}
