'use client';

import { Failure } from '../ui/placard';

export default function Crash({ error, reset }: { error: Error; reset: () => void }) {
  return (
    <main className="flex h-dvh">
      <Failure title="This page stopped working" message={error.message} retry={reset} />
    </main>
  );
}
