export { zswPlugin } from '../engines/opencode/plugin/index.ts';
