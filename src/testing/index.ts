export { scriptedEnvironment } from './environment.ts';
export { type ModelRequest, type ScriptedModel, type ScriptedModelOptions, startScriptedModel } from './model.ts';
export { type Cue, type Reply, script } from './script.ts';
