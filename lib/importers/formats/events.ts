import { fits } from "../../format/body-split.ts";
import type { Action, AgentEvent } from "../../format/event.ts";
import { FIELDS, type Field } from "../../format/fields.ts";
import { isObject, type Json, type JsonObject, stringifyJson } from "../../format/json.ts";
import { millisecondsOf } from "../../format/time.ts";
import type { Importer, RowHandler } from "../importer.ts";
import { timeOf } from "../times.ts";
import type { Entry, Transcript } from "../transcript.ts";
import { booleanOf, fingerprint, integerOf, isUniqueId, listOf, numberOf, objectOf, stringOf } from "../values.ts";

const SECTIONS = [...new Set(FIELDS.flatMap(({ section }) => section ?? []))];

const isEvent = (row: JsonObject) =>
  "toolName" in objectOf(row.intent) || ("text" in objectOf(row.message) && "from" in objectOf(row.message));

export const events: Importer = {
  format: "events",
  cannotSupply: [],
  recognises: (row) => isEvent(row) || isEvent(objectOf(listOf(row.events)[0])),
  open: (out) => new EventReader(out),
};

class EventReader implements RowHandler {
  readonly #pending = new Map<string, Entry>();

  constructor(private readonly out: Transcript) {}

  row(row: JsonObject): void {
    if (isEvent(row) || !Array.isArray(row.events)) {
      this.#event(row);
      return;
    }
    for (const [i, item] of row.events.entries()) {
      this.out.at(`/events/${i}`);
      this.#event(objectOf(item));
    }
  }

  #event(row: JsonObject): void {
    const { out } = this;
    if (row.intent === undefined && row.message === undefined)
      return void out.skipRow("An event needs `intent` or `message`");
    const event = normalised(row, out);
    const identity =
      out.file.format.files > 1 && isTellable(event) ? out.nth(`${fingerprint(stringifyJson(row))}`) : undefined;
    // An event that was imported before keeps its first source, and was a whole call there.
    if (event.source !== undefined) return void out.add(event, undefined, identity);
    event.source = out.source;

    const { sessionId, agentId, callId, pending } = event as Action;
    const paired = callId !== undefined && (pending || this.#pending.size > 0);
    const key = paired ? stringifyJson([sessionId, agentId, callId]) : "";
    const earlier = this.#pending.get(key);
    const completes = earlier?.open && !pending;
    if (earlier) earlier.open = false;
    this.#pending.delete(key);
    const entry = completes ? Object.assign(earlier, { event }) : out.add(event, undefined, identity);
    if (paired && pending === true) this.#pending.set(key, Object.assign(entry, { open: true }));
  }
}

/** Two files may rightly hold equal events, unless something in them says which run they are of. */
function isTellable(event: AgentEvent): boolean {
  const { callId, execution, message } = event as Action & { message?: JsonObject };
  const time = execution?.dispatchedAt ?? message?.timestamp;
  return time !== undefined || (typeof callId === "string" && (isUniqueId(callId) || event.sessionId !== undefined));
}

/** Reads an event of the public shape as people write it. A value that fits no reading is kept, and reported. */
export function normalised(row: JsonObject, out: Transcript): AgentEvent {
  for (const section of SECTIONS) {
    if (row[section] === null) delete row[section];
    else if (row[section] !== undefined && !isObject(row[section])) out.remark("altered", keptAside(section));
  }
  for (const field of FIELDS) {
    const holder = field.section === undefined ? row : row[field.section];
    if (!isObject(holder)) continue;
    const value = holder[field.name];
    if (field.type === "time" && looksLikeSeconds(value)) out.remark("altered", inSeconds(field));
    if (value === undefined || isSound(field, value)) continue;
    const read = value === null ? undefined : reading(field, value);
    if (read !== undefined) holder[field.name] = read;
    else if (value === null || value === "") delete holder[field.name];
    else out.remark("altered", keptAside([field.section, field.name].filter(Boolean).join("."), field));
  }
  return row as unknown as AgentEvent;
}

/** As milliseconds these fall between 1970 and 1973; as seconds, after 2001. */
const looksLikeSeconds = (value: Json | undefined) => typeof value === "number" && value >= 1e9 && value < 1e11;

const inSeconds = ({ section, name }: Field) =>
  `${section}.${name} looks like seconds. Times are milliseconds, so it is kept and dates before 1974; multiply it by 1000`;

const isSound = (field: Field, value: Json) =>
  fits(field, value) && (field.type !== "time" || millisecondsOf(value as string) !== undefined);

function reading({ type, values }: Field, value: Json): Json | undefined {
  switch (type) {
    case "choice":
      return values.find((choice) => choice.toLowerCase() === stringOf(value)?.trim().toLowerCase());
    case "text":
      return stringOf(value);
    case "integer":
      return integerOf(value);
    case "number":
      return numberOf(value);
    case "boolean":
      return booleanOf(value);
    case "time":
      return timeOf(value);
    default:
      return undefined;
  }
}

function keptAside(path: string, field?: Field): string {
  const { type = "object", values = [] } = field ?? {};
  const wanted = type === "time" ? "a time with one reading, such as ISO 8601" : `of type ${type}`;
  return `${path} is not ${type === "choice" ? `one of ${values.join(", ")}` : wanted}; it is kept, and is NULL in SQL`;
}
