import { InDirectory, query } from './common.ts';

export interface AgentListing {
  name: string;
  description: string;
  when: string;
  /** The root that it was found in, such as `project-agents`. */
  source: string;
  file: string;
  /** Null when unrestricted. */
  tools: string[] | null;
  model: string | null;
  /** Why it cannot be used, or null. */
  error: string | null;
  warnings: string[];
  /** Weaker files of the same name. */
  shadows: string[];
}

export const libraryCalls = {
  'library.agents': query(InDirectory).returns<AgentListing[]>(),
};
