import { isDeepStrictEqual } from "node:util";
import type { Action, AgentEvent } from "../../format/event.ts";
import { type JsonObject, stringifyJson } from "../../format/json.ts";
import { voicesOf } from "../../importers/formats/claude-code-wording.ts";
import { shellCommand } from "../../importers/shell.ts";
import { numberOf, objectOf, stringOf } from "../../importers/values.ts";
import { merged } from "../merged.ts";
import { permissionRequest } from "../permission-request.ts";
import { asPlain } from "../plain.ts";
import type { Identity } from "../recorder-types.ts";
import type { LogWriter } from "../writer.ts";
import type { HookMemory, OpenCall } from "./memory.ts";
import { applyOutcome } from "./outcome.ts";

const SPAWNING_TOOLS = ["Agent", "Task"];

const REPEATED_KEYS = ["hook_event_name", "session_id", "transcript_path", "cwd", "permission_mode"];

const ASKED = {
  verdict: "ESCALATE",
  reason: "Claude Code asked for permission. A hook is not told whether a person or another hook answered.",
} as const;

/** Nearly always the texts are the same too, which spares loading Node's comparisons. */
const isSame = (a: unknown, b: unknown) => stringifyJson([a]) === stringifyJson([b]) || isDeepStrictEqual(a, b);

/** Turns one hook's input into events. */
export class HookCall {
  readonly #agentId: string;
  readonly #now = Date.now();

  constructor(
    private readonly input: JsonObject,
    private readonly sessionId: string,
    private readonly environment: string | undefined,
    private readonly writer: LogWriter,
    private readonly memory: HookMemory,
  ) {
    this.#agentId = stringOf(input.agent_id) ?? sessionId;
  }

  record(event: string): void {
    if (event === "UserPromptSubmit") this.#prompt();
    else if (event === "PreToolUse") this.#before();
    else if (event === "PermissionRequest") this.#permission();
    else if (["PostToolUse", "PostToolUseFailure", "PermissionDenied"].includes(event)) this.#after();
    else if (event === "Stop" || event === "SubagentStop") this.#stop(event);
    else {
      if (event === "SubagentStart") this.#subagent();
      this.#observe(event, this.input);
    }
  }

