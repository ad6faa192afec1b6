import type { ReactNode } from 'react';
import { Row } from '../../ui/page';
import { Avatar } from '../../ui/stamps';
import { useViewer } from '../workspace/viewer';

interface Props {
  person: { id: string; name: string };
  detail: string;
  children: ReactNode;
}

export function PersonRow({ person: { id, name }, detail, children }: Props) {
  const isMe = useViewer().me.id === id;
  const title = (
    <>
      {name} {isMe && <span className="font-normal text-muted">(you)</span>}
    </>
  );
  return (
    <Row icon={<Avatar name={name} />} title={title} detail={detail}>
      {children}
    </Row>
  );
}
