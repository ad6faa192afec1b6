import { ArrowUpRight } from 'lucide-react';

/** The address is the forge's word, so it is a link only if it is one to the web. */
export function RequestLink({ request: { number, url } }: { request: { number: number; url: string } }) {
  const name = `Pull request #${number}`;
  if (!/^https?:\/\//i.test(url)) return name;
  return (
    <a href={url} target="_blank" rel="noreferrer" className="inline-flex items-center gap-0.5 whitespace-nowrap link">
      {name} <ArrowUpRight className="size-3! text-muted" />
    </a>
  );
}
