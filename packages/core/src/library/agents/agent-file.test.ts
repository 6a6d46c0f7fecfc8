import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAgentFile } from './agent-file.ts';

const parse = (frontmatter, body = 'Be brief.') => parseAgentFile(`---\n${frontmatter}\n---\n${body}\n`);
const read = async (frontmatter) => (await parse(frontmatter)).content;

describe('tool limits', () => {
  test.each([
    ['tools: Read, Grep', ['Read', 'Grep']],
    ['tools: Read', ['Read']],
    ['tools: Read Grep', ['Read', 'Grep']],
    ['tools: ["Read", Grep]', ['Read', 'Grep']],
    ['tools: "Read", "Grep"', ['Read', 'Grep']],
    ['tools:\n  - Read\n  # - Bash\n  - Grep', ['Read', 'Grep']],
    ['tools:\n- Read\n- Grep', ['Read', 'Grep']],
    ['tools:\n\t- Read\n\t- Grep', ['Read', 'Grep']],
    ['tools:Read,Grep', ['Read', 'Grep']],
    ['tools：Read，Grep', ['Read', 'Grep']],
    ['\u200Btools:\u00A0Read', ['Read']],
    ['\u001B[1mtools\u001B[0m: Read', ['Read']],
    ['Tools: Read', ['Read']],
    ['allowed-tools: Read', ['Read']],
    ['  tools: Read', ['Read']],
    ['tools: Read # , Bash', ['Read']],
    ['tools: Bash(git add:*, git diff:*), mcp__db__*', ['Bash(git add:*, git diff:*)', 'mcp__db__*']],
    ['tools: Bash(git diff: *), Read', ['Bash(git diff: *)', 'Read']],
    ['tools: Read, Bash\nallowedTools: read', ['Read']],
    ['tools: []', []],
    ['tools: none', []],
    ['tools:', []],
    ['tools: *', null],
    ['tools: "*"', null],
    ['tools: All tools', null],
    ['color: red', null],
  ])('%j allows %j, in valid and invalid YAML', async (field, allow) => {
    expect((await read(field)).tools).toEqual({ allow, deny: [] });
    const margin = /^ */.exec(field)[0];
    expect((await read(`${margin}description: Use when: tests fail\n${field}`)).tools).toEqual({ allow, deny: [] });
  });

  test.each([
    ['disallowedTools: Bash, Write', null, ['Bash', 'Write']],
    ['disallowed_tools: [bash]', null, ['bash']],
    ['tools:\n  read: true\n  write: false', null, ['write']],
    ['tools:\n  "*": false\n  read: true', ['read'], []],
    ['permission:\n\u00A0\u00A0bash: deny', null, ['bash']],
    ['permission: deny', [], []],
    ['permission:\n  edit: deny\n  webfetch: allow', null, ['edit', 'write']],
    ['permission:\n  bash:\n    "*": allow\n    "git push *": deny', null, ['bash(git push *)']],
    ['permissions:\n  edit:\n    "**/*": deny\n    "*.env": deny', null, ['edit', 'write']],
    ['permissions:\n  - { action: shell, resource: "*", effect: deny }', null, ['bash']],
    ['permission:\n  "*": deny\n  read: allow\n  bash:\n    "git log *": allow', ['read', 'bash(git log *)'], []],
    [
      'permission:\n  edit: deny\n  bash:\n    "*": deny\n    "git diff *": allow',
      ['read', 'grep', 'glob', 'list', 'webfetch', 'websearch', 'skill', 'bash(git diff *)'],
      ['edit', 'write'],
    ],
  ])('%j allows %j and denies %j', async (field, allow, deny) => {
    expect((await read(field)).tools).toEqual({ allow, deny });
    expect((await read(`description: a: b\n${field}`)).tools).toEqual({ allow, deny });
  });

  test.each([
    ['---\ntools: Read\ntools: Bash\n---\n', 'more than once'],
    ['---\ntools: Read\nTools: Bash\n---\n', 'more than once'],
    ['---\ndescription: Reads\n  tools: Read\n---\n', 'inside another field'],
    ['---\ntools: 5\n---\n', '"tools" field cannot be read'],
    ['---\ntools: Bash(git diff\n---\n', '"tools" field cannot be read'],
    ['---\ntools:\n  write: false\n bash: false\n---\n', '"tools" field cannot be read'],
    ['---\npermission:\n  edit: never\n---\n', '"permission" field cannot be read'],
    ['---\nname: a\ntools: Read\n\nBe brief.\n', 'outside the frontmatter'],
    ['# Title\n---\ntools: Read\n---\n', 'outside the frontmatter'],
    ['---\ndescription: a\n---\nmore\ntools: Read\n---\nBe brief.', 'outside the frontmatter'],
    ['---\npermission:\nedit: deny\n---\n', '"permission" field cannot be read'],
    ['---\nmaxTurns: ten\n---\n', 'whole number'],
    ['---\nmaxTurns: { at: 3 }\n---\n', 'whole number'],
    ['---\nreadonly: mostly\n---\n', 'true or false'],
    ['---\ndisable: true\n---\n', 'switches it off'],
    [' \n', 'empty'],
    [`---\ndescription: ${'a'.repeat(70_000)}\n---\n`, 'longer than'],
  ])('a file is refused when its limits are in doubt (%#)', async (text, reason) => {
    expect((await parseAgentFile(text)).error).toContain(reason);
  });

  test('an example of frontmatter in the body sets nothing', async () => {
    const { content } = await parse('name: author', 'Write files like:\n```\n---\ntools: Read\n---\n```');
    expect(content.tools.allow).toBeNull();
  });
});

