export { openStore } from '../store/index.ts';
