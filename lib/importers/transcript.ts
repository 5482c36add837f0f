import type { Action, AgentEvent, DelegationProvenance, Message, Source } from "../format/event.ts";
import { stringifyJson } from "../format/json.ts";
import type { Sha256 } from "../format/sha256.ts";
import type { Finding } from "../verify/verdict.ts";
import type { Delegations } from "./delegations.ts";
import { type OpenCall, OpenCalls } from "./open-calls.ts";
import type { FormatSummary, RemarkKind, Remarks } from "./report.ts";
import { shellCommand } from "./shell.ts";
import { timeOf } from "./times.ts";
import { contentText, isUniqueId, type Value } from "./values.ts";

/** An agent, and what holds for it at this point of the file. An importer changes it as it reads. */
export interface Actor {
  id: string;
  name?: string | undefined;
  session?: string | undefined;
  delegation?: DelegationProvenance | undefined;
  environment?: string | undefined;
  cwd?: string | undefined;
  branch?: string | undefined;
  commit?: string | undefined;
  version?: string | undefined;
  model?: string | undefined;
  mode?: string | undefined;
}

interface Occurrence {
  time?: number | undefined;
  /** Names it in every copy of the transcript, so that it is imported once. */
  identity?: string | undefined;
}

export interface Call extends Occurrence {
  id?: string | undefined;
  tool: string | undefined;
  arguments?: Value;
  /** Where the tool's name and arguments do not show it. */
  command?: string | undefined;
  /** The same for calls that the model issued together. */
  turn?: string | undefined;
}

export interface Said extends Occurrence {
  from: Message["message"]["from"];
  text: string;
  senderId?: string | undefined;
}

export type Effects = NonNullable<Action["effects"]>;

/** An event on its way to the log. */
export interface Entry {
  event: AgentEvent;
  /** Where it was read, which is not its `source` if it has been imported before. */
  source: Source;
  /** The latest time so far in its file. Clocks step backwards, and a file's own order holds. */
  order: number;
  identity: string | undefined;
  /** Its result may still come. */
  open: boolean;
  /** How far the file had been read. */
  offset: number;
  /** Where it is counted. */
  format: FormatSummary;
}

/** What the files of one import have in common. */
export interface Shared {
  sha256: Sha256;
  remarks: Remarks;
  delegations: Delegations;
  hasFile(name: string): boolean;
  /** `doubted` lists the places in the file, counted in events from 1, that the finding puts in doubt. */
  tampering(file: string, finding: Finding, doubted: readonly number[]): void;
}

interface FileFacts {
  name: string;
  /** Its path within the import, with no extension: the id of an agent that has no other. */
  label: string;
  /** Its own among the files of the import, two of which can have one name. */
  number: number;
  family: string | undefined;
  format: FormatSummary;
}

/** A call waits for its result over this much of the file, which bounds what is held in memory. */
export const PATIENCE_BYTES = 64 << 20;
/** Later rows may still add to a call: a parallel call, an exit code, a hook's decision. */
const EVENTS_HELD_BACK = 64;

/** What an importer writes to. It pairs calls with results, and lets events out in the order they were made. */
export class Transcript {
  /** How many rows have been of no use at all. */
  unusable = 0;
  /** Where the importer is. */
  source: Source;
  offset = 0;
  #row: Source;
  #unnamed = 0;
  #turnCount = 0;
  readonly #entries = new WeakMap<Action, OpenCall>();
  readonly #queue: Entry[] = [];
  #order = Number.NEGATIVE_INFINITY;
  readonly #calls = new OpenCalls();
  readonly #occurrences = new Map<string, number>();

  constructor(
    readonly file: FileFacts,
    readonly shared: Shared,
  ) {
    this.source = this.#row = { file: file.name };
  }

  /** The line at which a whole document starts says nothing of a place within it, so `ownLine` is false for that. */
  beginRow(source: Source, ownLine: boolean): void {
    this.#row = ownLine ? source : { ...source, line: undefined };
    this.source = source.pointer ? this.#row : source;
  }

