import { dirname } from 'node:path';
import { makeFolder } from '../../system/folders.ts';
import { runHostTool, type ToolContext } from './host-tools.ts';
import type { FileChange, Notification, ServerRequest } from './messages.ts';
import { pathsOf } from './translate.ts';

export interface RequestContext extends ToolContext {
  /** A request to apply a patch names only its item. */
  patches: Map<string, FileChange[]>;
}

export function notePatch({ method, params }: Notification, { patches }: RequestContext): void {
  if (method === 'item/started' && params.item.type === 'fileChange') patches.set(params.item.id, params.item.changes);
}

async function mayPatch(changes: FileChange[] | undefined, { guard, toolset }: RequestContext): Promise<boolean> {
  if (!changes || !toolset.patches) return false;
  const paths = pathsOf(changes);
  for (const path of paths) if (await guard.checkTool({ action: 'write', path })) return false;
  // For an approved patch Codex opens each file's folder, which it cannot do to a missing one.
  await Promise.allSettled(paths.map((path) => Promise.try(makeFolder, dirname(path))));
  return true;
}

/** Puts what Codex asks to the run's guard, which may in turn ask the user. */
export async function answer({ method, params }: ServerRequest, context: RequestContext): Promise<object | undefined> {
  const { guard } = context;
  switch (method) {
    case 'item/fileChange/requestApproval':
      return { decision: (await mayPatch(context.patches.get(params.itemId), context)) ? 'accept' : 'decline' };
    case 'mcpServer/elicitation/request': {
      const isToolCall = params._meta?.codex_approval_kind === 'mcp_tool_call';
      const tool = `mcp__${params.serverName}__${params._meta?.tool_name}`;
      const isAllowed = isToolCall && !(await guard.checkTool({ action: 'other', tool, engineAsks: true }));
      return isAllowed ? { action: 'accept', content: {} } : { action: 'decline', content: null };
    }
    case 'item/tool/call':
      return runHostTool(params.callId, params.tool, params.arguments, context);
    default:
      return undefined;
  }
}
