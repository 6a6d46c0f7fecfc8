import type { WorkflowListing } from '@zsw/core/contract';
import { Command } from 'cmdk';
import { Workflow } from 'lucide-react';
import { replaceForm } from '../features/run-form/draft.ts';
import { mainField } from '../features/run-form/request.ts';
import { useQuery } from '../host/use-query.ts';
import { failureLine } from '../i18n/host-wording.ts';
import { useWorkspace } from '../state/workspace.ts';
import { closeOverlay } from './commands.ts';
import { t } from './messages.ts';

interface SlashCommandsProps {
  /** `/name task`. */
  typed: string;
  onType(text: string): void;
  className: string;
}

/** Only a whole name opens a workflow. Choosing one that merely begins so completes the name. */
export function SlashCommands({ typed, onType, className }: SlashCommandsProps) {
  const cwd = useWorkspace(({ directory }) => directory);
  const { data, failure } = useQuery('library.workflows', cwd ? { cwd } : null);
  const [, wanted = '', task = ''] = /^\/(\S*)\s*(.*)$/s.exec(typed) ?? [];
  // In name order, so the exact name comes first.
  const matches = data?.filter(({ name }) => name.startsWith(wanted)) ?? [];

  function choose(workflow: WorkflowListing) {
    const { name } = workflow;
    if (name !== wanted) return onType(`/${name} ${task}`);
    closeOverlay();
    replaceForm(Object.entries({ kind: 'workflow', workflow: name, [mainField(workflow)]: task }));
  }

  if (matches.length === 0) {
    const text = cwd
      ? failure
        ? failureLine(failure)
        : data && t('noSuchWorkflow', { name: wanted })
      : t('slashNeedsProject');
    return <p className="verbatim p-6 text-center text-dim">{text}</p>;
  }
  return matches.map((workflow) => {
    const { name, description, error } = workflow;
    return (
      <Command.Item key={name} value={name} className={className} onSelect={() => choose(workflow)}>
        <Workflow className="text-dim" />
        <span className="mono shrink-0">/{name}</span>
        <span className={`flex-1 truncate ${error ? 'text-bad' : 'text-dim'}`}>{error ?? description}</span>
        <span className="shrink-0 text-dim text-xs">{t(name === wanted ? 'slashOpen' : 'slashComplete')}</span>
      </Command.Item>
    );
  });
}
