import type { HostWording } from '../../host-wording.ts';
import { joinSentences, translatorOf } from '../phrase.ts';
import { CAUSES } from './causes.ts';
import { HEADINGS } from './headings.ts';
import { NOTICES } from './notices.ts';
import { REMEDIES } from './remedies.ts';
import { SET_UP } from './set-up.ts';

export const PHRASES = [...NOTICES, ...CAUSES, ...REMEDIES, ...SET_UP];

const translate = translatorOf(PHRASES);

/** The heading says what went wrong even where the phrases do not cover the rest. */
export const wording: HostWording = {
  translate,
  describeFailure: ({ code, message, remedy }) => ({
    title: HEADINGS[code],
    hint: joinSentences(translate(message), translate(remedy)),
  }),
  afterTitle: '：',
};
