export function Facts({ of }: { of: Record<string, string> }) {
  return (
    <dl className="divide-y rounded-lg border bg-raised">
      {Object.entries(of).map(([name, value]) => (
        <div key={name} className="flex gap-3 px-3.5 py-2">
          <dt className="w-28 shrink-0 text-muted">{name}</dt>
          <dd className="min-w-0 whitespace-pre-line">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
