import { join } from 'node:path';
import { createHome } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { redactorFor } from './keys.ts';

function redactorOf(files, env = {}) {
  const home = createHome();
  onTestFinished(() => home.remove());
  home.write({ 'project/.git/HEAD': '' });
  home.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`project/${name}`, text])));
  return redactorFor({ ...home.env, ...env }, join(home.path, 'project'));
}

test.each([
  ['DB_PASSWORD=§', 'made-up-P@ss!w0rd-77'],
  ['export DB_PASS="§" # ours', 'a"b\\c$& 99x'],
  ['DB_PASSWORD=§', 'half#comment9'],
  ["SMTP_PASSWORD='§'", 'walrus'],
  ['DATABASE_URL=postgres://u:§@db/x', 'madeUp%40UrlPass1'],
  ['DATABASE_URL=postgres://u:§@db/x', 'walrus'],
  ['DB=Server=db;User=sa;Password=§;', 'Str0ng!pass'],
  ['SENTRY_DSN=https://§@sentry.example/1', '0123456789abcdef01234567'],
  ['SLACK_WEBHOOK_URL=https://hooks.example/T0/§', 'abcdEFGH0123456789abcdEF'],
  ['ANYTHING=§', 'sk-madeupfileonly0123456789'],
  ['PEM="-----BEGIN PRIVATE KEY-----\n§\n-----END PRIVATE KEY-----"', 'MIIEvQIBADANBgkqhkiG9w0B+/'],
])('hides the secret of %j, as it is and in JSON', (line, secret) => {
  const filled = line.replace('§', () => secret);
  const hidden = line.replace('§', '[redacted]');
  for (const files of [{ '.env': `${filled}\n` }, { 'apps/api/.env.local': `\uFEFF${filled}\r\n\r\n` }]) {
    const redactor = redactorOf(files);
    expect(redactor.text(filled)).toBe(hidden);
    expect(redactor.text(JSON.stringify(filled))).toBe(JSON.stringify(hidden));
  }
});

test('a password of a URL in the environment is hidden by itself, encoded or not', () => {
  const redactor = redactorOf({}, { DATABASE_URL: 'postgres://u:made%40Up99@db/x' });
  expect(redactor.text('made@Up99 made%40Up99')).toBe('[redacted] [redacted]');
});

test('ordinary text stays as it is', () => {
  const settings = [
    ...['POSTGRES_PASSWORD=postgres', 'ADMIN_PASSWORD=password123', 'URL=postgres://postgres:postgres@localhost/app'],
    ...['JWT_EXPIRES=15minutes', 'KEY_ALGORITHM=aes-256-gcm', 'USE_TOKEN=true', 'MAX_TOKENS=10000000', 'API_KEY='],
    ...['SSH_KEY=/home/me/.ssh/id_ed25519', 'AUTH_URL=https://login.example/authorize', 'NODE_ENV=development'],
    ...['OPENAI_API_KEY=your-api-key-here', 'SECRET=$OTHER_SECRET_NAME', 'AUTH_HEADER=X-Forwarded-Authorization'],
  ].join('\n');
  const example = 'API_KEY=sk-example0123456789abcdef';
  const redactor = redactorOf({ '.env': `${settings}\nDB_PASSWORD=walrus`, '.env.example': example });
  const text = `${settings}\n${example}\nI am the walrus.`;
  expect(redactor.text(text)).toBe(text);
});