  /** Moves to a JSON Pointer within the row. */
  at(pointer: string): void {
    this.source = { ...this.#row, pointer: (this.#row.pointer ?? "") + pointer || undefined };
  }

  remark(kind: RemarkKind, what: string): void {
    this.shared.remarks.add(kind, what, this.source);
  }

  /** A row that is no event: bookkeeping if its type is among `known`, and otherwise perhaps a loss. */
  skip(type: string | undefined, known: ReadonlySet<string>): void {
    if (type !== undefined && known.has(type)) this.remark("routine", `Bookkeeping of type ${type}`);
    else this.skipRow(type === undefined ? "A row of no known shape" : `Unknown type ${type}`);
  }

  skipRow(why: string): void {
    this.unusable++;
    this.remark("lost", why);
  }

  /** A block of a message that is not text, such as an image. */
  skipContent(type: string | undefined): void {
    this.remark("lost", `Content of type ${type || "unknown"} in a message`);
  }

  skipReasoning(): void {
    this.remark("routine", "The model's private reasoning");
  }

  time(value: Value): number | undefined {
    const time = timeOf(value);
    if (time === undefined && (value ?? "") !== "") this.remark("lost", "A time that is unreadable or ambiguous");
    return time;
  }

  /** An id for the next conversation that the file does not name. Those with the same `key` get the same id. */
  anonymousId(key?: string): string {
    const wanted = this.file.label + (++this.#unnamed > 1 ? `#${this.#unnamed}` : "");
    return this.shared.delegations.agentId(wanted, key ?? `${this.file.number} ${this.#unnamed}`, key !== undefined);
  }

  /** A name for the calls that the model issues next, for formats that have none. */
  newTurn(actor: Actor): string {
    return `${actor.id}#${++this.#turnCount}`;
  }

  /** Whether a call of the actor's latest turn still has no result. */
  isWaiting(actor: Actor): boolean {
    return this.#calls.answeredBy(actor.id, undefined) !== undefined;
  }

  hasCalled(actor: Actor): boolean {
    return this.#calls.hasCalled(actor.id);
  }

  /** An identity for formats in which a key may rightly come again: its nth time here is its nth time in any copy. */
  nth(key: string): string | undefined {
    if (this.file.format.files === 1) return undefined;
    const count = (this.#occurrences.get(key) ?? 0) + 1;
    this.#occurrences.set(key, count);
    return `${key} ${count}`;
  }

  say(actor: Actor, { from, text, senderId, time, identity }: Said): Message | undefined {
    if (!text.trim()) return undefined;
    const message = this.#eventOf(actor) as Message;
    message.message = { from, text, timestamp: time, senderId };
    this.add(message, time, identity);
    return message;
  }

  call(actor: Actor, call: Call): Action {
    const { id, tool = "(unnamed)", time, identity, turn } = call;
    if (call.tool === undefined) this.remark("altered", "A call that names no tool is shown as (unnamed)");
    const action = this.#eventOf(actor) as Action;
    action.callId = id;
    action.pending = true;
    action.intent = { toolName: tool, toolArguments: call.arguments };
    action.policyEvaluation = section({ mode: actor.mode });
    action.execution = section({
      dispatchedCommand: call.command ?? shellCommand(tool, call.arguments),
      dispatchedAt: time,
    });
    const entry = Object.assign(this.add(action, time, identity), { event: action, open: true, turn });
    this.#entries.set(action, entry);
    this.#calls.add(actor.id, entry);
    return action;
  }

  /**
   * Completes the call that a result answers: by id, or by position in the latest turn where ids are lacking.
   * A result that answers none is kept as something that the agent was told.
   */
  result(actor: Actor, id: string | undefined, effects: Effects, time?: number): Action | undefined {
    const call = this.#calls.answeredBy(actor.id, id);
    if (call) return this.finish(call.event, effects, time);
    const answered = this.#calls.latest(id);
    if (answered?.identity && stringifyJson(answered.event.effects?.output) === stringifyJson(effects.output)) {
      this.remark("routine", REPEATED);
      return undefined;
    }
    this.remark("missing", "The call that a result answers is not here, so the result is shown as a message");
    const { output = effects.errorMessage ?? "" } = effects;
    const text = contentText(output) || (output === "" ? "" : stringifyJson(output));
    this.say(actor, { from: "harness", text, time, identity: isUniqueId(id) ? `${RESULT_OF}${id}` : undefined });
    return undefined;
  }

  /** The latest call with this id, for as long as it can still be changed. */
  recent(id: string | undefined): Action | undefined {
    return this.#calls.latest(id)?.event;
  }

  /** Takes an event that is whole already. */
  add(event: AgentEvent, time?: number, identity?: string): Entry {
    if (time !== undefined && time > this.#order) this.#order = time;
    const entry = {
      event,
      source: this.source,
      order: this.#order,
      identity,
      open: false,
      offset: this.offset,
      format: this.file.format,
    };
    this.#queue.push(entry);
    return entry;
  }

  /** A conversation has ended, so its open calls will get no result. */
  settle(): void {
    this.#calls.abandonAll();
  }

  /** The events that nothing later in the file can change; at its `end`, all of them. */
  take(end: boolean): Entry[] {
    const queue = this.#queue;
    const isOverdue = ({ offset }: Entry) => this.offset - offset > PATIENCE_BYTES;
    const held = queue.findIndex(
      (entry, i) => (entry.open || i >= queue.length - EVENTS_HELD_BACK) && !isOverdue(entry),
    );
    const taken = queue.splice(0, end || held < 0 ? queue.length : held);
    for (const entry of taken) {
      entry.open = false;
      this.#calls.forget(entry.event as Action);
    }
    return taken;
  }

  /** Completes a call that the importer has in hand. */
  finish(action: Action, effects: Effects, time?: number): Action {
    (this.#entries.get(action) as OpenCall).open = false;
    action.pending = undefined;
    action.effects = section({ ...action.effects, ...effects });
    const started = action.execution?.dispatchedAt;
    if (action.execution && typeof started === "number" && time !== undefined && time >= started) {
      action.execution.durationMs = time - started;
    }
    return action;
  }

  #eventOf(actor: Actor): Partial<AgentEvent> {
    const { environment, cwd, branch, commit, version, model } = actor;
    return {
      agentId: actor.id,
      agentName: actor.name,
      sessionId: actor.session,
      source: this.source,
      contextProvenance: section({ environment, cwd, branch, commit }),
      codeProvenance: section({ agentVersion: version, model }),
      delegationProvenance: actor.delegation,
    };
  }
}

export const REPEATED = "A repeat of an event that was already read";
/** Before a call's identity, it is the identity of that call's result. */
export const RESULT_OF = "result of ";

/** A section with nothing in it is absent. */
function section<Section extends object>(values: Section): Section | undefined {
  for (const key in values) if (values[key] !== undefined) return values;
  return undefined;
}

/** Who is behind a prompt: a person, unless the agent has a parent. */
export function prompterOf({ delegation }: Actor): Pick<Said, "from" | "senderId"> {
  return delegation ? { from: "delegator", senderId: delegation.delegatingAgentId } : { from: "human" };
}

export function decide(action: Action, policy: NonNullable<Action["policyEvaluation"]>): void {
  action.policyEvaluation = { ...action.policyEvaluation, ...policy };
}
