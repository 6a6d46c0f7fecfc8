export { HttpFailure, type Message, type ModelRequest, type Part, type Script, USAGE } from './script.ts';
export { type ScriptedModel, startScriptedModel } from './server.ts';
