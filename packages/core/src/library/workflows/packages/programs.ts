import type { ManifestPlugin } from '../../../contract/index.ts';
import { shellWord } from '../../../system/command-line.ts';
import { quotingAfter } from './shell-quoting.ts';
import type { PackageSource, Place } from './source.ts';
import { type Names, type Reference, readTemplate } from './templates.ts';

/** A hook or a check. */
export interface ShellProgram {
  written: string;
  /** Takes the values from the variables ZSW_VALUE_0 and on, so the shell never reads one as code. */
  command: string;
  values: Reference[];
}

/** A word of a plugin's command line, or a file of the package. */
type PluginWord = string | { path: string };

export interface PluginProgram {
  name: string;
  words: PluginWord[];
  env: Record<string, string>;
}

export const NODE_SCRIPT = /\.[cm]?js$/i;
const HOOK_FILE = /(?<=^|[\s;&|(])(?:\.\/)?hooks\/[^\s;&|()<>'"]+/g;

/** A script needs no `#!` line to be the program. */
function runnerOf(path: string): string {
  if (NODE_SCRIPT.test(path)) return 'ELECTRON_RUN_AS_NODE=1 "$ZSW_NODE" ';
  return /\.sh$/i.test(path) ? 'bash ' : '';
}

export function readShellProgram(written: string, names: Names, place: Place, source: PackageSource): ShellProgram {
  const values: Reference[] = [];
  let command = '';
  for (const part of readTemplate(written, names, place, source)) {
    if (typeof part === 'string') command += part;
    else {
      const name = `ZSW_VALUE_${values.push(part) - 1}`;
      // One word outside double quotes and within them, where "$(…)" and here-documents have rules of their own.
      const word = `\${${name}+"$${name}"}`;
      command += quotingAfter(command) === 'single' ? `'${word}'` : word;
    }
  }
  const located = command.replace(HOOK_FILE, (word, offset) => {
    // Further on, it may be the project's own hooks/ that is meant.
    const path = offset === 0 ? source.find(word, place) : source.matches(word)[0];
    if (!path || ['single', 'double'].includes(quotingAfter(command.slice(0, offset)))) return word;
    return `${offset === 0 ? runnerOf(path) : ''}"$ZSW_PACKAGE_DIR"/${shellWord(path)}`;
  });
  return { written, command: located, values };
}

export function readPlugin(name: string, plugin: ManifestPlugin, place: Place, source: PackageSource): PluginProgram {
  const words = [plugin.command, ...plugin.args].map((word, index): PluginWord => {
    if (!/^(\.\/)?plugins\//.test(word)) return word;
    return { path: source.find(word, index === 0 ? place.at('command') : place.at('args', index - 1)) ?? word };
  });
  return { name, words, env: plugin.env };
}