  #prompt(): void {
    for (const { from, text, senderId } of voicesOf(stringOf(this.input.prompt) ?? "", {})) {
      // No person writes to a sub-agent.
      const speaker = from === "human" && this.#agentId !== this.sessionId ? "delegator" : from;
      this.#append({ message: { from: speaker, text, senderId } });
    }
  }

  #before(): void {
    const [intent, callId] = [this.#intent, stringOf(this.input.tool_use_id)];
    const hash = this.#append({ ...this.#action(intent, this.#now), pending: true });
    if (callId !== undefined)
      this.memory.set("call", callId, { ...intent, callId, agentId: this.#agentId, hash, at: this.#now });
  }

  /** The request has no call id. It belongs to this agent's latest open call of that tool with that input. */
  #permission(): void {
    const { toolName, toolArguments } = this.#intent;
    const candidates = this.memory
      .calls()
      .filter((call) => call.agentId === this.#agentId && call.toolName === toolName && !call.asked);
    // Another hook may have rewritten the input since, and then only a lone candidate is certain.
    const call =
      candidates.find((open) => isSame(open.toolArguments, toolArguments)) ??
      (candidates.length === 1 ? candidates[0] : undefined);
    this.#append(permissionRequest({ callId: call?.callId, toolName, toolArguments }));
    if (call) this.memory.set("call", call.callId, { ...call, asked: true });
  }

  #after(): void {
    const ran = this.#intent;
    const open = this.memory.takeCall(stringOf(this.input.tool_use_id) ?? "");
    const action = this.#action(ran, open?.at);
    if (open && !isSame(open.toolArguments, ran.toolArguments)) {
      action.intent = { ...ran, toolArguments: open.toolArguments };
      action.execution = { ...action.execution, rawParams: ran.toolArguments };
    }
    if (open?.asked) action.policyEvaluation = { ...action.policyEvaluation, ...ASKED };
    applyOutcome(action, this.input, this.writer.masker);
    this.#append(action);
    if (SPAWNING_TOOLS.includes(ran.toolName)) this.#spawned(open);
  }

  /** `SubagentStart` names no call. The agent that spawned it is known if all the open spawning calls are one agent's. */
  #subagent(): void {
    const spawners = new Set(
      this.memory.calls().flatMap(({ toolName, agentId }) => (SPAWNING_TOOLS.includes(toolName) ? agentId : [])),
    );
    const [only = this.sessionId] = spawners.size === 1 ? spawners : [];
    if (!this.memory.get("agent", this.#agentId)) this.memory.set("agent", this.#agentId, { delegatingAgentId: only });
  }

  /** Only the spawning call's result names the sub-agent: at once if that runs in the background, else at its end. */
  #spawned(call: OpenCall | undefined): void {
    const agentId = stringOf(objectOf(this.input.tool_response).agentId);
    if (agentId === undefined) return;
    const parentCallId = stringOf(this.input.tool_use_id);
    const delegationProvenance = { delegatingAgentId: this.#agentId, parentCallId, parentEventHash: call?.hash };
    const { prompt, subagent_type: type = "general-purpose" } = objectOf(this.input.tool_input);
    const message = { from: "delegator", text: stringOf(prompt) ?? "", senderId: this.#agentId, timestamp: call?.at };
    this.#append({ agentId, agentName: stringOf(type), delegationProvenance, message } as AgentEvent);
    this.memory.set("agent", agentId, delegationProvenance);
  }

  #stop(event: string): void {
    const { last_assistant_message: said, ...details } = this.input;
    if (typeof said === "string" && said) this.#append({ message: { from: "agent", text: said } });
    // A call that a person refused or cancelled fires no hook. It stays pending, and must not claim a later request.
    for (const { agentId, callId } of this.memory.calls()) if (agentId === this.#agentId) this.memory.takeCall(callId);
    this.#observe(event, details);
  }

  get #intent(): Pick<OpenCall, "toolName" | "toolArguments"> {
    return { toolName: stringOf(this.input.tool_name) ?? "", toolArguments: this.input.tool_input };
  }

  #action(intent: Action["intent"], dispatchedAt: number | undefined): Action {
    const dispatchedCommand = shellCommand(intent.toolName, intent.toolArguments);
    const mode = stringOf(this.input.permission_mode);
    return {
      callId: stringOf(this.input.tool_use_id),
      intent,
      execution: { dispatchedCommand, dispatchedAt, durationMs: numberOf(this.input.duration_ms) },
      ...(mode && { policyEvaluation: { mode } }),
    };
  }

  #append(event: AgentEvent): string {
    this.writer.append(asPlain(merged<Identity>(this.#identity, event) as AgentEvent));
    return this.writer.head;
  }

  /** What every hook repeats is noted once, at the start. */
  #observe(event: string, given: JsonObject): void {
    const left = event === "SessionStart" ? ["hook_event_name"] : REPEATED_KEYS;
    const details = Object.fromEntries(Object.entries(given).filter(([key]) => !left.includes(key)));
    this.writer.note(asPlain({ type: "observed", event, details }));
  }

  /** The main agent has the session's id, as it does when its transcript is imported. */
  get #identity(): Identity {
    const { sessionId, environment, input } = this;
    const contextProvenance = { environment, cwd: stringOf(input.cwd) };
    const common = { agentId: this.#agentId, sessionId, contextProvenance };
    if (this.#agentId === sessionId) return { ...common, agentName: `Claude Code ${sessionId.slice(0, 8)}` };
    const delegationProvenance = this.memory.get("agent", this.#agentId) ?? { delegatingAgentId: sessionId };
    return { ...common, agentName: stringOf(input.agent_type), delegationProvenance };
  }
}
