import type { Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { FileText } from 'lucide-react';
import { CopyButton } from '../../components/button.tsx';
import { Page, Section } from '../../components/layout.tsx';
import { Markdown } from '../../components/markdown.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { useDetail } from '../../runs/use-detail.ts';
import { t } from './messages.ts';

/** An agent's last answer, or a workflow's report. */
export function Output({ run }: { run: Run }) {
  return (
    <Loaded from={useDetail(run)}>
      {({ output, structured }) =>
        output ? (
          <Page narrow>
            <article>
              <div className="float-right -mt-1 ml-2">
                <CopyButton text={output} />
              </div>
              <Markdown text={output} />
            </article>
            {run.kind === 'agent' && structured !== null && (
              <Section title={t('structured')}>
                <pre className="card mono verbatim px-3 py-2">{JSON.stringify(structured, null, 2)}</pre>
              </Section>
            )}
          </Page>
        ) : (
          <Empty icon={FileText} title={t('outputEmpty')} hint={isLive(run.status) ? t('outputHint') : undefined} />
        )
      }
    </Loaded>
  );
}
