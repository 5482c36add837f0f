import { EFFECTS, TARGET_KINDS } from "../activity/operation.ts";
import { BODY_STATES } from "../case/tables.ts";
import type { ClaimStatus } from "../claims/judge.ts";
import { AfrError } from "../format/error.ts";
import { FIELDS, type Field, type FieldType } from "../format/fields.ts";
import { Kind } from "../format/frame.ts";
import { ALERT_KINDS } from "../trace/alerts/alert.ts";
import { type Comparison, type Operator, timeSpan, type Value } from "./filter.ts";
import { NUMERAL } from "./json-patterns.ts";

/** Something that a condition can name. */
export interface FilterField {
  name: string;
  type: FieldType;
  /** The heading under which the builder lists it. */
  section: string;
  /** Its place in the public event shape, or else what it means. */
  about: string;
  /** All that a `choice` can be. */
  values: readonly string[];
  /** Worked out by this program, and not part of the evidence. */
  inferred?: true;
  /** The table that has any number of its values for each event, and their column. Other fields are in `events`. */
  many?: { table: string; column: string; rows?: string };
}

export const SECTIONS: Record<string, string> = {
  intent: "Intent",
  policyEvaluation: "Policy",
  humanApproval: "Approval",
  execution: "Execution",
  effects: "Effects",
  contextProvenance: "Context",
  codeProvenance: "Code",
  delegationProvenance: "Delegation",
  message: "Message",
  source: "Source",
};

function recorded({ column, type, section, name, values }: Field): FilterField {
  const about = section ? `${section}.${name}` : name;
  return { name: column, type, section: SECTIONS[section ?? ""] ?? "Event", about, values };
}

function field(section: string, name: string, type: FieldType | readonly string[], about: string): FilterField {
  const choice = typeof type !== "string";
  return { name, section, about, type: choice ? "choice" : type, values: choice ? type : [] };
}

function inferred(
  name: string,
  type: FieldType | readonly string[],
  about: string,
  many?: FilterField["many"],
): FilterField {
  return { ...field("Inferred", name, type, about), inferred: true, ...(many && { many }) };
}

export const FILTER_FIELDS: readonly FilterField[] = [
  ...FIELDS.filter(({ section }) => section).map(recorded),
  ...FIELDS.filter(({ section }) => !section).map(recorded),
  field("Event", "time", "time", "when the call was made or the message said"),
  field("Event", "kind", [...Object.keys(Kind), "other"], "a pending call has no outcome on record"),
  field("Event", "id", "integer", "the row's place in this case"),
  field("Event", "extra", "json", "keys that this version does not know"),
  field("Event", "note", "json", "the recorder's own facts"),
  field("Integrity", "integrity", "text", "what the verifier found for this event"),
  field("Integrity", "log_id", "hash", "the hash of the log's header"),
  field("Integrity", "log", "integer", "the log's place in this case"),
  field("Integrity", "seq", "integer", "the event's place in its log"),
  field("Integrity", "hash", "hash", "the event's hash"),
  field("Integrity", "pending_seq", "integer", "the pending event that this action completed"),
  field("Integrity", "pending_hash", "hash", "that pending event's hash"),
  field("Integrity", "recorded_at", "time", "by the recorder's clock"),
  field("Integrity", "body", BODY_STATES, "whether the content can be read"),
  inferred("effect", EFFECTS, "the gravest thing that a call asks for"),
  inferred("target", "text", "a file, host or record that a call touched", { table: "targets", column: "target" }),
  inferred("target_kind", TARGET_KINDS, "the kind of a target", { table: "targets", column: "kind" }),
  inferred("reads", "text", "a target that a call read", {
    table: "targets",
    column: "target",
    rows: "effect = 'read'",
  }),
  inferred("diverged", "boolean", "what was dispatched is not what was proposed"),
  inferred("retry_of", "integer", "the seq of the refused call that this one repeats"),
  inferred("prompt_id", "integer", "the id of the human message that governed it"),
  inferred("alert", ALERT_KINDS, "an alert on its conduct", { table: "alerts", column: "kind" }),
  inferred(
    "claim",
    ["supported", "contradicted", "stale", "no-evidence", "unclear"] satisfies ClaimStatus[],
    "how a claim in a message stands",
    { table: "claims", column: "status" },
  ),
];

