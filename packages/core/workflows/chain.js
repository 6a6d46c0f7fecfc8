export const meta = {
  name: 'chain',
  description: 'Analyze a task, carry it out, then check the outcome',
  whenToUse: 'One change that gains from a look before it and a check after it.',
  phases: [
    { title: 'analyze', detail: 'Reads the code and proposes a way' },
    { title: 'transform', detail: 'Makes the change' },
    { title: 'synthesize', detail: 'Checks what was claimed against what changed' },
  ],
  inputs: {
    task: { type: 'string', required: true, description: 'What to do.' },
  },
};

const steps = [
  {
    name: 'analyze',
    title: 'Analysis',
    access: 'read-only',
    brief:
      'Analyze the task below for the agent who will carry it out. Change nothing. ' +
      'Say which files matter, how they work now, what should change, and what could go wrong.',
  },
  {
    name: 'transform',
    title: 'Changes',
    brief:
      'Carry out the task below. Use the analysis as a guide, but trust the code where the two differ. ' +
      'Do not commit. End by saying what you changed and how you checked it.',
  },
  {
    name: 'synthesize',
    title: 'Conclusion',
    access: 'read-only',
    brief:
      'Write the closing report on the task below. Change nothing. Check the account of the changes against ' +
      'the files, with git status and git diff where there is a repository. ' +
      'Say what was done, what was claimed but not done, and what is left.',
  },
];

const sections = [];
for (const { name, title, access, brief } of steps) {
  phase(name);
  const handedOver = sections.map((section) => `## ${section.title}\n\n${section.body}`);
  const reply = await agent([brief, `## Task\n\n${args.task}`, ...handedOver].join('\n\n'), { label: name, access });
  if (reply === null) throw Object.assign(new Error(`The ${name} step failed.`), { result: { final: '', sections } });
  sections.push({ title, body: reply });
}

return { final: sections.at(-1).body, sections: sections.slice(0, -1) };
