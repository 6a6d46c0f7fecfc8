export { type Host, type HostOptions, startHost } from '../host/index.ts';
