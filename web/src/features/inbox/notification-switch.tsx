import { Bell, BellOff } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../../ui/button';
import { notificationState, setNotifications } from './notifications';

const WHY_NOT = {
  unavailable: 'This browser shows no notifications here. Most need HTTPS.',
  blocked: 'Notifications are blocked in this browser’s settings for the site.',
};

export function NotificationSwitch() {
  const [state, setState] = useState(notificationState);
  if (state === 'unavailable' || state === 'blocked') return <p className="text-xs text-muted">{WHY_NOT[state]}</p>;
  const isOn = state === 'on';
  return (
    <Button
      look={isOn ? 'quiet' : 'plain'}
      onClick={() => void setNotifications(!isOn).then(() => setState(notificationState))}
    >
      {isOn ? <BellOff /> : <Bell />} {isOn ? 'Stop notifications' : 'Notify me'}
    </Button>
  );
}
