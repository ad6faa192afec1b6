import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { refusalIn, request } from '../../../graphql/request';
import { useDraft } from '../../../ui/draft';
import { APPROVE_PLAN } from '../../plan/plan.operations';
import { CHECK_DRAFT, UPDATE_CARD, type CardDraft, type DraftCheck } from '../edit.operations';

const CHECK_AFTER_MS = 300;

/** The text being edited. Until the first keystroke it follows the card, and from then on it remembers what it began from. */
export function useCardDraft(cardId: string, card: CardDraft, revision: string) {
  const [keptBase, keepBase] = useDraft(`yaml-base:${cardId}`);
  const [keptText, keepText] = useDraft(`yaml:${cardId}`);
  const [keptRevision, keepRevision] = useDraft(`yaml-revision:${cardId}`);
  const [checked, setChecked] = useState<DraftCheck & { text: string }>();
  const isDirty = keptBase !== '';
  const text = isDirty ? keptText : card.yaml;
  const variables = () => ({ cardId, yaml: text, base: isDirty ? (JSON.parse(keptBase) as unknown) : card.base });

  const checks = useRef(0);
  async function check() {
    const mine = ++checks.current;
    const answer = await request(CHECK_DRAFT, variables());
    if (answer.data && mine === checks.current) setChecked({ ...answer.data.checkDraft, text });
    return answer;
  }
  const checkNow = useEffectEvent(check);
  useEffect(() => {
    const timer = isDirty ? setTimeout(() => void checkNow(), CHECK_AFTER_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isDirty, text, keptBase, revision]);

  function replace(newText: string, base?: unknown) {
    checks.current++;
    setChecked(undefined);
    keepText(newText);
    keepBase(base === undefined ? '' : JSON.stringify(base));
    keepRevision(base === undefined ? '' : String(card.revision));
  }

  return {
    text,
    isDirty,
    checked: isDirty ? checked : undefined,
    replace,
    discard: () => replace(''),
    setText: (typed: string) => {
      keepText(typed);
      if (isDirty) return;
      keepBase(JSON.stringify(card.base));
      keepRevision(String(card.revision));
    },
    /** Answers why it was not saved, or undefined. */
    save: async (andApprove: boolean): Promise<string | undefined> => {
      const { data, problem } = await check();
      if (problem) return problem.message;
      if (data.checkDraft.problems.some(({ blocks }) => blocks)) return 'Not saved. Mend the errors first.';
      if (data.checkDraft.conflict) return 'Not saved. Choose a side first.';
      if (!andApprove) return refusalIn(await request(UPDATE_CARD, variables()));
      const seen = isDirty ? Number(keptRevision) : card.revision;
      return refusalIn(await request(APPROVE_PLAN, { ...variables(), revision: seen }));
    },
  };
}
