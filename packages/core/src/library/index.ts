export { type AgentDefinition, findAgent, listAgents } from './agents/index.ts';
export type { LibraryScope } from './scope.ts';
export { listSkills } from './skills.ts';
