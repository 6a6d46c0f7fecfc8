export { createHome, writeFiles } from './home.ts';
export { startTestModel } from './model.ts';
export { isAlive } from './processes.ts';
