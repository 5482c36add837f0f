import { AfrError } from "../format/error.ts";
import type { JsonPath } from "./filter.ts";
import * as patterns from "./json-patterns.ts";

// What the macros of `json-macros.ts` do, for text that the worker holds. Parsing would take ten times as long, and
// would read JSON that is cut short, or that repeats a key, otherwise than SQL does.

const { SPACE, STRING, VALUE } = patterns;
const OBJECT = new RegExp(String.raw`${SPACE}\{${SPACE}`, "y");
const MEMBER = new RegExp(`${STRING}${SPACE}:${SPACE}(?:${VALUE})${SPACE},${SPACE}`, "y");
const COLON = new RegExp(`${SPACE}:${SPACE}`, "y");
const ONE_VALUE = new RegExp(VALUE, "y");
const LIST = new RegExp(String.raw`${SPACE}\[`, "y");
const ITEM = new RegExp(VALUE, "g");
const MANY_BRACKETS = new RegExp(patterns.MANY_BRACKETS);
const SHALLOW = new RegExp(patterns.SHALLOW);
const ALL_BUT_BRACKETS = new RegExp(patterns.ALL_BUT_BRACKETS, "g");
const LOOKS_LIKE_JSON = new RegExp(patterns.LOOKS_LIKE_JSON);

const ESCAPE = /\\(?:["\\nrtbf]|u00[01][0-9a-f])/g;

const unescaped = (text: string): string =>
  text.includes("\\") ? text.replace(ESCAPE, (spelled) => JSON.parse(`"${spelled}"`)) : text;

/** JSON with its escapes undone, and other text as it is. */
export const readable = (text: string): string =>
  text.includes("\\") && LOOKS_LIKE_JSON.test(text) ? unescaped(text) : text;

/** Where a sticky pattern's match at `at` ends, or -1. */
function after(pattern: RegExp, json: string, at: number): number {
  pattern.lastIndex = at;
  return at >= 0 && pattern.test(json) ? pattern.lastIndex : -1;
}

function member(json: string, quotedKey: string): string | undefined {
  let at = after(OBJECT, json, 0);
  while (at >= 0 && !json.startsWith(quotedKey, at)) at = after(MEMBER, json, at);
  const start = at < 0 ? -1 : after(COLON, json, at + quotedKey.length);
  const end = after(ONE_VALUE, json, start);
  return end < 0 ? undefined : json.slice(start, end);
}

function item(json: string, place: number): string | undefined {
  ITEM.lastIndex = Math.max(0, after(LIST, json, 0));
  if (ITEM.lastIndex === 0) return undefined;
  for (let left = place; left > 0; left--) if (!ITEM.test(json)) return undefined;
  return ITEM.exec(json)?.[0];
}

const isTooDeep = (json: string): boolean =>
  MANY_BRACKETS.test(json) &&
  !SHALLOW.test(json) &&
  json.replace(ALL_BUT_BRACKETS, "").length > patterns.MOST_DEPTH + 1;

/** Gives the text of what the path leads to: a string without its quotes, and anything else as JSON. */
export function follower(path: JsonPath): (json: string) => string | undefined {
  const steps = path.map((step) => (typeof step === "number" ? step : `"${patterns.spelledKey(step)}"`));
  const sign = typeof steps[0] === "string" ? steps[0] : "[";
  return (json) => {
    let text = json;
    for (const step of steps) {
      const raw = typeof step === "number" ? item(text, step) : member(text, step);
      if (raw === undefined && json.includes(sign) && isTooDeep(json)) throw new AfrError(patterns.TOO_DEEP);
      if (raw === undefined || raw === "null") return undefined;
      text = raw.startsWith('"') ? unescaped(raw.slice(1, -1)) : raw;
    }
    return text;
  };
}
