export const meta = {
  name: 'cross-check',
  description: 'Research a question from several angles, try to refute each claim, and report what survives',
  whenToUse: 'A question where a confident wrong answer would be costly.',
  phases: [
    { title: 'research', detail: 'One agent for each angle' },
    { title: 'refute', detail: 'Independent agents attack each claim, and vote' },
    { title: 'report', detail: 'Answers from the claims that survived' },
  ],
  inputs: {
    task: { type: 'string', required: true, description: 'The question.' },
    angles: {
      type: 'list',
      default: ['direct evidence and primary sources', 'exceptions and contrary evidence', 'history and context'],
      description: 'Ways into the question. One researcher takes each.',
    },
    voters: { type: 'number', default: 3, min: 1, description: 'How many agents try to refute each claim.' },
  },
};

const text = { type: 'string', pattern: '\\S' };
const sources = { type: 'array', items: text, description: 'What you opened yourself: path:line, URL or command' };
const object = (properties) => ({ type: 'object', required: Object.keys(properties), properties });
const research = object({
  claims: { type: 'array', items: object({ claim: text, sources: { ...sources, minItems: 1 } }) },
});
const vote = object({ verdict: { type: 'string', enum: ['holds', 'refuted', 'unsure'] }, reason: text, sources });

/** Voters that all looked in the same way would all miss the same thing. */
const ATTACKS = [
  'Open its sources, and see whether they really say this.',
  'Look elsewhere for a counterexample, or a source that contradicts it.',
  'See whether it is out of date, or true only in some cases.',
];

const question = `## Question\n\n${args.task}`;
const angles = args.angles.map((item) => (typeof item === 'string' ? item : JSON.stringify(item)));
const sections = [];
const claims = [];
const failure = (reason) => Object.assign(new Error(reason), { result: { final: '', sections, claims } });

phase('research');
const reports = await parallel(
  angles.map((angle) => () => {
    const brief =
      `Research the question below from this angle: ${angle}. Change nothing. Report the few claims that the ` +
      'answer turns on, about five at most. Each must stand alone, be checkable, and name its sources.';
    return agent(`${brief}\n\n${question}`, { label: angle, access: 'read-only', schema: research });
  }),
);

const lostAngles = angles.filter((_, index) => reports[index] === null);
if (lostAngles.length > 0)
  sections.push({ title: 'Not researched', body: `The agent failed for: ${lostAngles.join('; ')}.` });
const found = reports.flatMap((report) => report?.claims ?? []);
for (const same of Map.groupBy(found, ({ claim }) => claim.trim().toLowerCase().replace(/\s+/g, ' ')).values()) {
  claims.push({
    id: `C${claims.length + 1}`,
    claim: same[0].claim,
    sources: [...new Set(same.flatMap((one) => one.sources))],
  });
}
if (claims.length === 0) throw failure('The research gave no claims to check.');

function askVoter({ id, claim, sources: cited }, voter) {
  const brief =
    `Try to refute the claim below. ${ATTACKS[voter % ATTACKS.length]} Change nothing. Say "holds" only if you ` +
    'confirmed it yourself, "refuted" if you have evidence against it, and otherwise "unsure".';
  const prompt = `${brief}\n\n${question}\n\n## Claim\n\n${claim}\n\n## Its sources\n\n${cited.join('\n')}`;
  return agent(prompt, { label: `${id}, voter ${voter + 1}`, access: 'read-only', schema: vote });
}

phase('refute');
const ballots = await parallel(
  claims.map(
    (claim) => () => parallel(Array.from({ length: args.voters }, (_, voter) => () => askVoter(claim, voter))),
  ),
);
for (const [index, claim] of claims.entries()) {
  claim.votes = ballots[index].map((cast) => cast ?? { verdict: 'failed', reason: 'This agent failed.', sources: [] });
  // A majority of all voters is needed, so that one that failed never counts in favour.
  const wins = (wanted) => claim.votes.filter(({ verdict }) => verdict === wanted).length * 2 > claim.votes.length;
  claim.verdict = wins('holds') ? 'confirmed' : wins('refuted') ? 'refuted' : 'unsettled';
}

const cite = (list) => (list.length > 0 ? ` (${list.join('; ')})` : '');
const describe = ({ id, claim, sources: cited, votes }) =>
  [
    `- ${id}: ${claim}${cite(cited)}`,
    ...votes.map((cast) => `${cast.verdict}: ${cast.reason}${cite(cast.sources)}`),
  ].join('\n  - ');
for (const title of ['Confirmed', 'Refuted', 'Unsettled']) {
  const group = claims.filter(({ verdict }) => verdict === title.toLowerCase());
  if (group.length > 0) sections.push({ title, body: group.map(describe).join('\n') });
}
if (claims.every(({ votes }) => votes.every(({ verdict }) => verdict === 'failed')))
  throw failure('Every voter failed.');

phase('report');
const final = await agent(
  [
    'Answer the question below from the confirmed claims alone, citing the id and sources of each that you use. ' +
      'Change nothing. Then say what was refuted, and what remains unsettled or was not researched. ' +
      'If the confirmed claims do not answer the question, say so.',
    question,
    ...sections.map(({ title, body }) => `## ${title}\n\n${body}`),
  ].join('\n\n'),
  { label: 'report', access: 'read-only' },
);
if (final === null) throw failure('The report step failed.');

return { final, sections, claims };
