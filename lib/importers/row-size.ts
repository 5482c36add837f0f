import { MAX_NESTING } from "../format/json.ts";

// Parsing costs a hundred bytes for each `[` or `{`, so a large row is measured first.

const SMALL_ROW = 1 << 16;
/** A value that is less deep costs only its own event, and not its whole row. */
const MOST_DEPTH = 10 * MAX_NESTING;
const MOST_PARTS = 15_000_000;

/** Why a JSON text is too costly to parse, if it is. */
export function excessOf(json: string): string | undefined {
  if (json.length < SMALL_ROW) return undefined;
  let [depth, parts] = [0, 0];
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') at = endOfString(json, at);
    else if (character === "]" || character === "}") depth--;
    else if (character === ",") parts++;
    else if (character === "[" || character === "{") {
      parts++;
      if (++depth > MOST_DEPTH) return `nested more than ${MAX_NESTING} levels deep`;
    }
    if (parts > MOST_PARTS) return `made of more than ${MOST_PARTS / 1e6} million values`;
  }
  return undefined;
}

function endOfString(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let escapes = 0;
    while (json[at - 1 - escapes] === "\\") escapes++;
    if (escapes % 2 === 0) return at;
  }
  return json.length;
}
