import { toHex } from "../format/bytes.ts";
import { AfrError, messageOf } from "../format/error.ts";
import type { ImportedSource } from "../format/event.ts";
import type { Task } from "../format/input-file.ts";
import { isObject } from "../format/json.ts";
import { counted } from "../format/visible.ts";
import type { RowHandler } from "./importer.ts";
import type { Input } from "./input.ts";
import type { TranscriptFile } from "./recognise.ts";
import { RowReader, type RowVisitor } from "./rows.ts";
import type { Entry, Transcript } from "./transcript.ts";

/** A file is given up when more rows than this, and nine in ten, are of no use. */
const MOST_UNUSABLE = 100_000;

/** Runs a file's importer over it, and yields its events as they become final. `done` gets what was read. */
export async function* readFile(
  { input, importer, lineForm, place }: TranscriptFile,
  out: Transcript,
  task: Task,
  done: (source: ImportedSource) => void,
): AsyncGenerator<Entry[]> {
  const handler = importer.open(out);
  const rows = new RowReader(input.name, lineForm, visitorOf(handler, out, lineForm));
  const hash = await out.shared.sha256.stream();
  const ordered = (entries: Entry[]) => {
    for (const entry of entries) {
      entry.order = place.start === undefined ? Number.NEGATIVE_INFINITY : Math.max(entry.order, place.start);
    }
    return entries;
  };
  try {
    for await (const chunk of input.chunks(task)) {
      hash.update(chunk);
      out.offset += chunk.length;
      rows.push(chunk);
      yield ordered(out.take(false));
    }
    rows.end();
  } catch (cause) {
    task.signal?.throwIfAborted();
    throw new UnreadableFile(input, cause);
  }
  sparingTheRest(out, () => handler.end?.());
  done({ file: input.name, format: importer.format, bytes: out.offset, sha256: toHex(hash.digest()).slice(2) });
  yield ordered(out.take(true));
}

/** A file that began well and could not be read to its end. */
export class UnreadableFile extends AfrError {
  constructor(
    readonly file: Input,
    cause: unknown,
  ) {
    super(cause instanceof AfrError ? cause.message : `${file.name} cannot be read: ${messageOf(cause)}`, { cause });
  }
}

export async function failureToRead(input: Input, { signal }: Task): Promise<UnreadableFile | undefined> {
  try {
    for await (const _ of input.chunks({ signal }));
    return undefined;
  } catch (cause) {
    signal?.throwIfAborted();
    return new UnreadableFile(input, cause);
  }
}

/** A value past a limit costs its own row, and not the file. */
function sparingTheRest(out: Transcript, read: () => void): void {
  try {
    read();
  } catch (error) {
    if (!(error instanceof AfrError)) throw error;
    out.remark("lost", error.message);
  }
}

function visitorOf(handler: RowHandler, out: Transcript, lineForm: boolean): RowVisitor {
  const file = out.file.name;
  let rows = 0;
  const count = (line: number) => {
    if (out.unusable > MOST_UNUSABLE && out.unusable > 0.9 * rows)
      throw new AfrError(
        `${file} is nearly all damage: more than ${counted(MOST_UNUSABLE, "row")} by line ${line} cannot be read.`,
      );
    rows++;
  };
  return {
    row(row, line, pointer) {
      count(line);
      out.beginRow(pointer ? { file, line, pointer } : { file, line }, lineForm || line > 1);
      if (isObject(row)) sparingTheRest(out, () => handler.row(row));
      else out.skipRow("A row that is not a JSON object");
    },
    broken(line, _, last) {
      count(line);
      out.unusable++;
      const what = last ? "The file ends in a half-written row" : "A line that is not valid JSON";
      out.shared.remarks.add("lost", what, { file, line });
    },
    excessive: (line, why) => out.shared.remarks.add("lost", `A row is ${why}`, { file, line }),
    altered: (line, how) => out.shared.remarks.add("altered", how, { file, line }),
  };
}
