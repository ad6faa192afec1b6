import type { ReactNode } from 'react';

export function Choices({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div role="radiogroup" aria-label={label} className="divide-y overflow-hidden rounded-lg border bg-raised">
      {children}
    </div>
  );
}

interface Props {
  /** The same for all of one group. */
  name: string;
  title: ReactNode;
  detail?: ReactNode;
  /** The detail shares the title's line, and is cut to fit. */
  dense?: boolean;
  checked: boolean;
  disabled?: boolean;
  onChoose: () => void;
  /** Its controls, at the end of the row. */
  children?: ReactNode;
}

export function Choice({ title, detail, dense = false, onChoose, children, ...input }: Props) {
  return (
    <div className="flex items-center has-checked:bg-sunken">
      <label
        className={`flex min-w-0 flex-1 items-start gap-3 px-3.5 has-enabled:cursor-pointer ${dense ? 'py-1.5 pointer-coarse:py-2.5' : 'py-2.5'}`}
      >
        <input type="radio" className="mt-1 shrink-0 accent-ink" onChange={onChoose} {...input} />
        <span className={`min-w-0 ${dense ? 'flex gap-2 *:truncate *:last:flex-1' : ''}`}>
          <span className={`block font-medium ${input.disabled ? 'text-muted' : ''}`}>{title}</span>
          {detail && <span className="block text-xs/5 text-muted">{detail}</span>}
        </span>
      </label>
      {children && <div className="flex shrink-0 gap-2 pr-3.5">{children}</div>}
    </div>
  );
}
