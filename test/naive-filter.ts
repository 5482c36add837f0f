import { FIELDS } from "../lib/format/fields.ts";
import { stringifyJson } from "../lib/format/json.ts";

// What a filter means, worked out from the events themselves in the most obvious way. It shares no code with the SQL.

const textOf = (value) => (typeof value === "string" ? value : stringifyJson(value));

/** A value as a person reads it: JSON's punctuation, with its strings as they are. */
function readable(value, quoted = false) {
  if (typeof value === "string") return quoted ? `"${value}"` : value;
  if (Array.isArray(value)) return `[${value.map((item) => readable(item, true))}]`;
  if (value === null || typeof value !== "object") return String(value);
  return `{${Object.entries(value).map(([key, item]) => `"${key}":${readable(item, true)}`)}}`;
}

function rawValue({ event, log, seq }, column) {
  if (column === "kind") return event.message ? "message" : event.pending ? "pending" : "action";
  if (column === "time") return event.execution?.dispatchedAt ?? event.message?.timestamp;
  if (column === "seq" || column === "log") return { seq, log }[column];
  const { section, name } = FIELDS.find((field) => field.column === column);
  return (section ? event[section] : event)?.[name];
}

function follow(value, path) {
  const found = path.reduce((inner, step) => {
    const suits = inner !== null && typeof inner === "object" && Array.isArray(inner) === (typeof step === "number");
    return suits && Object.hasOwn(inner, step) ? inner[step] : undefined;
  }, value);
  return found ?? undefined;
}

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

const TEXT_TESTS = {
  "=": (text, wanted) => text === wanted,
  contains: (text, wanted) => new RegExp(escaped(wanted), "iu").test(text),
  "starts with": (text, wanted) => text.startsWith(wanted),
  "ends with": (text, wanted) => text.endsWith(wanted),
  matches: (text, wanted) => new RegExp(wanted.replaceAll(".", "[^\\n]"), "u").test(text),
};

const ORDER_TESTS = {
  "=": (a, b) => a === b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

function wholeMatches(value, operator, wanted) {
  const test = TEXT_TESTS[operator];
  if (operator === "=") return test(textOf(value), wanted);
  return test(readable(value), wanted) || (wanted.includes("\\") && test(textOf(value), wanted));
}

function compares(row, { field, path, operator, values }) {
  const value = path ? follow(rawValue(row, field), path) : rawValue(row, field);
  return values.some((wanted) => {
    if (wanted === null || value === undefined) return wanted === null && value === undefined;
    if (field === "time") return ORDER_TESTS[operator](value, Date.parse(wanted));
    if (field === "retrieval_hashes") return value.some((hash) => TEXT_TESTS[operator](`0x${hash}`, wanted));
    if (path && !TEXT_TESTS[operator])
      return /^-?\d+(\.\d+)?$/.test(textOf(value)) && ORDER_TESTS[operator](Number(value), Number(wanted));
    if (path) return TEXT_TESTS[operator](textOf(value), wanted);
    return typeof value === "number" && field !== "output" && field !== "arguments"
      ? ORDER_TESTS[operator](value, Number(wanted))
      : wholeMatches(value, operator, wanted);
  });
}

const SEARCHED = FIELDS.filter(({ type, section }) => ["text", "json"].includes(type) && section !== "source");

function peers(rows, row, same) {
  return rows.filter((other) => ["log", ...same].every((name) => rawValue(other, name) === rawValue(row, name)));
}

function inSequence(rows, row, { type, of, within, same }) {
  const line = type === "followed" ? peers(rows, row, same) : peers(rows, row, same).reverse();
  const others = line.slice(line.indexOf(row) + 1).slice(0, within?.unit === "events" ? within.count : undefined);
  return others.some((other) => {
    const gap = (rawValue(other, "time") - rawValue(row, "time")) * (type === "followed" ? 1 : -1);
    const near =
      !within || within.unit === "events" || gap <= within.count * { seconds: 1000, minutes: 60_000 }[within.unit];
    return near && matches(rows, other, of);
  });
}

function changed(rows, row, { fields, same }) {
  const line = peers(rows, row, same);
  return fields.some((name) => {
    const before = line.slice(0, line.indexOf(row)).findLast((other) => rawValue(other, name) !== undefined);
    return before && rawValue(row, name) !== undefined && rawValue(before, name) !== rawValue(row, name);
  });
}

function delegated(rows, row, agent) {
  const reached = new Set([agent]);
  for (const delegator of reached) {
    for (const other of rows)
      if (rawValue(other, "delegated_by") === delegator) reached.add(rawValue(other, "agent") ?? agent);
  }
  return reached.has(rawValue(row, "delegated_by"));
}

/** `rows` are `{ event, log, seq }`, in the order of the case. */
export function matches(rows, row, filter) {
  switch (filter.type) {
    case "and":
      return filter.of.every((member) => matches(rows, row, member));
    case "or":
      return filter.of.some((member) => matches(rows, row, member));
    case "not":
      return !matches(rows, row, filter.of);
    case "compare":
      return compares(row, filter);
    case "search":
      return SEARCHED.some(({ column }) =>
        compares(row, { field: column, operator: "contains", values: [filter.text] }),
      );
    case "delegated":
      return delegated(rows, row, filter.agent);
    case "changed":
      return changed(rows, row, filter);
    default:
      return inSequence(rows, row, filter);
  }
}
