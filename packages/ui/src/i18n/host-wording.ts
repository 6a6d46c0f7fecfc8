import type { Failure } from '@zsw/core/contract';

/** The host speaks and stores English. This is how its words are shown in one language. */
export interface HostWording {
  translate(text: string): string;
  describeFailure(failure: Failure): { title: string; hint: string };
  /** What joins a failure's title and hint in one line. */
  afterTitle: string;
}

const ENGLISH: HostWording = {
  translate: (text) => text,
  describeFailure: ({ message, remedy }) => ({ title: message, hint: remedy }),
  afterTitle: ' ',
};

let current = ENGLISH;

/** Loaded only for those who read it. The start waits for it, so it can import none of the start's code. */
export const loadHostWording = async (language: string): Promise<HostWording> =>
  language === 'en' ? ENGLISH : (await import('./phrasebook/zh-CN/index.ts')).wording;

export function setHostWording(wording: HostWording): void {
  current = wording;
}

export const hostWords = (text: string): string => current.translate(text);

export const describeFailure: HostWording['describeFailure'] = (failure) => current.describeFailure(failure);

export function failureLine(failure: Failure): string {
  const { title, hint } = describeFailure(failure);
  return title + current.afterTitle + hint;
}
