import type { WorkflowInput, WorkflowListing } from '@zsw/core/contract';
import { type Option, SelectField, Switch, TextArea, TextField } from '../../components/fields.tsx';
import { FailureNote } from '../../components/states.tsx';
import type { Loading } from '../../host/use-query.ts';
import type { Form } from './draft.ts';
import { t } from './messages.ts';
import { inputField, otherInputs, takesTask } from './request.ts';

interface WorkflowFieldsProps {
  form: Form;
  workflows: Loading<WorkflowListing[]>;
  workflow: WorkflowListing | undefined;
}

export function WorkflowFields({ form: { field }, workflows, workflow }: WorkflowFieldsProps) {
  const options = workflows.data?.filter(({ error }) => !error).map(({ name }): Option => [name, name]) ?? [];
  const dryRun = field('dryRun');
  return (
    <div className="flex flex-col gap-3">
      <SelectField
        label={t('workflow')}
        hint={workflow?.description}
        options={[['', t('chooseWorkflow')], ...options]}
        {...field('workflow')}
      />
      <FailureNote failure={workflows.failure} />
      {workflow && takesTask(workflow) && (
        <TextArea
          label={t('task')}
          hint={workflow.inputs.task?.description}
          placeholder={t('taskPlaceholder')}
          rows={3}
          {...field('task')}
        />
      )}
      {workflow &&
        otherInputs(workflow).map(([name, input]) => (
          <InputField key={name} name={name} input={input} {...field(inputField(workflow.name, name))} />
        ))}
      {workflow && Object.keys(workflow.inputs).length === 0 && (
        <TextArea label={t('args')} spellCheck={false} {...field('args')} />
      )}
      {workflow && (
        <Switch
          label={t('dryRun')}
          hint={t('dryRunHint')}
          checked={dryRun.value === 'true'}
          onChange={(next) => dryRun.onChange(String(next))}
        />
      )}
    </div>
  );
}

interface InputFieldProps {
  name: string;
  input: WorkflowInput;
  value: string;
  onChange(value: string): void;
}

/** "maxRounds" as "Max rounds". */
const asLabel = (name: string): string =>
  name
    .replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/^./, (letter) => letter.toUpperCase());

function InputField({
  name,
  input: { type, description, required, default: fallback, min },
  value,
  onChange,
}: InputFieldProps) {
  if (type === 'boolean') {
    const checked = (value || String(fallback)) === 'true';
    return (
      <Switch label={asLabel(name)} hint={description} checked={checked} onChange={(next) => onChange(String(next))} />
    );
  }
  const props = {
    label: required ? asLabel(name) : t('optional', { name: asLabel(name) }),
    hint: description,
    placeholder: [fallback ?? ''].flat().join('\n'),
    value,
    onChange,
  };
  if (type === 'list') return <TextArea {...props} hint={`${description} ${t('onePerLine')}`} />;
  return type === 'number' ? (
    <TextField {...props} type="number" step="any" min={min} />
  ) : (
    <TextArea {...props} rows={1} />
  );
}
