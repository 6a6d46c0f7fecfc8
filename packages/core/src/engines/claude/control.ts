// The requests that zsw and Claude Code make of each other, beside its stream of messages.

export type Input = Record<string, unknown>;

export interface McpRequest {
  id?: number;
  method: string;
  params: {
    protocolVersion?: string;
    requestId?: number;
    name?: string;
    arguments?: Input;
    _meta?: Record<string, string>;
  };
}

export interface ToolCall {
  tool_name: string;
  tool_input: Input;
  tool_use_id: string;
}

export interface PermissionRequest {
  subtype: 'can_use_tool';
  tool_name: string;
  input: Input;
  tool_use_id: string;
  decision_reason_type?: string;
  /** One of the user's "ask" rules applies, though the reason given is another. */
  matched_ask_rule?: object;
}

/** What Claude Code asks of zsw. */
export type Request =
  | { subtype: 'hook_callback'; input: ToolCall }
  | PermissionRequest
  | { subtype: 'mcp_message'; server_name: string; message: McpRequest };

export interface Response {
  request_id: string;
  response?: unknown;
  error?: string;
}

export type ControlMessage =
  { type: 'control_request'; request_id: string; request: Request } | { type: 'control_response'; response: Response };

export interface Greeting {
  models: { value: string; resolvedModel?: string; displayName: string; supportedEffortLevels?: string[] }[];
  account: { tokenSource?: string; apiKeySource?: string; apiProvider?: string };
  hooks_applied?: boolean;
  hook_on_failure_supported?: boolean;
}

export interface LoadedSettings {
  effective: { permissions?: { deny?: string[] } };
  applied: { model: string };
}
