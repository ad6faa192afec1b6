import { Button } from '../../ui/button';
import { onDemand } from '../../ui/on-demand';
import { PlaceLink, usePlace } from '../../ui/place';
import { Placard } from '../../ui/states';
import { BoardScreen } from '../board/board-screen';
import { useViewer, type BoardSummary } from './viewer';

const DashboardScreen = onDemand(async () => (await import('../dashboard/dashboard-screen')).DashboardScreen);
const FirstRun = onDemand(async () => (await import('../first-run/first-run')).FirstRun);
const LessonsScreen = onDemand(async () => (await import('../lessons/lessons-screen')).LessonsScreen);
const MonitorScreen = onDemand(async () => (await import('../monitor/monitor-screen')).MonitorScreen);
const QueueScreen = onDemand(async () => (await import('../delivery/queue-screen')).QueueScreen);
const ReviewScreen = onDemand(async () => (await import('../review/review-screen')).ReviewScreen);
const RunScreen = onDemand(async () => (await import('../run/run-screen')).RunScreen);
const SessionsScreen = onDemand(async () => (await import('../sessions/sessions-screen')).SessionsScreen);
const SettingsScreen = onDemand(async () => (await import('../settings/settings-screen')).SettingsScreen);
const WorkbenchScreen = onDemand(async () => (await import('../workbench/workbench-screen')).WorkbenchScreen);

/** The screen that the address names. Only the board's code comes with the page. */
export function Screen({ board }: { board: BoardSummary | undefined }) {
  const { view, card } = usePlace();
  const { me, boards } = useViewer();
  if (view === 'settings') return <SettingsScreen board={board} />;
  if (view === 'sessions') return <SessionsScreen board={board} />;
  if (me.isServerAdmin && (view === 'new-board' || boards.length === 0)) return <FirstRun />;
  if (!board) return <NoBoard />;
  if (view === 'dashboard') return <DashboardScreen key={board.key} board={board} />;
  if (view === 'queue') return <QueueScreen key={board.key} board={board} />;
  if (view === 'monitor') return <MonitorScreen key={board.key} board={board} />;
  if (view === 'lessons') return <LessonsScreen key={board.key} board={board} />;
  if (view === 'review') return <ReviewScreen board={board} />;
  if (view === 'run' && card) return <RunScreen key={card} board={board} cardId={card} />;
  if (view === 'workbench' && card) return <WorkbenchScreen key={card} board={board} cardId={card} />;
  return <BoardScreen key={board.key} board={board} />;
}

function NoBoard() {
  const { boards, reload } = useViewer();
  const { board } = usePlace();
  const [first] = boards;
  return (
    <main className="flex flex-1">
      {first ? (
        <Placard title={`There is no board ${board}`}>
          <PlaceLink to={{ board: first.key }} className="link">
            Open {first.key}
          </PlaceLink>
        </Placard>
      ) : (
        <Placard title="You are on no board">
          <p>Ask an admin of this server, or whoever invited you, to add you to a board.</p>
          <Button onClick={reload}>Look again</Button>
        </Placard>
      )}
    </main>
  );
}
