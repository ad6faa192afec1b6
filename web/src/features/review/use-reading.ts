import { useCallback, useEffect, useMemo, useState } from 'react';
import { request } from '../../graphql/request';
import { NOTE_LOOK, TICK_FILE, whyNotSaved, type Shown } from './review.operations';

type Choices = ReadonlyMap<string, boolean>;

const choose = (path: string, choice: boolean) => (choices: Choices) => new Map(choices).set(path, choice);

/** How far I have read. A tick shows at once, and folds its file. */
export function useReading(shown: Shown, stored: string[]) {
  const [ticks, setTicks] = useState<Choices>(new Map());
  // A tick from another device must not fold the file that is being read on this one.
  const [folds, setFolds] = useState<Choices>(() => new Map(stored.map((path) => [path, true])));
  const [problem, setProblem] = useState<string>();

  useEffect(() => {
    const noted = request(NOTE_LOOK, { cardId: shown.cardId, commit: shown.commit }).then(whyNotSaved);
    void noted.then((why) => setProblem(why && `This visit was not noted. ${why}`));
  }, [shown]);

  const isTicked = useMemo(() => {
    const known = new Set(stored);
    return (path: string) => ticks.get(path) ?? known.has(path);
  }, [stored, ticks]);
  const isFolded = useCallback((path: string) => folds.get(path) ?? false, [folds]);
  const fold = (path: string, folded: boolean) => setFolds(choose(path, folded));

  async function tick(path: string, ticked: boolean) {
    setTicks(choose(path, ticked));
    fold(path, ticked);
    const why = whyNotSaved(await request(TICK_FILE, { ...shown, path, ticked }));
    setProblem(why && `The tick was not saved. ${why}`);
    if (why) setTicks(choose(path, !ticked));
  }
  return { isTicked, isFolded, fold, tick, problem };
}
