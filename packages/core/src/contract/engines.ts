import { z } from 'zod';
import { AbsolutePath, command, query, Text, type Thinking } from './common.ts';

export interface ModelInfo {
  /** `provider/id`. */
  name: string;
  label: string;
  contextWindow: number | null;
  /** Empty for a model that does not reason. */
  thinkingLevels: Thinking[];
  isDefault: boolean;
}

export interface ModelCatalog {
  engine: string;
  /** Those that the user has a key or login for. */
  models: ModelInfo[];
  /** Those that take an API key. */
  providers: { id: string; label: string }[];
}

export const Connection = z.discriminatedUnion('type', [
  z.object({ type: z.literal('key'), provider: Text, key: Text.trim() }),
  z.object({
    type: z.literal('endpoint'),
    /** An OpenAI-compatible server, such as http://localhost:11434/v1. */
    baseUrl: z.url({ protocol: /^https?$/ }),
    model: Text.trim(),
    key: z.string().trim().optional(),
  }),
]);
export type Connection = z.output<typeof Connection>;

const OfEngine = z.object({ engine: Text.optional() });

export const engineCalls = {
  /** `cwd` matters only in the sample, which has a model of its own. */
  'engines.models': query(OfEngine.extend({ cwd: AbsolutePath.optional() })).returns<ModelCatalog>(),
  /** Saves a key or an endpoint in the engine's own configuration. */
  'engines.connect': command(OfEngine.extend({ connection: Connection })).returns<ModelCatalog>(),
};
