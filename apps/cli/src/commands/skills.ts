import { call } from '../host.ts';
import { projectDirectory } from '../input.ts';
import { cwdOption } from '../options.ts';
import { print } from '../output.ts';
import { command } from '../usage.ts';

export const skillsCommand = command('skills', 'List the skills that agents can use', ['zsw skills'])
  .addOption(cwdOption())
  .action(async (options) => {
    const skills = await call('library.skills', { cwd: projectDirectory(options) });
    await print(skills, ({ libraryTable }) => libraryTable(skills));
  });
