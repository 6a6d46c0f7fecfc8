import type { Access } from '@zsw/core/contract';
import { ACCESS_LEVELS } from '@zsw/core/contract/choices';
import { SelectField } from '../components/fields.tsx';
import { t } from './messages.ts';

interface AccessFieldProps {
  label: string;
  value: Access;
  /** Those that the engine can enforce. */
  levels?: readonly Access[];
  onChange(access: Access): void;
}

export function AccessField({ levels = ACCESS_LEVELS, ...props }: AccessFieldProps) {
  return (
    <SelectField
      {...props}
      options={ACCESS_LEVELS.filter((level) => levels.includes(level) || level === props.value).map((level) => [
        level,
        t(`access-${level}`),
      ])}
      hint={t(levels.includes(props.value) ? `accessHint-${props.value}` : 'accessUnsupported')}
    />
  );
}
