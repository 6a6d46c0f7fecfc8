import { Trash2 } from 'lucide-react';
import { useEffect } from 'react';
import { Button } from '../components/button.tsx';
import { Empty, Failed, Spinner } from '../components/states.tsx';
import { AgentView } from '../features/run-view/agent-view.tsx';
import { useTopic } from '../host/use-topic.ts';
import { RunControls } from '../runs/controls.tsx';
import { WorkflowView } from '../screens/workflow/workflow-view.tsx';
import { navigate, openRun, type RunRoute } from '../state/route.ts';
import { reduceRuns } from '../state/run-set.ts';
import { t } from './messages.ts';

export default function RunScreen({ route }: { route: RunRoute }) {
  const { data: family, failure } = useTopic('run', route.id, reduceRuns);
  const run = family?.runs.get(route.id);
  // A notification or `zsw open` may name one of a workflow's agents.
  useEffect(() => {
    if (run?.parentId) openRun(run);
  }, [run]);

  if (failure) return <Failed failure={failure} />;
  if (!family) return <Spinner />;
  if (!run) {
    return (
      <Empty icon={Trash2} title={t('deleted')}>
        <Button onClick={() => navigate({ name: 'overview' })}>{t('toOverview')}</Button>
      </Empty>
    );
  }
  if (run.kind === 'workflow') return <WorkflowView run={run} family={family} route={route} />;
  return (
    <AgentView run={run} tab={route.tab} onTab={(tab) => navigate({ ...route, tab })}>
      <RunControls run={run} />
    </AgentView>
  );
}
