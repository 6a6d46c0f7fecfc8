import { call } from '../host.ts';
import { projectDirectory } from '../input.ts';
import { cwdOption } from '../options.ts';
import { print } from '../output.ts';
import { command } from '../usage.ts';

export const agentsCommand = command('agents', 'List the agent files that `start --agent` can use', ['zsw agents'])
  .addOption(cwdOption())
  .action(async (options) => {
    const agents = await call('library.agents', { cwd: projectDirectory(options) });
    await print(agents, ({ table, styled }) => [
      table(
        agents.map(({ name, source, model, tools, description }) => ({
          NAME: name,
          SOURCE: source,
          MODEL: model ?? '',
          TOOLS: tools ? tools.join(',') || 'none' : 'all',
          DESCRIPTION: description,
        })),
      ),
      ...agents.flatMap(({ file, error, warnings }) => [
        ...(error ? [styled('red', `${file} cannot be used: ${error}`)] : []),
        ...warnings.map((warning) => styled('yellow', `${file}: ${warning}`)),
      ]),
    ]);
  });
