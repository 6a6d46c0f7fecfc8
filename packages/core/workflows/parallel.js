export const meta = {
  name: 'parallel',
  description: 'Examine one subject from several perspectives at once, then combine the findings',
  whenToUse: 'A review or assessment that should change nothing.',
  phases: [
    { title: 'analyze', detail: 'One agent for each perspective' },
    { title: 'aggregate', detail: 'Combines and ranks the findings' },
  ],
  inputs: {
    task: { type: 'string', required: true, description: 'What to examine.' },
    perspectives: {
      type: 'list',
      default: ['security', 'performance', 'maintainability'],
      description: 'What to look for. One agent takes each.',
    },
  },
};

const task = `## Task\n\n${args.task}`;
const perspectives = args.perspectives.map((item) => (typeof item === 'string' ? item : JSON.stringify(item)));

phase('analyze');
const replies = await parallel(
  perspectives.map((perspective) => () => {
    const brief =
      `Examine the task below from one perspective only: ${perspective}. Other agents cover the rest. ` +
      'Change nothing. List your findings, most important first, each with its evidence and a recommendation.';
    return agent(`${brief}\n\n${task}`, { label: perspective, access: 'read-only' });
  }),
);

const sections = perspectives.map((title, index) => ({
  title,
  body: replies[index] ?? 'This agent failed, so this perspective was not examined.',
}));
const failure = (reason) => Object.assign(new Error(reason), { result: { final: '', sections } });
if (replies.every((reply) => reply === null)) throw failure('The agent for every perspective failed.');

phase('aggregate');
const final = await agent(
  [
    'Combine the analyses below into one answer to the task. Change nothing. Merge findings that overlap, ' +
      'rank them, and point out where the analyses disagree. Name any perspective that was not examined.',
    task,
    ...sections.map(({ title, body }) => `## Perspective: ${title}\n\n${body}`),
  ].join('\n\n'),
  { label: 'aggregate', access: 'read-only' },
);
if (final === null) throw failure('The aggregate step failed.');

return { final, sections };
