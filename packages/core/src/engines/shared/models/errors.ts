const RATE_LIMITED =
  /rate.?limit|rate increased too quickly|out of budget|too many requests|(?<!disk )quota(?!t|ble)|usage.?limit|credit balance|insufficient.(balance|credits)|throttl|allowance|resource.exhausted/i;
const NOT_LOGGED_IN =
  /unauthori[sz]ed|authentication.(error|failed)|(invalid|incorrect|no).(x.)?api.?key|api.?key.(not valid|invalid)|not configured|oauth.{0,200}(failed|expired)|invalid.grant|no credentials|^(AccessDenied|ExpiredToken|UnrecognizedClient)Exception/i;
/** It comes first, or after "github-copilot API error (", Codex's "unexpected status " or the start of Google's JSON. */
const STATUS = /^(?:[\w .-]{0,60}\(|unexpected status |\{\s*"error":\s*\{\s*"code":\s*)?([45]\d\d)\b/;

/** What a provider's error text means. Providers share no format, but most start with the HTTP status. */
export function classifyModelError(text: string): 'auth_failed' | 'rate_limited' | 'model_failed' {
  const status = STATUS.exec(text)?.[1];
  if (status === '401') return 'auth_failed';
  if (status === '402' || status === '429' || RATE_LIMITED.test(text)) return 'rate_limited';
  return status === '403' || NOT_LOGGED_IN.test(text) ? 'auth_failed' : 'model_failed';
}

const UNIT_MS = { ms: 1, millisecond: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const AMOUNT = /(\d{1,9}(?:\.\d{1,9})?) ?(ms|millisecond|s|m|h|d)(?:ec|econd|in|inute|r|our|ay)?s?(?![a-z])/gi;
const NAMED_WAIT = new RegExp(
  `(?:(?:try again|retry|resets?) (?:in|after) ~?|server requested )((?:${AMOUNT.source}(?:,? (?:and )?)?)+)`,
  'i',
);

/** When a limit passes, if its notice says so in words such as "Try again in 1m30s". Most engines pass on no more. */
export function namedReset(notice: string): number | undefined {
  const wait = NAMED_WAIT.exec(notice)?.[1];
  if (!wait) return undefined;
  const parts = [...wait.toLowerCase().matchAll(AMOUNT)].map(
    ([, amount, unit]) => Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS],
  );
  return Date.now() + Math.ceil(parts.reduce((sum, part) => sum + part));
}

/** The time that a response names for the next try, as seconds or a date. OpenAI also gives it in milliseconds. */
export function retryAfter(headers: Record<string, string>): number | undefined {
  const { 'retry-after': named = '', 'retry-after-ms': milliseconds } = headers;
  const waitMs = Number(milliseconds) || Number(named) * 1000;
  const time = Number.isNaN(waitMs) ? Date.parse(named) : Date.now() + Math.ceil(waitMs);
  return time > Date.now() && Number.isFinite(time) ? time : undefined;
}

/** A gateway's error can be a whole web page. */
const MAX_ERROR_LENGTH = 1000;

/** An error without the JSON around the provider's own sentence. */
export function readableError(text: string): string {
  const start = text.indexOf('{');
  try {
    const body = JSON.parse(text.slice(start));
    const sentence = [body.error?.message, body.message, body.error].find((value) => typeof value === 'string');
    if (sentence)
      return [text.slice(0, start).trimEnd().replace(/:$/, ''), sentence]
        .filter(Boolean)
        .join(': ')
        .slice(0, MAX_ERROR_LENGTH);
  } catch {
    // It is plain text already.
  }
  return text.slice(0, MAX_ERROR_LENGTH);
}

/** For a provider's words that zsw follows with its own. */
export const asSentence = (said: string): string => said.trimEnd().replace(/(?<![.!?])$/, '.');
