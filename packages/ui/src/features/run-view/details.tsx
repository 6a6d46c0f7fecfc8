import type { Run } from '@zsw/core/contract';
import { Facts, Page } from '../../components/layout.tsx';
import { Path } from '../../components/path.tsx';
import { Loaded } from '../../components/states.tsx';
import { useQuery } from '../../host/use-query.ts';
import { formatCount, formatDateTime, formatDuration, formatUsage, joinFacts } from '../../i18n/format.ts';
import { hostWords } from '../../i18n/host-wording.ts';
import { t as tRuns } from '../../runs/messages.ts';
import { useDetail } from '../../runs/use-detail.ts';
import { PermissionList } from '../trust/permissions.tsx';
import { t } from './messages.ts';

const code = (text: string | null | undefined) => text && <code className="mono select-all">{text}</code>;
const place = (path: string | null | undefined) => path && <Path path={path} />;

export function Details({ run }: { run: Run }) {
  const agent = run.kind === 'agent' ? run : null;
  const { usage } = run;
  const split = t('inAndOut', { input: formatCount(usage.inputTokens), output: formatCount(usage.outputTokens) });
  const { data: permissions = [] } = useQuery('access.permissions', { cwd: run.project }, run.requests[0]?.id);
  const inForce = permissions.filter((each) => !each.run || each.run.id === (run.parentId ?? run.id));
  return (
    <Loaded from={useDetail(run)}>
      {({ task, output, outputFile, runDir, worktree, base, tools }) => (
        <Page narrow>
          <Facts
            facts={[
              [t('id'), code(run.id)],
              [t('directory'), place(run.cwd)],
              [t('worktree'), run.isolated && (place(worktree) || t('isolated'))],
              [t('base'), base && code(joinFacts(...new Set([base.ref, base.commit])))],
              [t('agentFile'), agent?.agent],
              [t('engine'), run.engine],
              [t('fallback'), agent?.engineFallback && hostWords(agent.engineFallback)],
              [t('model'), run.model],
              [t('thinkingLevel'), agent?.thinking],
              [t('runner'), agent && tRuns(`runner-${agent.runnerKind}`)],
              [t('access'), tRuns(`access-${run.access}`)],
              [t('allowTools'), tools?.allow && (tools.allow.join(', ') || t('noTools'))],
              [t('denyTools'), tools?.deny.join(', ')],
              [t('timeout'), agent?.timeoutMs && formatDuration(agent.timeoutMs)],
              [t('turns'), agent?.rounds],
              [t('forkedFrom'), code(agent?.forkedFrom)],
              [t('started'), formatDateTime(run.startedAt)],
              [t('ended'), run.endedAt && formatDateTime(run.endedAt)],
              [t('usage'), usage.totalTokens && joinFacts(formatUsage(usage), split)],
              [t('outputFile'), output !== null && place(outputFile)],
              [t('patchFile'), place(run.patch?.file)],
              [t('runDir'), place(runDir)],
              [t('task'), task],
            ]}
          />
          <PermissionList cwd={run.project} permissions={inForce} />
        </Page>
      )}
    </Loaded>
  );
}
