import type { WorkflowInput } from '@zsw/core/contract';
import { named, SelectField, Switch, TextArea, TextField } from '../../components/fields.tsx';
import { FailureNote } from '../../components/states.tsx';
import type { Form } from '../../features/run-form/draft.ts';
import { BY_PATH, inputField, otherInputs, takesTask } from '../../features/run-form/request.ts';
import { t } from './messages.ts';
import type { WorkflowChoice } from './workflow-choice.ts';

export function WorkflowFields({ form: { draft, field, toggle }, choice }: { form: Form; choice: WorkflowChoice }) {
  const { data: workflow, failure } = choice.chosen;
  const options = named(choice.all.filter(({ error }) => !error).map(({ name }) => name));
  return (
    <div className="flex flex-col gap-3">
      <SelectField
        label={t('workflow')}
        hint={workflow?.description}
        options={[['', t('chooseWorkflow')], ...options, [BY_PATH, t('byPath')]]}
        {...field('workflow')}
      />
      {draft('workflow') === BY_PATH && <TextField label={t('path')} {...field('path')} />}
      <FailureNote failure={failure} />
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
      {workflow && <Switch label={t('dryRun')} hint={t('dryRunHint')} {...toggle('dryRun')} />}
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
export const asLabel = (name: string): string =>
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
