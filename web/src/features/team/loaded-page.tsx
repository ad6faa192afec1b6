import type { ReactNode } from 'react';
import type { Problem } from '../../graphql/request';
import { Page } from '../../ui/page';
import { Banner, Failure, Loading } from '../../ui/states';

interface Props<Data> {
  title: string;
  lead?: string;
  reading: { data: Data | undefined; problem: Problem | undefined; reload: () => void };
  children: (data: Data) => ReactNode;
}

/** A page with its loading, error and offline states. */
export function LoadedPage<Data>({ title, lead, reading: { data, problem, reload }, children }: Props<Data>) {
  if (data === undefined && !problem) return <Loading what={title.toLowerCase()} />;
  if (data === undefined)
    return <Failure title={`${title} did not load`} message={problem?.message ?? ''} retry={reload} />;
  return (
    <>
      {problem && <Banner>{problem.message} This page may be out of date.</Banner>}
      <Page title={title} lead={lead}>
        {children(data)}
      </Page>
    </>
  );
}