describe('invalid YAML', () => {
  test('a description may hold a colon', async () => {
    const agent = await read('description: Use when: tests fail\\nor hang\nmodel: haiku');
    expect(agent).toMatchObject({ description: 'Use when: tests fail\nor hang', model: 'haiku', body: 'Be brief.' });
    expect(agent.warnings).toEqual([expect.stringContaining('not valid YAML')]);
  });

  test('a description may run on over unindented dialogue', async () => {
    const description = 'Examples:\n\n<example>\nuser: "Fix it"\nassistant: On it: now\nuser: Thanks\n</example>';
    const agent = await read(`description: ${description}\ncolor: red\ntools: Read`);
    expect(agent).toMatchObject({ description, tools: { allow: ['Read'] } });
  });

  test('whatever the description, the limits are read exactly or the file is refused', async () => {
    const fragments = [
      ': ',
      ':',
      '\n',
      '\n  ',
      '\t',
      '"',
      "'",
      '#',
      ' #',
      '[',
      ']',
      '{',
      '}',
      '|',
      '>',
      '&a',
      '*a',
      '- ',
    ];
    const words = [
      'user: ',
      'assistant: ',
      '<example>',
      'word',
      '\\n',
      '中文',
      '? ',
      '%',
      '!',
      '\\',
      '\n---\n',
      '\n...\n',
    ];
    const text = fc.array(fc.constantFrom(...fragments, ...words), { maxLength: 12 }).map((parts) => parts.join(''));
    const forms = fc.constantFrom(' Read, Grep', ' [Read, Grep]', '\n  - Read\n  - Grep');
    await fc.assert(
      fc.asyncProperty(text, text, forms, async (description, when, tools) => {
        const frontmatter = `description: ${description}\ntools:${tools}\nmaxTurns: 3\nwhen: ${when}`;
        const { content, error } = await parse(frontmatter);
        if (error) expect(description).toMatch(/^(---|\.\.\.)$/m);
        else expect(content).toMatchObject({ tools: { allow: ['Read', 'Grep'] }, maxTurns: 3 });
      }),
      { seed: 1, numRuns: 1500 },
    );
  });

  test('no text makes the parser throw', async () => {
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: 'binary' }), fc.json(), async (noise, json) => {
        for (const key of ['tools', 'permission', 'skills', 'name', '']) {
          const { content, error } = await parse(`${key}: ${json}\n${noise}`);
          expect(content ?? error).toBeDefined();
        }
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  test('deep nesting is refused, not overflowed', async () => {
    expect((await parse(`permission: ${'['.repeat(20_000)}`)).error).toContain('cannot be read');
  });
});

test.each([
  ['model: inherit', { model: null }],
  ['model: anthropic/some-model#high', { model: 'anthropic/some-model', thinking: 'high' }],
  ['effort: Max', { thinking: 'max' }],
  ['thinkingLevel: off', { thinking: 'off' }],
  ['thinking: lots', { thinking: null, warnings: [expect.stringContaining('"lots"')] }],
  ['engine: Claude', { engine: 'claude' }],
  ['max_turns: "4"', { maxTurns: 4 }],
  ['steps: 7', { maxTurns: 7 }],
  ['description: Use when: x\nSteps:\n1. Read', { maxTurns: null }],
  ['permissionMode: plan', { readOnly: true }],
  ['readonly: yes', { readOnly: true }],
  ['permissionMode: bypassPermissions', { readOnly: false }],
  ['isolation: worktree', { worktree: true }],
  ['skill: a, docs/b c.md', { skills: ['a', 'docs/b c.md'] }],
  ['hooks:\n  Stop: []', { warnings: [expect.stringContaining('"hooks"')] }],
])('%j gives %j', async (field, expected) => {
  expect(await read(field)).toMatchObject(expected);
});

test('a file without frontmatter is all instructions', async () => {
  const text = '# Helper\n\nTools: whichever you like.\n\n---\n\nBe brief.';
  expect((await parseAgentFile(text)).content).toMatchObject({ body: text, tools: { allow: null }, warnings: [] });
});

test('blank lines and a comment may precede the frontmatter', async () => {
  expect((await parseAgentFile('\n<!-- Generated -->\n\n--- \ntools: Read\n---')).content.tools.allow).toEqual([
    'Read',
  ]);
});
