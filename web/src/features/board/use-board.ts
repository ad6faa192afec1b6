import { useEffect, useMemo, useReducer, useState } from 'react';
import { request } from '../../graphql/request';
import { watch as subscribe } from '../../graphql/watch';
import { NO_BOARD, reduceBoard, viewOfLanes } from './board-state';
import { CARD_CHANGED, COUNTS, LANES, MORE_CARDS } from './board.operations';

const RECOUNT_AFTER_MS = 1000;

/** A board's lanes, loaded once for each watch and kept current by its events. */
export function useBoard(key: string) {
  const [state, dispatch] = useReducer(reduceBoard, NO_BOARD);
  const [problem, setProblem] = useState<string>();
  const { watch, adjustments } = state;

  useEffect(
    () =>
      subscribe(
        CARD_CHANGED,
        { key },
        {
          onData({ cardChanged: { card, movedFrom, lines } }) {
            const created = lines.some(({ type }) => type === 'created');
            dispatch(card ? { type: 'changed', card, movedFrom, created } : { type: 'began' });
          },
          onLost: () => dispatch({ type: 'lost' }),
        },
      ),
    [key],
  );

  useEffect(() => {
    if (watch === 0) return;
    void request(LANES, { key }).then(({ data, problem }) => {
      setProblem(problem?.message);
      if (data) dispatch({ type: 'loaded', watch, lanes: data.board.lanes });
    });
  }, [key, watch]);

  useEffect(() => {
    if (adjustments === 0) return undefined;
    const recount = async () => {
      const { data } = await request(COUNTS, { key });
      if (data) dispatch({ type: 'counted', watch, adjustments, lanes: data.board.lanes });
    };
    const timer = setTimeout(() => void recount(), RECOUNT_AFTER_MS);
    return () => clearTimeout(timer);
  }, [key, watch, adjustments]);

  async function showMore(lane: string, cursor: string) {
    const { data, problem } = await request(MORE_CARDS, { key, lane, cursor });
    if (data) dispatch({ type: 'paged', watch, lane, page: data.cards });
    return problem?.message;
  }

  return {
    lanes: useMemo(() => state.lanes && viewOfLanes(state), [state]),
    cards: state.cards,
    heard: state.heard,
    offline: state.offline,
    watch,
    problem,
    showMore,
    reload: () => dispatch({ type: 'began' }),
  };
}
