import type { z } from 'zod';
import { describeIssues, ZswError } from '../contract/index.ts';
import { readTextIfPresent } from '../system/files.ts';

const REMEDY = 'Correct it, or remove the key to get the default.';

/** A settings file's JSON. One that is missing or blank is an empty object. */
export function readSettingsJson(file: string): unknown {
  const text = readTextIfPresent(file)?.trim();
  // The parser would quote characters that the user's editor does not show.
  if (text?.includes('\0')) throw new ZswError('invalid_settings', `${file} is not UTF-8 text.`, 'Save it as UTF-8.');
  try {
    return JSON.parse(text || '{}');
  } catch (error) {
    throw new ZswError(
      'invalid_settings',
      `${file} is not valid JSON: ${(error as Error).message}.`,
      'Correct the file. JSON allows no comments, and no comma after the last item.',
    );
  }
}

export function checkSettings<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  file: string,
): z.output<Schema> {
  const checked = schema.safeParse(value);
  if (checked.success) return checked.data;
  throw new ZswError('invalid_settings', `In ${file}: ${describeIssues(checked.error)}.`, REMEDY);
}
