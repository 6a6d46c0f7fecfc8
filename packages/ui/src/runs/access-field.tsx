import type { Access } from '@zsw/core/contract';
import { ACCESS_LEVELS } from '@zsw/core/contract/choices';
import { SelectField } from '../components/fields.tsx';
import { t } from './messages.ts';

export function AccessField(props: { label: string; value: Access; onChange(access: Access): void }) {
  return (
    <SelectField
      {...props}
      options={ACCESS_LEVELS.map((level) => [level, t(`access-${level}`)])}
      hint={t(`accessHint-${props.value}`)}
    />
  );
}
