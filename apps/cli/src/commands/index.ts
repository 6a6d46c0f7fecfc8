import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import { acceptCommand } from './accept.ts';
import { agentsCommand } from './agents.ts';
import { answerCommand } from './answer.ts';
import { applyCommand } from './apply.ts';
import { cancelCommand } from './cancel.ts';
import { cleanCommand } from './clean.ts';
import { closeCommand } from './close.ts';
import { deleteCommand } from './delete.ts';
import { diffCommand } from './diff.ts';
import { discardCommand } from './discard.ts';
import { doctorCommand } from './doctor.ts';
import { enginesCommand } from './engines.ts';
import { exportCommand } from './export.ts';
import { filesCommand } from './files.ts';
import { hostCommand } from './host.ts';
import { importCommand } from './import.ts';
import { listCommand } from './list.ts';
import { loginCommand } from './login.ts';
import { logsCommand } from './logs.ts';
import { messageCommand } from './message.ts';
import { modelsCommand } from './models.ts';
import { openCommand } from './open.ts';
import { pauseCommand } from './pause.ts';
import { permissionsCommand } from './permissions.ts';
import { pickCommand } from './pick.ts';
import { previewCommand } from './preview.ts';
import { redoCommand } from './redo.ts';
import { relocateCommand } from './relocate.ts';
import { resumeCommand } from './resume.ts';
import { runCommand } from './run.ts';
import { searchCommand } from './search.ts';
import { shellCommand } from './shell.ts';
import { skillCommand } from './skill.ts';
import { skillsCommand } from './skills.ts';
import { startCommand } from './start.ts';
import { statusCommand } from './status.ts';
import { takeOverCommand } from './take-over.ts';
import { trustCommand } from './trust.ts';
import { undoCommand } from './undo.ts';
import { usageCommand } from './usage.ts';
import { waitCommand } from './wait.ts';
import { webCommand } from './web.ts';
import { workflowCommand } from './workflow.ts';

/** In the order of `zsw --help`. */
export const COMMAND_GROUPS: Record<string, CommandUnknownOpts[]> = {
  Agents: [
    startCommand,
    waitCommand,
    logsCommand,
    messageCommand,
    answerCommand,
    takeOverCommand,
    shellCommand,
    previewCommand,
    cancelCommand,
    closeCommand,
  ],

  Workflows: [runCommand, pauseCommand, resumeCommand, workflowCommand],

  Patches: [
    diffCommand,
    acceptCommand,
    applyCommand,
    pickCommand,
    undoCommand,
    redoCommand,
    discardCommand,
    filesCommand,
    relocateCommand,
  ],

  History: [
    listCommand,
    statusCommand,
    searchCommand,
    usageCommand,
    deleteCommand,
    cleanCommand,
    exportCommand,
    importCommand,
  ],

  'Set-up': [
    doctorCommand,
    enginesCommand,
    agentsCommand,
    skillsCommand,
    skillCommand,
    modelsCommand,
    loginCommand,
    trustCommand,
    permissionsCommand,
    hostCommand,
    openCommand,
    webCommand,
  ],
};
