import type { LintProblem, WorkflowInput } from '@zsw/core/contract';
import type { ReactNode } from 'react';
import { Badge } from '../../components/badge.tsx';
import { Section } from '../../components/layout.tsx';
import { Note } from '../../components/states.tsx';
import { t } from './messages.ts';

/** A titled list, which is left out if it is empty. */
export function Rows({ title, children }: { title: string; children: ReactNode[] }) {
  return (
    children.length > 0 && (
      <Section title={title}>
        <ul className="card divide-y">{children}</ul>
      </Section>
    )
  );
}

export function Row({ name, detail, children }: { name: string; detail?: ReactNode; children?: ReactNode }) {
  return (
    <li aria-label={name} className="px-3 py-2">
      <p className="flex items-center gap-2">
        <code className="mono truncate">{name}</code>
        {children}
      </p>
      <p className="verbatim text-dim">{detail}</p>
    </li>
  );
}

export function Inputs({ inputs }: { inputs: Record<string, WorkflowInput> }) {
  return (
    <Rows title={t('inputs')}>
      {Object.entries(inputs).map(([name, { type, required, description }]) => (
        <Row key={name} name={name} detail={description}>
          <Badge>{type}</Badge>
          {required && <Badge tone="attention">{t('required')}</Badge>}
        </Row>
      ))}
    </Rows>
  );
}

export const shortened = (path: string, folder: string): string =>
  path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;

interface ProblemsProps {
  level: 'error' | 'warning';
  problems?: LintProblem[];
  /** A package's. */
  folder?: string;
}

export function Problems({ level, problems = [], folder }: ProblemsProps) {
  return problems.map(({ file, line, column, message, remedy }) => (
    <Note
      key={`${file} ${line} ${column} ${message}`}
      level={level}
      title={file && folder ? `${shortened(file, folder)}:${line}: ${message}` : t('problem', { line, message })}
      hint={remedy}
    />
  ));
}
