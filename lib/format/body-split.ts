import { AfrError } from "./error.ts";
import { BODY_FIELDS, CONTEXT_FIELDS, FIELDS, type Field, fieldOf } from "./fields.ts";
import { Kind } from "./frame.ts";
import { isObject, setKey } from "./json.ts";

type Lookup = Map<string, Field | Lookup>;

const TOP: Lookup = new Map();
for (const field of FIELDS) {
  if (field.section && !TOP.has(field.section)) TOP.set(field.section, new Map());
  ((field.section ? TOP.get(field.section) : TOP) as Lookup).set(field.name, field);
}

const isNotText = (value: unknown) => typeof value !== "string";

const [TOOL, SPEAKER, TEXT] = [fieldOf("tool"), fieldOf("speaker"), fieldOf("text")];

/** Sorts an event's values into the slots of its body and its context. One object is filled again for each event. */
export class EventParts {
  kind: number = Kind.action;
  /** By key; undefined where absent. */
  readonly body: unknown[] = new Array(BODY_FIELDS.length + 2).fill(undefined);
  readonly context: unknown[] = new Array(CONTEXT_FIELDS.length).fill(undefined);
  /** Unknown keys, and values of another type than their field's, in the event's own shape. Nothing is dropped. */
  extra: Record<string, unknown> | undefined;

  split(event: unknown): this {
    clear(this.body);
    clear(this.context);
    this.extra = undefined;
    if (!isObject(event)) throw new AfrError("An event must be an object.");
    const isAction = event.intent !== undefined;
    this.kind = !isAction ? Kind.message : event.pending === true ? Kind.pending : Kind.action;

    for (const key in event) {
      const value = event[key];
      if (value === undefined || (key === "pending" && value === true)) continue;
      const entry = key === "message" && isAction ? undefined : TOP.get(key);
      if (entry instanceof Map ? !this.#putSection(entry, key, value) : !this.#put(entry, value))
        this.#keep(key, value);
    }

    if (isAction ? this.body[TOOL.key] === undefined : this.body[TEXT.key] === undefined) {
      throw new AfrError("An event needs `intent.toolName` or `message.text`, as a string.");
    }
    if (!isAction && this.body[SPEAKER.key] === undefined) {
      throw new AfrError(`\`message.from\` must be one of ${SPEAKER.values.join(", ")}.`);
    }
    return this;
  }

  #putSection(fields: Lookup, key: string, section: unknown): boolean {
    if (!isObject(section)) return false;
    let others: object | undefined;
    let stored = false;
    for (const name in section) {
      const value = section[name];
      if (value === undefined) continue;
      if (this.#put(fields.get(name) as Field | undefined, value)) stored = true;
      else {
        others ??= {};
        setKey(others, name, value);
      }
    }
    if (others || !stored) this.#keep(key, others ?? {});
    return true;
  }

  #put(field: Field | undefined, value: unknown): boolean {
    if (!field || !fits(field, value)) return false;
    (field.shared ? this.context : this.body)[field.key] = value;
    return true;
  }

  #keep(key: string, value: unknown): void {
    this.extra ??= {};
    setKey(this.extra, key, value);
  }
}

/** `fill` is a call into the runtime, which costs more than these few slots do. */
function clear(slots: unknown[]): void {
  for (let i = 0; i < slots.length; i++) slots[i] = undefined;
}

/** Whether a value has its field's type. One that does not is kept with the unknown keys, and is NULL in SQL. */
export function fits(field: Field, value: unknown): boolean {
  switch (field.type) {
    case "text":
    case "hash":
      return typeof value === "string";
    case "json":
      return true;
    case "choice":
      return field.values.includes(value as string);
    case "integer":
      return Number.isSafeInteger(value);
    case "number":
      return Number.isFinite(value);
    case "boolean":
      return typeof value === "boolean";
    case "time":
      return typeof value === "string" || Number.isFinite(value);
    case "hashes":
      return Array.isArray(value) && value.findIndex(isNotText) === -1;
  }
}
