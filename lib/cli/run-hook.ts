import { fstatSync, readSync } from "node:fs";
import { CborWriter } from "../format/cbor-writer.ts";
import { AfrError, messageOf } from "../format/error.ts";
import { isObject, type JsonObject, parseJson } from "../format/json.ts";
import { HOOK_EVENTS } from "../record/hook/events.ts";
import { type HookOptions, recordHook } from "../record/hook/record-hook.ts";
import { pause } from "../record/pause.ts";
import { tell } from "./output.ts";

/** Claude Code shows the user the error, and goes on. */
const GO_ON = 1;
const BLOCK = 2;

const READ_SIZE = 1 << 16;

export interface HookResult {
  exitCode: number;
  /** The place of the event's kind in `HOOK_EVENTS`, or -1. */
  kind: number;
}

/** Records the hook event on standard input. It never writes to standard output. */
export async function runHook(options: HookOptions & { strict?: boolean | undefined }): Promise<HookResult> {
  let input: JsonObject | undefined;
  try {
    input = readInput();
    await recordHook(input, options);
    return { exitCode: 0, kind: HOOK_EVENTS.indexOf(input.hook_event_name as string) };
  } catch (error) {
    // On any other event that exit code would erase a prompt, or keep the agent from stopping.
    const block = options.strict && (input?.hook_event_name ?? "PreToolUse") === "PreToolUse";
    tell(
      `afr: ${block ? "This call is blocked, as it could not be" : "This event was not"} recorded. ${messageOf(error)}`,
    );
    return { exitCode: block ? BLOCK : GO_ON, kind: -1 };
  }
}

function readInput(): JsonObject {
  if (fstatSync(0).isCharacterDevice())
    throw new AfrError('There is no input. To set hooks up, run "afr hook install".');
  const text = new TextDecoder().decode(readAll(0));
  try {
    const input = parseJson(text);
    if (isObject(input)) return input;
  } catch {
    // The parser's own message would quote the input, with any credential in it.
  }
  throw new AfrError("Standard input is not a JSON object.");
}

/** `process.stdin` would load Node's streams, which takes longer than recording the event. */
function readAll(file: number): Uint8Array {
  const input = new CborWriter(READ_SIZE);
  for (let size = -1; size !== 0; ) {
    const at = input.reserve(READ_SIZE);
    input.length = at;
    try {
      size = readSync(file, input.buffer, at, READ_SIZE, null);
      input.length += size;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      pause(1);
    }
  }
  return input.written;
}
