import { existsSync, mkdtempSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, ZswError } from '../../contract/index.ts';
import { readTextIfPresent } from '../../system/files.ts';
import { makeFolder } from '../../system/folders.ts';
import { homeOf } from '../../system/home.ts';
import { foldersDownTo } from '../../system/project.ts';
import { OWN_MODEL, splitModel } from '../shared/models/names.ts';

interface Selection {
  providerId: string;
  modelId: string;
}

interface ProviderRule {
  providerId: string;
  config?: { personalModelIds?: string[]; access?: { apiKey?: string } };
}

interface ProviderFile {
  config?: { defaultModelSelection?: Selection; providerConfigRules?: { providerRules?: ProviderRule[] } };
}

const NO_PROVIDERS = {
  schemaVersion: 1,
  config: {
    providerConfigRules: { providerRules: [] },
    modelConfigRules: { providerModelRules: [], manualProviderModelRules: [] },
  },
};

export function selectionOf(model: string): Selection | undefined {
  const { provider, id } = splitModel(model);
  return id ? { providerId: provider, modelId: id } : undefined;
}

/** The user's own zcode settings, as they are now. */
export class ZcodeSettings {
  /** Holds its logins and its catalogue of providers, which it refreshes as it runs. */
  readonly accountFolder: string;
  readonly files: string[];
  readonly #providers: ProviderFile;

  constructor(env: Environment) {
    this.accountFolder = join(env.ZCODE_DATA_BASE_DIR || homeOf(env), '.zcode/v2');
    const file = env.ZCODE_PERSONAL_PROVIDER_CONFIG_FILE || join(this.accountFolder, 'provider_config.json');
    this.files = [file, join(homeOf(env), '.zcode/cli/config.json')];
    try {
      this.#providers = JSON.parse(readTextIfPresent(file) ?? 'null') ?? NO_PROVIDERS;
    } catch {
      // The parser's message would quote the file, keys and all.
      throw new ZswError('invalid_settings', `${file} cannot be read as JSON.`, 'Correct it, or remove it.');
    }
  }

  get defaultModel(): string {
    const selection = this.#providers.config?.defaultModelSelection;
    return selection ? `${selection.providerId}/${selection.modelId}` : OWN_MODEL;
  }

  /** The models of zcode's built-in providers are not among them. */
  get models(): string[] {
    const own = this.#rules.flatMap(({ providerId, config }) =>
      (config?.personalModelIds ?? []).map((id) => `${providerId}/${id}`),
    );
    return [...new Set([this.defaultModel, ...own])];
  }

  get keys(): string[] {
    return this.#rules.flatMap(({ config }) => config?.access?.apiKey ?? []);
  }

  /**
   * zcode has no flag for the model, so it gets a copy of its providers with another default. The copy holds keys,
   * so it goes beside the logins, where other runs cannot read. The caller removes the file's folder.
   */
  copyWithDefault(model: string): string {
    makeFolder(this.accountFolder, 0o700);
    const file = join(mkdtempSync(join(this.accountFolder, 'zsw-')), 'provider_config.json');
    const config = { ...this.#providers.config, defaultModelSelection: selectionOf(model) };
    writeFileSync(file, JSON.stringify({ ...this.#providers, config }), { flag: 'wx', mode: 0o600 });
    return file;
  }

  get #rules(): ProviderRule[] {
    return this.#providers.config?.providerConfigRules?.providerRules ?? [];
  }
}

const setsZcodeVariables = (dotenv: string): boolean =>
  !!statSync(dotenv, { throwIfNoEntry: false })?.isFile() && !!readTextIfPresent(dotenv)?.includes('ZCODE_');

/** zcode has no switch to leave these out. */
export function projectSettingsFile(cwd: string): string | undefined {
  const named = (...names: string[]) => foldersDownTo(cwd).flatMap((folder) => names.map((name) => join(folder, name)));
  return named('zcode.json', '.zcode/config.json').find(existsSync) ?? named('.env').find(setsZcodeVariables);
}
