import type { Spend, Usage } from '@zsw/core/contract';
import { currentLanguage } from './define.ts';
import { t } from './messages.ts';

export const formatCount = (count: number): string => count.toLocaleString(currentLanguage());

export const formatCompact = (count: number): string =>
  count.toLocaleString(currentLanguage(), { notation: 'compact' });

export const formatCost = (dollars: number): string =>
  dollars > 0 && dollars < 0.01 ? '<$0.01' : `$${dollars.toFixed(2)}`;

/** For where there is little room: the cost, or tokens if it is unknown or nothing. */
export const formatSpent = ({ totalTokens, cost }: Usage): string =>
  cost ? formatCost(cost) : t('tokens', { tokens: formatCompact(totalTokens) });

export function formatUsage({ totalTokens, cost }: Usage): string {
  if (totalTokens === 0) return '';
  return joinFacts(
    t('tokens', { tokens: formatCompact(totalTokens) }),
    cost === null ? t('costUnknown') : formatCost(cost),
  );
}

export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  const padded = (value: number) => String(value % 60).padStart(2, '0');
  if (minutes === 0) return t('seconds', { seconds });
  if (minutes < 60) return t('minutes', { minutes, seconds: padded(seconds) });
  return t('hours', { hours: Math.floor(minutes / 60), minutes: padded(minutes) });
}

/** Making a formatter costs far more than using it, so it is kept until the language or the time zone changes. */
function timeFormat(options: Intl.DateTimeFormatOptions): (time: number) => string {
  let kept: { place: string; formatter: Intl.DateTimeFormat } | undefined;
  return (time) => {
    const place = `${currentLanguage()} ${new Date().getTimezoneOffset()}`;
    if (kept?.place !== place) kept = { place, formatter: new Intl.DateTimeFormat(currentLanguage(), options) };
    // A provider can name a time that no date holds, and the formatter would throw.
    return Number.isNaN(new Date(time).getTime()) ? '?' : kept.formatter.format(time);
  };
}

export const formatDateTime = timeFormat({ dateStyle: 'medium', timeStyle: 'medium' });
export const formatTime = timeFormat({ timeStyle: 'medium', hourCycle: 'h23' });
const formatMinute = timeFormat({ timeStyle: 'short' });
const formatDate = timeFormat({ dateStyle: 'medium' });

const isToday = (time: number): boolean => new Date(time).toDateString() === new Date().toDateString();

/** The time of day for today, and the date for any other. */
export const formatWhen = (time: number): string => (isToday(time) ? formatMinute(time) : formatDate(time));

export const joinFacts = (...facts: (string | false | null | undefined)[]): string => facts.filter(Boolean).join(' · ');

export const lastSegment = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

/** To the second, and with the date unless it is today. */
export const formatMoment = (time: number): string => (isToday(time) ? formatTime(time) : formatDateTime(time));

/** Never passes off what is known of a cost as the whole of it. */
export function formatSpendCost({ cost, knownCost }: Spend): string {
  if (cost !== null) return formatCost(cost);
  return knownCost > 0 ? t('costPartlyUnknown', { cost: formatCost(knownCost) }) : t('costUnknown');
}

export function formatBytes(bytes: number): string {
  if (bytes > 0 && bytes < 1e3)
    return bytes.toLocaleString(currentLanguage(), { style: 'unit', unit: 'byte', unitDisplay: 'narrow' });
  const [unit, size] = bytes >= 1e9 ? ['gigabyte', 1e9] : bytes >= 1e6 ? ['megabyte', 1e6] : ['kilobyte', 1e3];
  return (bytes / size).toLocaleString(currentLanguage(), { style: 'unit', unit, maximumSignificantDigits: 3 });
}
