export function Notes({ title, notes }: { title: string; notes: string[] }) {
  if (notes.length === 0) return null;
  return (
    <section
      aria-label={title}
      tabIndex={0}
      className="max-h-44 shrink-0 overflow-y-auto rounded-lg border bg-sunken p-3 text-xs/5"
    >
      <h2 className="font-semibold">{title}</h2>
      <ul className="list-disc pl-4 marker:text-edge">
        {notes.map((note, index) => (
          <li key={index}>{note}</li>
        ))}
      </ul>
    </section>
  );
}