/** Lower case, so that `Tool`, `toolName` and `intent.toolName` all name `tool`. */
const BY_SPELLING = new Map<string, FilterField>();
for (const { section, name, column } of FIELDS) {
  const named = FILTER_FIELDS.find((candidate) => candidate.name === column) as FilterField;
  const unique = FIELDS.every((other) => other.name !== name || other.column === column);
  if (unique) BY_SPELLING.set(name.toLowerCase(), named);
  if (section) BY_SPELLING.set(`${section}.${name}`.toLowerCase(), named);
}
for (const named of FILTER_FIELDS) BY_SPELLING.set(named.name, named);
for (const [short, name] of Object.entries({ args: "arguments", env: "environment", policy: "verdict" })) {
  BY_SPELLING.set(short, BY_SPELLING.get(name) as FilterField);
}

export const findField = (spelling: string): FilterField | undefined => BY_SPELLING.get(spelling.toLowerCase());

export function filterField(spelling: string): FilterField {
  const found = findField(spelling);
  if (found) return found;
  const start = spelling.toLowerCase().slice(0, 3);
  const alike = FILTER_FIELDS.map(({ name }) => name).filter((name) => name.includes(start));
  const hint = alike.length > 0 ? ` Did you mean ${alike.slice(0, 3).join(" or ")}?` : "";
  throw new AfrError(`There is no field "${spelling}".${hint} To search for text, put it in quotes.`);
}

const ORDERING: Operator[] = ["<", "<=", ">", ">="];
const TEXTUAL: Operator[] = ["contains", "starts with", "ends with", "matches"];

/** The operators that suit a field. What a path leads to may be text or a number. */
export function operatorsFor({ type }: FilterField, hasPath = false): Operator[] {
  if (hasPath) return ["=", ...TEXTUAL, ...ORDERING];
  if (type === "boolean" || type === "choice") return ["="];
  return ["=", ...(type === "integer" || type === "number" || type === "time" ? ORDERING : TEXTUAL)];
}

export const WHOLE_NUMERAL = new RegExp(`^${NUMERAL}$`);

const isNumeral = (text: string): boolean => WHOLE_NUMERAL.test(text) && Number.isFinite(Number(text));

const MOST_PATH_STEPS = 16;

/** The comparison with its field and values spelled as the index spells them. Throws if it could never match. */
export function checkComparison(comparison: Comparison): Comparison {
  const { path = [], operator, values } = comparison;
  const named = filterField(comparison.field);
  if (path.length > 0 && named.type !== "json") throw new AfrError(`${named.name} is not JSON, so it has no parts.`);
  if (path.length > MOST_PATH_STEPS) throw new AfrError(`A path can have at most ${MOST_PATH_STEPS} steps.`);
  const operators = operatorsFor(named, path.length > 0);
  if (!operators.includes(operator)) {
    throw new AfrError(`"${operator}" does not suit ${named.name}. Use ${operators.join(", ")}.`);
  }
  if (operator !== "=" && (values.length !== 1 || values[0] === null)) {
    throw new AfrError(`"${operator}" takes one value, which cannot be null.`);
  }
  const checked = values.map((value) => (value === null ? null : checkValue(named, operator, value)));
  return { type: "compare", field: named.name, ...(path.length > 0 && { path }), operator, values: checked };
}

function checkValue({ name, type, values }: FilterField, operator: Operator, value: string): Value {
  const refuse = (wanted: string): never => {
    throw new AfrError(`${name} takes ${wanted}, not "${value}".`);
  };
  if (type === "time") return timeSpan(value) ? value : refuse("an ISO 8601 time, such as 2027-01-31T09:30Z");
  if (type === "integer" || type === "number" || ORDERING.includes(operator)) {
    return isNumeral(value) ? value : refuse("a number");
  }
  if (type === "choice" || type === "boolean") {
    const choices = type === "choice" ? values : ["true", "false"];
    return (
      choices.find((choice) => choice.toLowerCase() === value.toLowerCase()) ??
      refuse(new Intl.ListFormat("en-GB", { type: "disjunction" }).format(choices))
    );
  }
  return type.startsWith("hash") && operator === "=" ? spellHash(value) : value;
}

const HASH = /^(?:0x|sha256:)?[0-9a-f]{64}$/i;

export const isHash = (text: string): boolean => HASH.test(text);

/** As the index spells it. What is no SHA-256 stays as it is. */
export const spellHash = (text: string): string => (isHash(text) ? `0x${text.slice(-64).toLowerCase()}` : text);
