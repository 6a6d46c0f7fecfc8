import type { SpendRow, UsageReport } from '@zsw/core/contract';
import { spendBy, totalSpend } from '@zsw/core/contract/usage';
import clsx from 'clsx';
import { ChartColumn } from 'lucide-react';
import { useState } from 'react';
import { Segmented } from '../../components/fields.tsx';
import { Page, PageHeader, Section } from '../../components/layout.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { formatCompact, formatCount, formatSpendCost, lastSegment } from '../../i18n/format.ts';
import { useReport } from '../../state/usage-report.ts';
import { colorOf, DayChart, type Measure, type Split } from './day-chart.tsx';
import { t } from './messages.ts';

const PERIODS = [7, 30, 90, 365];
const SPLITS: Split[] = ['project', 'model'];
const MEASURES: Measure[] = ['totalTokens', 'knownCost'];

export default function Usage() {
  const [days, setDays] = useState('7');
  const [measure, setMeasure] = useState<Measure>('totalTokens');
  const [split, setSplit] = useState<Split>('model');

  const show = (report: UsageReport) => (
    <>
      <Totals rows={report.rows} />
      <Section title={t('byDay')}>
        <div className="card p-3">
          <div className="flex justify-between pb-2 text-xs/5">
            <Segmented<Measure>
              label={t('measure')}
              value={measure}
              onChange={setMeasure}
              options={MEASURES.map((name) => [name, t(name)])}
            />
            <Segmented<Split>
              label={t('split')}
              value={split}
              onChange={setSplit}
              options={SPLITS.map((name) => [name, t(name)])}
            />
          </div>
          <DayChart report={report} measure={measure} split={split} />
        </div>
      </Section>
      <div className="grid grid-cols-[repeat(auto-fit,minmax(380px,1fr))] items-start gap-5">
        {SPLITS.map((field) => (
          <Breakdown key={field} field={field} rows={report.rows} isLegend={field === split} />
        ))}
      </div>
    </>
  );

  return (
    <>
      <PageHeader title={t('title')}>
        <Segmented
          label={t('period')}
          value={days}
          onChange={setDays}
          options={PERIODS.map((count) => [String(count), t('days', { count })])}
        />
      </PageHeader>
      <Page>
        <Loaded from={useReport(Number(days))}>
          {(report) =>
            report.rows.length > 0 ? (
              show(report)
            ) : (
              <Empty icon={ChartColumn} title={t('emptyTitle')} hint={t('emptyHint')} />
            )
          }
        </Loaded>
      </Page>
    </>
  );
}

function Totals({ rows }: { rows: SpendRow[] }) {
  const total = totalSpend(rows);
  const figures = [
    [t('knownCost'), formatSpendCost(total)],
    [t('totalTokens'), formatCompact(total.totalTokens)],
    [t('input'), formatCompact(total.inputTokens)],
    [t('output'), formatCompact(total.outputTokens)],
  ];
  return (
    <div className="flex flex-col gap-2">
      <dl className="card flex divide-x">
        {figures.map(([label, value]) => (
          <div key={label} className="flex-auto px-4 py-3">
            <dt className="text-dim text-xs/5">{label}</dt>
            <dd className="font-semibold text-xl tabular-nums">{value}</dd>
          </div>
        ))}
      </dl>
      {total.cost === null && <p className="text-dim text-xs">{t('unknownHint')}</p>}
    </div>
  );
}

function Breakdown({ field, rows, isLegend }: { field: Split; rows: SpendRow[]; isLegend: boolean }) {
  return (
    <Section title={t(`by-${field}`)}>
      <div className="card">
        <table className="w-full table-fixed text-right tabular-nums [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-1.5">
          <thead className="text-dim text-xs/5 [&_th]:font-normal">
            <tr>
              <th className="text-left">{t(field)}</th>
              <th className="w-28">{t('totalTokens')}</th>
              <th className="w-40">{t('knownCost')}</th>
            </tr>
          </thead>
          <tbody>
            {spendBy(field, rows).map((spend, rank) => (
              <tr key={spend.name} className="border-t">
                <td title={spend.name} className="truncate text-left normal-nums">
                  {isLegend && <span className={clsx('mr-2 inline-block size-2 rounded-xs', colorOf(rank))} />}
                  {field === 'project' ? lastSegment(spend.name) : spend.name}
                </td>
                <td>{formatCount(spend.totalTokens)}</td>
                <td>{formatSpendCost(spend)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}
