import type { calls } from '../../contract/index.ts';
import type { Handlers, Services } from '../services.ts';
import { accessHandlers } from './access.ts';
import { afterCapture } from './after-capture.ts';
import { agentHandlers } from './agents.ts';
import { authoringHandlers } from './authoring.ts';
import { consoleHandlers } from './console.ts';
import { decisionHandlers } from './decisions.ts';
import { engineHandlers } from './engines.ts';
import { feedHandlers } from './feed.ts';
import { hostHandlers } from './host.ts';
import { ignoredFileHandlers } from './ignored-files.ts';
import { libraryHandlers } from './library.ts';
import { packageHandlers } from './packages.ts';
import { patchHandlers } from './patches.ts';
import { previewHandlers } from './previews.ts';
import { runHandlers } from './runs.ts';
import { settingsHandlers } from './settings.ts';
import { spendingHandlers } from './spending.ts';
import { workflowHandlers } from './workflows.ts';

export const createHandlers = (services: Services): Handlers<typeof calls> => ({
  ...hostHandlers(services),
  ...runHandlers(services),
  ...agentHandlers(services),
  ...afterCapture(services, {
    ...patchHandlers(services),
    ...decisionHandlers(services),
    ...ignoredFileHandlers(services),
  }),
  ...previewHandlers(services),
  ...workflowHandlers(services),
  ...packageHandlers(services),
  ...accessHandlers(services),
  ...engineHandlers(services),
  ...libraryHandlers(services),
  ...authoringHandlers(services),
  ...settingsHandlers(services),
  ...spendingHandlers(services),
  ...feedHandlers(services),
  ...consoleHandlers(services),
});
