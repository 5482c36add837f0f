import { userCipher } from "../../disclose/master-key.ts";
import { toHex } from "../../format/bytes.ts";
import { AfrError } from "../../format/error.ts";
import type { InputFile, Task } from "../../format/input-file.ts";
import { counted } from "../../format/visible.ts";
import { importTranscripts, withReadable } from "../../importers/import.ts";
import { IMPORT_STATEMENT } from "../../importers/report.ts";
import { type Refusal, sortFiles } from "../../importers/sort-files.ts";
import { signingKey } from "../../platform/home.ts";
import { refuseExisting, writeNewFile } from "../../platform/new-file.ts";
import { nodeSha256 } from "../../platform/node.ts";
import { nodeSigner } from "../../platform/node-signer.ts";
import { standardInput } from "../../platform/standard-input.ts";
import { LogWriter } from "../../record/writer.ts";
import { defineCommand, JSON_OPTION, type Values } from "../command.ts";
import { printReport, tellLosses } from "../import-report.ts";
import { inputFiles, totalSize } from "../inputs.ts";
import { print, printJson, tell, withProgress } from "../output.ts";

const OPTIONS = {
  output: { type: "string", short: "o", value: "LOG", help: "the new log; an existing file is never overwritten" },
  environment: { type: "string", value: "NAME", help: "the environment of events that name none, such as production" },
  encrypt: { type: "boolean", help: "encrypt the events with your master key" },
  "no-mask": { type: "boolean", help: "keep credentials; a sealed log cannot be cleaned afterwards" },
  ...JSON_OPTION,
} as const;

export default defineCommand({
  usage: "import <paths…> -o <log> [options]",
  about:
    "Seals transcripts into one closed, signed log. A path is a file, a folder, a gzip or zip archive, or - for standard input.",
  options: OPTIONS,
  async run({ options, operands, rest }) {
    const { output, json } = options;
    if (!output) throw new AfrError("Name the log to write, with -o.");
    refuseExisting(output);
    const { files, named } = await inputsOf([...operands, ...rest], !!options.encrypt);
    const sealed = await withProgress("Importing", totalSize(files), (task) =>
      seal(files, named, output, options, { ...task, signal: interruption() }),
    );

    const { report, sources, masked, logId, signer } = sealed;
    if (json) {
      tellLosses(report);
      printJson({ file: output, logId, signer, masked, statement: IMPORT_STATEMENT, ...report, sources });
      return 0;
    }
    printReport(sealed);
    if (masked > 0) print(`Masked ${counted(masked, "credential")}.`);
    print(`Sealed ${output}: log ${logId}, signer ${signer}.`);
    print(IMPORT_STATEMENT);
    return 0;
  },
});

/** `named` are those that must not be passed over. A folder may hold anything, and an empty file holds nothing. */
async function inputsOf(paths: string[], secret: boolean) {
  const onDisk = paths.filter((path) => path !== "-");
  const piped = onDisk.length < paths.length;
  const found = piped && onDisk.length === 0 ? [] : await inputFiles(onDisk);
  const input = piped ? [await standardInput(secret)] : [];
  const named = [...found.filter(({ inFolder, size }) => !inFolder && size > 0), ...input];
  return { files: [...found, ...input], named: new Set(named.map(({ name }) => name)) };
}

async function seal(
  files: InputFile[],
  named: Set<string>,
  output: string,
  options: Values<typeof OPTIONS>,
  task: Task,
) {
  const job = { ...task, sha256: nodeSha256, environment: options.environment };
  const { sealed, transcripts, refusals } = await sortFiles(files, job);
  const unread = [
    ...refusals,
    ...sealed.map(({ file: { name } }) => ({ name, message: `${name} is sealed already.` })),
  ];
  const refuse = (fatal: Refusal[]) =>
    new AfrError(`${fatal.map(({ message }) => message).join("\n")}\nNo log was written.`);

  const result = await withReadable(transcripts, unread, task, async (readable) => {
    const fatal = unread.filter(({ name }) => named.has(name));
    if (fatal.length > 0) throw refuse(fatal);
    const signer = nodeSigner(signingKey());
    const cipher = options.encrypt ? userCipher(tell) : undefined;
    const writer = LogWriter.create({ sha256: nodeSha256, signer, cipher, mask: !options["no-mask"] });
    const store = (chunks: AsyncIterable<Uint8Array>) => writeNewFile(output, chunks, 0o600);
    const imported = await importTranscripts(readable, writer, store, { ...job, unread });
    return { ...imported, logId: toHex(writer.logId), signer: toHex(signer.address), masked: writer.masker.count };
  });
  if (!result) throw refuse(unread.slice(0, 20));
  return result;
}

/** Turns Ctrl-C into an error, so that the unfinished log is removed. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  const abort = () => controller.abort(new AfrError("Interrupted. No log was written."));
  process.once("SIGINT", abort).once("SIGTERM", abort);
  return controller.signal;
}
