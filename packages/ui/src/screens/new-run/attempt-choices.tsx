import { Checkbox } from '../../components/checkbox.tsx';
import type { Form } from '../../features/run-form/draft.ts';
import { type Across, attemptCount, attemptsAcross } from '../../features/run-form/request.ts';
import { t } from './messages.ts';

/** The engines, or the models, that the attempts take in turn. */
export function AttemptChoices({ form: { draft, field }, of, names }: { form: Form; of: Across; names: string[] }) {
  const chosen = attemptsAcross(draft, of);
  function toggle(name: string) {
    const next = new Set(chosen).symmetricDifference(new Set([name]));
    field(of).onChange([...next].join(','));
    if (next.size > attemptCount(draft)) field('attempts').onChange(String(next.size));
  }
  return (
    <fieldset className="col-span-2 col-start-2 min-w-0">
      <legend className="pb-1 font-medium">{t(`across-${of}`)}</legend>
      <div className="card grid max-h-36 grid-cols-2 gap-x-4 overflow-y-auto px-3 py-1.5">
        {[...new Set([...names, ...chosen])].map((name) => (
          // biome-ignore lint/a11y/noLabelWithoutControl: Checkbox draws an input.
          <label key={name} className="flex h-7 items-center gap-2">
            <Checkbox label={name} state={chosen.includes(name)} onToggle={() => toggle(name)} />
            <span className="truncate">{name}</span>
          </label>
        ))}
      </div>
      <p className="pt-1 text-dim text-xs/4.5">{t(`acrossHint-${of}`)}</p>
    </fieldset>
  );
}
