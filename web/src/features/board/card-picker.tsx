import { UserRoundX } from 'lucide-react';
import { Picker, type Option } from '../../ui/picker';
import { Avatar } from '../../ui/stamps';
import type { Moves } from '../move/use-moves';
import type { BoardSummary } from '../workspace/viewer';
import type { Brief } from './board.operations';
import { assignCard, setPriority } from './card-changes';
import type { LiveBoard } from './live-board';
import { PRIORITIES } from './priority';
import { welcomeOf } from './welcome';

export type Topic = 'lane' | 'assignee' | 'priority';

interface Props {
  topic: Topic;
  card: Brief;
  board: BoardSummary;
  live: LiveBoard;
  moves: Moves;
  onRefused: (why: string) => void;
  onClose: () => void;
}

export function CardPicker({ topic, card, board, live, moves, onRefused, onClose }: Props) {
  const { id } = card;
  const report = (answer: Promise<string | undefined>) => void answer.then((why) => why && onRefused(why));

  /** The next lane comes first. Until the card's moves are known, every lane is offered. */
  function lanes(): Option[] {
    const strip = live.strips.get(id);
    return (live.cards?.lanes ?? [])
      .map((lane) => ({ lane, welcome: strip && welcomeOf(strip, lane.id) }))
      .filter(({ lane, welcome }) => lane.id !== card.lane && welcome?.kind !== 'closed')
      .sort((a, b) => Number(a.welcome?.kind === 'reason') - Number(b.welcome?.kind === 'reason'))
      .map(({ lane, welcome }) => ({
        label: lane.name,
        hint: welcome?.text,
        onSelect: () => moves.drop({ cardId: id, from: card.lane, to: lane.id }),
      }));
  }

  const people = (): Option[] => [
    ...board.people.map((person) => ({
      label: person.name,
      icon: <Avatar name={person.name} />,
      checked: person.id === card.assignee?.id,
      onSelect: () => report(assignCard(id, person.id)),
    })),
    {
      label: 'Nobody',
      icon: <UserRoundX className="mx-0.75" />,
      checked: !card.assignee,
      onSelect: () => report(assignCard(id, null)),
    },
  ];

  const priorities = (): Option[] =>
    PRIORITIES.map(({ value, ...option }) => ({
      ...option,
      checked: value === card.priority,
      onSelect: () => report(setPriority(id, value)),
    }));

  const { title, options } = {
    lane: { title: `Move ${id} to`, options: lanes },
    assignee: { title: `Assign ${id} to`, options: people },
    priority: { title: `Priority of ${id}`, options: priorities },
  }[topic];
  return <Picker title={title} options={options()} onClose={onClose} />;
}
