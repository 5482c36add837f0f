import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { basename } from "node:path";
import { AfrError } from "../../format/error.ts";
import type { JsonObject } from "../../format/json.ts";
import type { Signer } from "../../format/signer.ts";
import { stringOf } from "../../importers/values.ts";
import { signingKey } from "../../platform/home.ts";
import { nodeSigner } from "../../platform/node-signer.ts";
import { liveLogPath } from "../live-logs.ts";
import { HeadCodec } from "../store/head.ts";
import { LogFile } from "../store/log-file.ts";
import { HookCall } from "./hook-call.ts";
import { HookMemory } from "./memory.ts";

export interface HookOptions {
  environment?: string | undefined;
  encrypt?: boolean | undefined;
}

// Each hook checks the open epoch again, so epochs are short; each seal costs a hook about 10 ms, so not too short.
const EPOCH_SIZE = 32;
const SEAL_AFTER_MS = 30_000;

/** No hook may come for hours after one of these. */
const PAUSES = ["Stop", "StopFailure", "SubagentStop", "SessionEnd"];

const TRANSCRIPT_START_SIZE = 1 << 18;

/** Records what one Claude Code hook was given, in its conversation's log. */
export async function recordHook(input: JsonObject, options: HookOptions): Promise<void> {
  const [event, sessionId] = [stringOf(input.hook_event_name), stringOf(input.session_id)];
  if (!event || !sessionId) throw new AfrError("A hook's input needs `hook_event_name` and `session_id`.");
  const signer = rememberedSigner(signingKey());
  const memory = new HookMemory(sessionId, signer.privateKey);
  const file = new LogFile(liveLogPath(sessionId), {
    signer,
    encrypt: options.encrypt,
    epochSize: EPOCH_SIZE,
    name: ["Claude Code", basename(stringOf(input.cwd) ?? "")].filter(Boolean).join(" in "),
    resume: true,
    midCall: () => event !== "UserPromptSubmit",
    previousLog: () => predecessorOf(input, sessionId, signer.privateKey),
  });

  const writer = file.begin();
  try {
    new HookCall(
      input,
      sessionId,
      options.environment || process.env.AFR_ENVIRONMENT || undefined,
      writer,
      memory,
    ).record(event);
    if (event === "SessionEnd") {
      writer.close();
      memory.clear();
    } else if (PAUSES.includes(event) || Math.abs(Date.now() - (file.unsealedSince ?? Date.now())) > SEAL_AFTER_MS)
      writer.seal();
  } finally {
    file.commit();
  }
  if (PAUSES.includes(event)) await file.sync();
}

/** A new log names its signer, and working out the address is a tenth of a hook's time. No conversation has this id. */
function rememberedSigner(privateKey: Uint8Array): Signer {
  const signer = nodeSigner(privateKey);
  return {
    privateKey,
    sign: signer.sign,
    get address() {
      const memory = new HookMemory("", privateKey);
      const known = memory.get("address", "signer");
      if (!known) memory.set("address", "signer", [...signer.address]);
      return known ? Uint8Array.from(known) : signer.address;
    },
  };
}

/** A conversation that is resumed under a new id starts its transcript with rows of the old one. */
function predecessorOf(input: JsonObject, sessionId: string, privateKey: Uint8Array): Uint8Array | undefined {
  const transcript = stringOf(input.transcript_path);
  if (!["resume", "fork"].includes(stringOf(input.source) ?? "") || !transcript || !existsSync(transcript))
    return undefined;
  const start = Buffer.alloc(TRANSCRIPT_START_SIZE);
  const file = openSync(transcript, "r");
  const size = readSync(file, start);
  closeSync(file);
  const ids = Array.from(start.toString("utf8", 0, size).matchAll(/"sessionId": ?"([\w-]+)"/g), ([, id]) => id);
  const earlier = ids.find((id) => id !== sessionId);
  return earlier === undefined ? undefined : new HeadCodec(privateKey).beside(liveLogPath(earlier))?.logId;
}
