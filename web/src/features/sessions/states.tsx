import { Circle, CircleCheck, CircleOff, History, ShieldQuestion } from 'lucide-react';
import { Spinner } from '../../ui/spinner';

export const WAITING = 'needs_approval';

export const STATES = [
  { id: WAITING, name: 'Needs approval', icon: <ShieldQuestion className="text-accent" /> },
  { id: 'working', name: 'Working', icon: <Spinner /> },
  { id: 'done', name: 'Done', icon: <CircleCheck className="text-good" /> },
  { id: 'idle', name: 'Idle', icon: <Circle /> },
  { id: 'closed', name: 'Closed', icon: <CircleOff /> },
  { id: 'past', name: 'Past', icon: <History /> },
];

export const stateOf = (id: string) => STATES.find((one) => one.id === id) ?? { id, name: id, icon: <Circle /> };
