import type { WorkflowLimits } from '@zsw/core/contract';
import { TextField } from '../components/fields.tsx';
import { t } from './messages.ts';

const LIMIT_NAMES = ['maxConcurrent', 'maxAgents', 'maxTokens', 'maxCost'] as const;
export type LimitName = (typeof LIMIT_NAMES)[number];

/** The limits whose fields are not empty. */
export const typedLimits = (textOf: (name: LimitName) => string | undefined): Partial<WorkflowLimits> =>
  Object.fromEntries(LIMIT_NAMES.filter(textOf).map((name) => [name, Number(textOf(name))]));

interface LimitFieldsProps {
  field(name: LimitName): { value: string; onChange(value: string): void };
  /** What an empty field stands for. */
  defaults: Partial<WorkflowLimits> | undefined;
}

/** Number inputs, so that the form refuses a typo instead of reading it as "no limit". */
export function LimitFields({ field, defaults }: LimitFieldsProps) {
  return (
    <div className="grid flex-1 grid-cols-4 items-end gap-3">
      {LIMIT_NAMES.map((name) => (
        <TextField
          key={name}
          label={t(name)}
          type="number"
          {...(name === 'maxCost' ? { min: 0, step: 'any' } : { min: 1 })}
          placeholder={String(defaults?.[name] ?? t('noLimit'))}
          {...field(name)}
        />
      ))}
    </div>
  );
}
