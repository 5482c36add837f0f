import { messageOf } from "../../lib/format/error.ts";
import { isCaseFile } from "../../lib/workbench/casework.ts";
import { toastError } from "../ui/toast.tsx";
import { openCaseFile } from "../workbench/case-files.ts";
import { openFiles } from "./case-client.ts";

type GivenFile = { name: string; blob: Blob };

/** Each look takes a millisecond. Among more files, a case file must have kept "case" in its name. */
const MOST_LOOKED_INTO = 500;

const { compare } = new Intl.Collator("en", { numeric: true });
const byName = (a: GivenFile, b: GivenFile) => compare(a.name, b.name);

/** Case files hold casework, and come after the evidence that they speak of. */
async function openGiven(files: GivenFile[]): Promise<void> {
  const worthLook = (name: string) => files.length <= MOST_LOOKED_INTO || /case[^/]*$/i.test(name);
  const casework = await Promise.all(files.sort(byName).map(({ name, blob }) => worthLook(name) && isCaseFile(blob)));
  const evidence = files.filter((_, i) => !casework[i]);
  if (evidence.length > 0) await openFiles(evidence);
  for (const { name, blob } of files.filter((_, i) => casework[i])) await openCaseFile(name, blob).catch(toastError);
}

export function openChosenFiles(files: readonly File[]): Promise<void> {
  return openGiven(files.map((blob) => ({ name: blob.webkitRelativePath || blob.name, blob })));
}

/** Call it while the drop event is being handled: after that, the browser empties the list. */
export async function openDrop({ items }: DataTransfer): Promise<void> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesUnder(entry);
    const blob = item.getAsFile();
    return blob ? [{ name: blob.name, blob }] : [];
  });
  const files = (await Promise.all(found)).flat();
  if (files.length === 0) toastError("There are no files in what you dropped.");
  else await openGiven(files);
}

async function filesUnder(entry: FileSystemEntry): Promise<GivenFile[]> {
  const name = entry.fullPath.slice(1);
  try {
    if (entry.isFile)
      return [{ name, blob: await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle)) }];
    const children = await entriesOf(entry as FileSystemDirectoryEntry);
    return (await Promise.all(children.map(filesUnder))).flat();
  } catch (error) {
    toastError(`${name} could not be read: ${messageOf(error)}`);
    return [];
  }
}

/** The browser hands over a folder's entries about a hundred at a time. */
async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}
