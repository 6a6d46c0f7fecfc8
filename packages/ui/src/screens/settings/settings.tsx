import type { ReactNode } from 'react';
import { SelectField } from '../../components/fields.tsx';
import { Page, PageHeader, Section } from '../../components/layout.tsx';
import { Loaded } from '../../components/states.tsx';
import { Trust } from '../../features/trust/trust.tsx';
import { useQuery } from '../../host/use-query.ts';
import { setPreferences, usePreferences } from '../../state/preferences.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { CleanUp } from './clean-up.tsx';
import { DiskUse } from './disk-use.tsx';
import { Doctor } from './doctor.tsx';
import { Engines } from './engines.tsx';
import { RunSettings } from './limits.tsx';
import { t } from './messages.ts';
import { ModelSettings } from './models.tsx';
import { ProjectDoctor } from './project-doctor.tsx';
import { Skill } from './skill.tsx';

export default function Settings() {
  const cwd = useWorkspace(({ directory }) => directory);
  return (
    <>
      <PageHeader title={t('title')} />
      <Page narrow>
        <Loaded from={useQuery('settings.get', {})}>
          {(saved) => (
            <>
              <Group title={t('models')}>
                <ModelSettings {...saved} />
              </Group>
              <Group title={t('engines')}>
                <Engines defaultEngine={saved.settings.defaultEngine} />
              </Group>
              <Group title={t('runs')}>
                <RunSettings {...saved} />
              </Group>
            </>
          )}
        </Loaded>
        {cwd && (
          <Group title={t('trust')}>
            <Trust cwd={cwd} />
          </Group>
        )}
        {cwd && (
          <Group title={t('project')}>
            <ProjectDoctor cwd={cwd} />
          </Group>
        )}
        <Group title={t('appearance')}>
          <Appearance />
        </Group>
        <Group title={t('skill')}>
          <Skill />
        </Group>
        <Group title={t('doctor')}>
          <Doctor />
        </Group>
        <Group title={t('disk')}>
          <DiskUse />
          <hr className="-mx-4 my-1" />
          <CleanUp />
        </Group>
      </Page>
    </>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Section title={title}>
      <div className="card flex flex-col gap-3 p-4">{children}</div>
    </Section>
  );
}

function Appearance() {
  const { theme, language } = usePreferences();
  return (
    <div className="grid grid-cols-2 gap-3">
      <SelectField
        label={t('theme')}
        value={theme}
        onChange={(theme) => setPreferences({ theme })}
        options={[
          ['system', t('system')],
          ['light', t('light')],
          ['dark', t('dark')],
        ]}
      />
      <SelectField
        label={t('language')}
        value={language}
        onChange={(language) => setPreferences({ language })}
        options={[
          ['system', t('system')],
          ['en', 'English'],
          ['zh-CN', '简体中文'],
        ]}
      />
    </div>
  );
}
