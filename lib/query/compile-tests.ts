import { allOf, anyOf, type Scope } from "./compile.ts";
import type { Dialect, Test } from "./dialect.ts";
import { type Comparison, is, type JsonPath, type Operator, type Range, timeSpan } from "./filter.ts";
import { checkComparison, FILTER_FIELDS, type FilterField, filterField, isHash } from "./filter-fields.ts";
import { NUMERAL } from "./json-patterns.ts";

/** Alternatives that differ only in their values, as one comparison with all of those. */
export const merged = (given: [Comparison, ...Comparison[]]): Comparison => ({
  ...checkComparison(given[0]),
  values: given.flatMap((each) => checkComparison(each).values),
});

/** The alternatives are tested in one pass. */
export function compileComparison(scope: Scope, ...given: [Comparison, ...Comparison[]]): string {
  const { dialect } = scope;
  const comparison = merged(given);
  const quicker = scope.quicker(comparison);
  if (quicker) return quicker;
  const field = filterField(comparison.field);
  const values = comparison.values.filter((value) => value !== null);
  const present = values.length > 0 ? [testOf(dialect, field, comparison, values)] : [];
  const orAbsent = comparison.values.includes(null);

  if (field.many) {
    const some = (test: Test) => scope.some(field, test);
    const absent = orAbsent ? [`(${some((value) => `${value} IS NOT NULL`)}) IS NOT TRUE`] : [];
    return anyOf([...present.map(some), ...absent]);
  }
  const recorded: Test = (value) => `${dialect.follow(value, comparison.path ?? [])} IS NOT NULL`;
  const absent = () =>
    comparison.path ? `(${scope.test([field.name], recorded)}) IS NOT TRUE` : `${scope.columns(field.name)} IS NULL`;
  return anyOf([...present.map((test) => scope.test([field.name], test)), ...(orAbsent ? [absent()] : [])]);
}

function testOf(dialect: Dialect, { type }: FilterField, { path, operator }: Comparison, values: string[]): Test {
  const [first = ""] = values;
  if (type === "time") return (time) => anyOf(values.map((value) => timeTest(dialect, time, operator, value)));
  if (type === "integer" || type === "number" || type === "boolean") {
    return (number) => (operator === "=" ? oneOf(number, values) : `${number} ${operator} ${first}`);
  }
  const test = textTest(dialect, operator, values);
  if (type === "hashes") return (list) => dialect.any(list, test);
  if (path) return pathTest(dialect, path, test, operator, values);
  return type === "json" && operator !== "=" ? jsonTest(dialect, operator, values) : test;
}

/** The longest part of a text that JSON spells as it is. */
export function unescapedPart(text: string): string {
  const parts = text.split(/["\\\p{Cc}\p{Cs}]/u);
  return parts.reduce((longest, part) => (part.length > longest.length ? part : longest), "");
}

/** Following a path costs far more than looking for its key and the wanted text anywhere, which rules out most rows. */
function pathTest(dialect: Dialect, path: JsonPath, test: Test, operator: Operator, values: string[]): Test {
  const literal = ["=", "contains", "starts with", "ends with"].includes(operator);
  const key = unescapedPart(path.findLast((step) => typeof step === "string") ?? "");
  return (json) => {
    const holds = (text: string) => `contains(${json}, ${dialect.string(text)})`;
    const followed = test(dialect.follow(json, path));
    if (!literal) return followed;
    const texts = values.map(unescapedPart);
    const hint =
      operator === "contains" ? allOf([holds(key), dialect.contains(json, ...texts)]) : anyOf(texts.map(holds));
    return `CASE WHEN ${hint} THEN ${followed} END`;
  };
}

function textTest(dialect: Dialect, operator: Operator, values: string[]): Test {
  const [text = ""] = values;
  switch (operator) {
    case "=":
      return (value) => oneOf(value, values.map(dialect.string));
    case "contains":
      return (value) => dialect.contains(value, ...values);
    case "starts with":
      return (value) => dialect.startsWith(value, text);
    case "ends with":
      return (value) => dialect.endsWith(value, text);
    case "matches":
      return (value) => dialect.matches(value, text);
    default:
      return (value) =>
        `TRY_CAST(regexp_extract(${value}, ${dialect.string(`^${NUMERAL}\\z`)}, 0) AS DOUBLE) ${operator} ${text}`;
  }
}

/** JSON is matched as it reads, so `npm` is not found in "\npm". A text with a backslash may be copied from its escapes. */
function jsonTest(dialect: Dialect, operator: Operator, texts: string[]): Test {
  const test = textTest(dialect, operator, texts);
  const copied = texts.filter((text) => text.includes("\\"));
  const hints = texts.map(unescapedPart);
  return (json) => {
    const exact = anyOf([
      test(dialect.readable(json)),
      ...(copied.length > 0 ? [textTest(dialect, operator, copied)(json)] : []),
    ]);
    return operator === "contains" && !hints.includes("")
      ? `CASE WHEN ${dialect.contains(json, ...hints)} THEN ${exact} END`
      : exact;
  };
}

const oneOf = (value: string, literals: string[]) =>
  literals.length === 1 ? `${value} = ${literals[0]}` : `${value} IN (${literals.join(", ")})`;

function timeTest(dialect: Dialect, time: string, operator: Operator, value: string): string {
  const span = timeSpan(value) as Range;
  const [from, to] = [dialect.time(span.from), dialect.time(span.to)];
  if (operator === "=") return allOf([`${time} >= ${from}`, `${time} < ${to}`]);
  return `${time} ${operator.startsWith("<") ? "<" : ">="} ${operator === "<=" || operator === ">" ? to : from}`;
}

/** Where an event stood, and the verifier's word on it, are not its content: a file's name would match all of its rows. */
const UNSEARCHED = ["Source", "Integrity", "Inferred"];

const searched = (type: string) =>
  FILTER_FIELDS.filter((field) => field.type === type && !UNSEARCHED.includes(field.section)).map(({ name }) => name);

export const SEARCHED_TEXT = searched("text");
export const SEARCHED_JSON = searched("json");

/** For any of the texts. */
export function compileSearch(scope: Scope, ...texts: string[]): string {
  const hashes = texts.filter(isHash);
  const hashFields = hashes.length > 0 ? FILTER_FIELDS.filter(({ type }) => type.startsWith("hash")) : [];
  return anyOf([
    scope.test(SEARCHED_TEXT, textTest(scope.dialect, "contains", texts)),
    scope.test(SEARCHED_JSON, jsonTest(scope.dialect, "contains", texts)),
    ...hashFields.map(({ name }) => compileComparison(scope, is(name, ...hashes))),
  ]);
}
