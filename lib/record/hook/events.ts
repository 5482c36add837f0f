export const TOOL_EVENTS = ["PreToolUse", "PermissionRequest", "PermissionDenied", "PostToolUse", "PostToolUseFailure"];

/** Those that `afr hook install` asks for. */
export const HOOK_EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  ...TOOL_EVENTS,
  "SubagentStart",
  "SubagentStop",
  "Stop",
  "SessionEnd",
];
