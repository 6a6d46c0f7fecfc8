export { zswPlugin } from '../engines/opencode/plugin.ts';
