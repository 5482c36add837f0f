import { mkdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { AfrError } from "../../format/error.ts";
import { counted, visible } from "../../format/visible.ts";
import { refuseExisting, writeNewFile } from "../../platform/new-file.ts";
import { exportParquet } from "../../query/export/parquet.ts";
import { describeTally, RowReader } from "../../query/export/read-rows.ts";
import { exportText, TEXT_FORMATS, type TextFormat } from "../../query/export/text-formats.ts";
import { defineCommand, JSON_OPTION } from "../command.ts";
import { correctEffects, FILTER_OPTIONS, selectedIds, selectionOf } from "../filter-options.ts";
import { printJson, tell } from "../output.ts";
import { printPieces } from "../rows-output.ts";
import { CASE_OPTIONS, withCase } from "../with-case.ts";

export default defineCommand({
  usage: "export <paths…> --format jsonl|csv|parquet [-o PATH] [options]",
  about: "Writes events for other tools. Each is read from its file and hashed again, and transcripts are masked.",
  options: {
    format: { type: "string", value: "NAME", help: "jsonl (what afr import reads), csv, or parquet (a folder)" },
    output: { type: "string", short: "o", value: "PATH", help: "a new file or folder; by default, standard output" },
    timesketch: { type: "boolean", help: "flat rows, with the fields that Timesketch needs" },
    ...FILTER_OPTIONS,
    ...CASE_OPTIONS,
    ...JSON_OPTION,
  },
  async run({ options, operands, rest }) {
    const { timesketch = false } = options;
    const output = options.output === "-" ? undefined : options.output;
    const format = formatOf(options.format ?? output?.split(".").at(-1));
    if (format === "parquet" && (output === undefined || timesketch)) {
      throw new AfrError("Parquet needs -o with a new folder, and does not go with --timesketch.");
    }
    if (output !== undefined) refuseExisting(output);
    const selection = selectionOf(options);
    const filtered = options.where !== undefined || selection.question !== undefined;

    const tally = await withCase(
      [...operands, ...rest],
      options,
      async (open) => {
        correctEffects(open, options);
        const reader = new RowReader(open, filtered ? await selectedIds(open, selection) : open.rowIds(), {
          mask: true,
          agentsOnly: !filtered,
        });
        if (format === "parquet") await writeDataset(reader, output as string);
        else await writeText(reader, { format, timesketch }, output);
        return reader.tally;
      },
      { rows: filtered },
    );
    for (const line of describeTally(tally)) tell(line);
    if (output !== undefined && options.json) printJson({ output, format, ...tally });
    else if (output !== undefined) tell(`Wrote ${counted(tally.rows, "event")} to ${output}.`);
    return 0;
  },
});

function formatOf(name: string | undefined) {
  const format = [...TEXT_FORMATS, "parquet" as const].find((known) => known === name?.toLowerCase());
  if (!format) throw new AfrError("Name the format with --format: jsonl, csv or parquet.");
  return format;
}

async function writeText(reader: RowReader, format: TextFormat, output: string | undefined): Promise<void> {
  async function* mapped<Piece>(map: (text: string) => Piece) {
    for await (const text of exportText(reader, format)) yield map(text);
  }
  if (output !== undefined)
    return writeNewFile(
      output,
      mapped((text) => Buffer.from(text)),
    );
  // A pipe gets the exact bytes. A terminal would obey some of them.
  return printPieces(mapped((text) => (process.stdout.isTTY ? visible(text.replace(/^\ufeff|\r(?=\n)/g, "")) : text)));
}

async function writeDataset(reader: RowReader, folder: string): Promise<void> {
  await mkdir(folder);
  try {
    for await (const { path, bytes } of exportParquet(reader)) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeNewFile(join(folder, path), bytes);
    }
  } catch (error) {
    await rm(folder, { recursive: true });
    throw error;
  }
}
