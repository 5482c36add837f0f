import { textAt } from "../case/field-columns.ts";
import { toHex } from "../format/bytes.ts";
import { isAction } from "../format/event.ts";
import { fieldOf } from "../format/fields.ts";
import type { InputFile } from "../format/input-file.ts";
import type { Sha256 } from "../format/sha256.ts";
import type { Contents, Visitor } from "../verify/contents.ts";
import type { Copy } from "../verify/copies.ts";
import { inRanges } from "../verify/ranges.ts";
import { changedFile, EventReader } from "../verify/reread.ts";
import { EXEC_TOOL, type RecordedAction } from "./run.ts";

const [TOOL, ARTIFACTS] = [fieldOf("tool").key, fieldOf("artifacts").key];

/** What was noted of a file while it was verified: the hash of each wanted event, by its offset. */
interface Noted {
  contents?: Contents;
  wanted: Map<number, string>;
}

/** Finds the captured runs, and the other actions that name artifacts, as logs and bundles are verified. */
export class RunFinder {
  readonly #noted = new Map<InputFile, Noted>();

  constructor(private readonly sha256: Sha256) {}

  /** For `verifyFiles`. */
  readonly visitorFor = (file: InputFile): Visitor => {
    const noted: Noted = { wanted: new Map() };
    this.#noted.set(file, noted);
    return {
      begin(contents) {
        noted.contents = contents;
      },
      event({ body, offset, hash }) {
        if (body.has(ARTIFACTS) || textAt(body, TOOL) === EXEC_TOOL) noted.wanted.set(offset, toHex(hash));
      },
    };
  };

  /** Oldest log first, and in the order in which they ended. A run that never did stands where it began. */
  async actions(copies: readonly Copy[]): Promise<RecordedAction[]> {
    const signed = copies
      .filter(({ verdict }) => verdict.logId)
      .sort((a, b) => (a.verdict.createdAt ?? 0) - (b.verdict.createdAt ?? 0));
    const found = new Map<string, RecordedAction>();
    for (const copy of signed) {
      for await (const recorded of this.#read(copy)) {
        const { callId, intent } = recorded.action;
        const key = intent.toolName === EXEC_TOOL && callId ? callId : `${copy.verdict.logId} ${recorded.seq}`;
        if (found.get(key)?.proven && !recorded.proven) continue;
        found.delete(key);
        found.set(key, recorded);
      }
    }
    return [...found.values()];
  }

  async *#read({ file, verdict }: Copy): AsyncGenerator<RecordedAction> {
    const { contents, wanted = [] } = this.#noted.get(file) ?? {};
    if (!contents) throw new Error(`${file.name} was verified without this finder`);
    const reader = new EventReader(file, contents, this.sha256);
    for (const [offset, expected] of wanted) {
      const { seq, hash, event, bodyHash, actualBodyHash, blobs } = await reader.event(offset);
      if (hash !== expected) throw changedFile(file);
      const intact = actualBodyHash === bodyHash && blobs.every(({ state }) => state === "intact");
      const proven = intact && inRanges(verdict.proven, seq);
      if (event && isAction(event)) yield { file: file.name, seq, proven, action: event };
    }
  }
}
