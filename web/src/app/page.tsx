import { Suspense } from 'react';
import { Workspace } from '../features/workspace/workspace';

export default function Page() {
  return (
    <Suspense fallback={<title>Sluice</title>}>
      <Workspace />
    </Suspense>
  );
}
