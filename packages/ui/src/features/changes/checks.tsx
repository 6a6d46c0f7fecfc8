import type { ApplyPreview, Landing, Run } from '@zsw/core/contract';
import { useState } from 'react';
import { ActionButton, Button } from '../../components/button.tsx';
import { Note } from '../../components/states.tsx';
import { useDraft } from '../../state/preferences.ts';
import { attempt } from '../../state/toasts.ts';
import { ProjectFailure } from '../trust/trust.tsx';
import { nameCommand } from './actions.ts';
import { brokenCheckOf, startLanding, stopLanding, useLandings } from './landings.ts';
import { t } from './messages.ts';

export interface CheckCommand {
  text: string;
  /** Undefined when blank. */
  command: string | undefined;
  onChange(text: string): void;
}

/** Starts from the project's check each time. Without one, it starts from what the user typed last. */
export function useCheckCommand(project: string, preview: ApplyPreview | undefined): CheckCommand {
  const [remembered, remember] = useDraft(`check ${project}`);
  const [typed, setTyped] = useState<string>();
  const text = typed ?? preview?.projectCheck ?? remembered;
  function onChange(text: string) {
    setTyped(text);
    remember(text);
  }
  return { text, command: text.trim() || undefined, onChange };
}

/** Checks the checkout as it would be with each patch alone, and writes nothing. The verdicts show in the previews. */
export function CheckForm({ check, runs }: { check: CheckCommand; runs: Run[] }) {
  const landings = useLandings();
  const running = runs.flatMap(({ id }) => landings[id] ?? []).filter(({ isRunning }) => isRunning);
  const { command } = check;
  return (
    <form
      className="flex items-center gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (!command || running.length > 0) return;
        for (const { id } of runs) void attempt(() => startLanding({ ids: [id], check: command, dryRun: true }));
      }}
    >
      <CheckInput check={check} />
      {running.length > 0 ? (
        <ActionButton className="h-8" action={() => Promise.all(running.map(stopLanding))}>
          {t('stop')}
        </ActionButton>
      ) : (
        <Button type="submit" className="h-8" disabled={!command}>
          {t('runChecks')}
        </Button>
      )}
    </form>
  );
}

export function CheckInput({ check }: { check: CheckCommand }) {
  return (
    <input
      aria-label={t('checkCommand')}
      placeholder={t('checkPlaceholder')}
      spellCheck={false}
      value={check.text}
      onChange={({ target }) => check.onChange(target.value)}
      className="control mono placeholder:font-sans"
    />
  );
}

/** Reversed, so that it stays at its end, where a check says how it went. */
export function CheckOutput({ text }: { text: string | undefined }) {
  return (
    text && (
      <div
        role="log"
        tabIndex={0}
        aria-label={t('checkOutput')}
        className="flex max-h-44 flex-col-reverse overflow-y-auto rounded-md border bg-canvas"
      >
        <pre className="mono verbatim px-3 py-2 text-dim">{text}</pre>
      </div>
    )
  );
}

export function BrokenCheckNote({ landing }: { landing: Landing | undefined }) {
  if (!landing?.check || !brokenCheckOf(landing)) return null;
  const title = t('commandBroken', { command: nameCommand(landing.check.command) });
  return <Note level="warning" title={title} hint={landing.isDryRun ? undefined : t('commandBrokenHint')} />;
}

export function CheckPanel({ run, check, preview }: { run: Run; check: CheckCommand; preview?: ApplyPreview }) {
  const output = [preview?.check, preview?.otherCheck].find((result) => result?.command === check.command)?.output;
  const landing = useLandings((landings) => landings[run.id]);
  return (
    <div className="flex shrink-0 flex-col gap-2 border-b bg-panel py-3 pr-3 pl-4">
      <CheckForm check={check} runs={[run]} />
      {landing?.failure && <ProjectFailure failure={landing.failure} cwd={run.cwd} />}
      <BrokenCheckNote landing={landing} />
      <CheckOutput text={landing?.isRunning ? landing.progress?.output : output} />
    </div>
  );
}
