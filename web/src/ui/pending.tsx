import { Failure, Loading } from './states';

interface Props {
  /** Such as "the board". */
  what: string;
  problem: { message: string } | undefined;
  retry: () => void;
}

/** Stands in for what has not come: it is on its way, or it has failed. */
export function Pending({ what, problem, retry }: Props) {
  if (!problem) return <Loading what={what} />;
  return <Failure title={`Could not load ${what}`} message={problem.message} retry={retry} />;
}
