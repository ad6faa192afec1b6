interface Props {
  among: string[];
  /** In the order in which they were ticked, which is the order of the parts. */
  chosen: string[];
  onChoose: (names: string[]) => void;
}

/** The further repositories that a new card spans. */
export function AlsoIn({ among, chosen, onChoose }: Props) {
  if (among.length === 0) return null;
  const toggle = (name: string) =>
    onChoose(chosen.includes(name) ? chosen.filter((one) => one !== name) : [...chosen, name]);
  return (
    <div role="group" aria-label="Then also in" className="flex flex-wrap items-center gap-x-3 text-xs">
      <span className="text-muted">Then also in</span>
      {among.map((name) => (
        <label key={name} className="flex cursor-pointer items-center gap-1.5 py-1 pointer-coarse:py-2">
          <input type="checkbox" className="accent-ink" checked={chosen.includes(name)} onChange={() => toggle(name)} />
          {name}
        </label>
      ))}
    </div>
  );
}
