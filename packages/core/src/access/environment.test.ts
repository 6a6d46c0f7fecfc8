import { createHome } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { withoutSecrets } from './environment.ts';

function survivors(env, passed = []) {
  const home = createHome();
  onTestFinished(home.remove);
  home.write({ '.pi/agent/models.json': { providers: { own: { apiKey: '$OFFICE_LLM' } } } });
  home.write({
    '.codex/config.toml': `env_key = 'LAB_LLM'\nenv_http_headers = { A = "ONE", B = "TWO" }\n[x.env_http_headers]\nC = "THREE"`,
  });
  const { HOME, ...rest } = withoutSecrets({ HOME: home.path, ...env }, passed);
  return rest;
}

const named = (...names) => Object.fromEntries(names.map((name) => [name, 'value']));

test('secrets are known by name, by value, or from the model settings', () => {
  const env = {
    ...named('ANTHROPIC_API_KEY', 'AWS_SECRET_ACCESS_KEY', 'AWS_BEARER_TOKEN_BEDROCK', 'GH_TOKEN', 'PGPASSWORD'),
    ...named('MYSQL_PWD', 'npm_config__authToken', 'GITHUB_PAT', 'DB_PASS', 'OFFICE_LLM'),
    ...named('LAB_LLM', 'ONE', 'TWO', 'THREE'),
    DATABASE_URL: 'postgres://app:hunter2@db.test/app',
    WORK: 'sk-0000000000000000000000',
    SIGNING: '-----BEGIN OPENSSH PRIVATE KEY-----',
  };
  expect(survivors(env)).toEqual({});
  expect(survivors(env, ['GH_TOKEN'])).toEqual(named('GH_TOKEN'));
});

test('ordinary variables stay', () => {
  const env = {
    ...named('PWD', 'OLDPWD', 'GIT_AUTHOR_NAME', 'XAUTHORITY', 'SSH_AUTH_SOCK', 'TOKENIZERS_PARALLELISM', 'GOPATH'),
    PATH: '/opt/task-runner-with-a-long-name/bin:/usr/bin',
    DATABASE_URL: 'postgres://app@localhost:5432/app',
  };
  expect(survivors(env)).toEqual(env);
});

test("git's list of settings has no gap where a secret was", () => {
  const env = {
    GIT_CONFIG_COUNT: '2',
    GIT_CONFIG_KEY_0: 'http.extraHeader',
    GIT_CONFIG_VALUE_0: 'Authorization: Basic c2VjcmV0',
    GIT_CONFIG_KEY_1: 'user.name',
    GIT_CONFIG_VALUE_1: 'Test',
  };
  const kept = survivors(env);
  expect(kept).toMatchObject({ GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'user.name', GIT_CONFIG_VALUE_0: 'Test' });
  expect(JSON.stringify(kept)).not.toContain('c2VjcmV0');
});
