import { type Hex, toHex } from "./bytes.ts";
import type { Sha256 } from "./sha256.ts";

/** Bytes that can be read in any order: a file on disk, a file dropped on the page, or memory. */
export interface InputFile {
  /** As the user knows it, with `/` between folders. Hostile like any other content. */
  readonly name: string;
  readonly size: number;
  /** Returns fresh bytes that the caller may keep; fewer than `length` only at the end of the file. */
  read(offset: number, length: number): Promise<Uint8Array>;
}

/** How long work reports on itself and is cancelled. */
export interface Task {
  signal?: AbortSignal;
  /** Called with the number of input bytes consumed since the last call. */
  advance?(bytes: number): void;
}

export const CHUNK_SIZE = 1 << 20;

/** Reads a file in order, with the next read in flight while the caller works on a chunk. */
export async function* chunksOf(file: InputFile, task: Task = {}, chunkSize = CHUNK_SIZE): AsyncGenerator<Uint8Array> {
  const readAt = (offset: number) => {
    const reading = file.read(offset, Math.max(0, Math.min(chunkSize, file.size - offset)));
    // A caller that stops early never awaits the read ahead.
    reading.catch(() => {});
    return reading;
  };
  let offset = 0;
  for (let next = readAt(0); offset < file.size; ) {
    const chunk = await next;
    task.signal?.throwIfAborted();
    if (chunk.length === 0) return;
    offset += chunk.length;
    if (offset < file.size) next = readAt(offset);
    yield chunk;
    task.advance?.(chunk.length);
  }
}

export function blobFile(name: string, blob: Blob): InputFile {
  return {
    name,
    size: blob.size,
    async read(offset, length) {
      // A browser takes as long to make a slice as to read a small file.
      const part = offset === 0 && length >= blob.size ? blob : blob.slice(offset, offset + length);
      return new Uint8Array(await part.arrayBuffer());
    },
  };
}

/** Any read costs a browser as much as this many bytes do. */
const MOST_READ_WHOLE = 1 << 19;

/** For a job that reads a file several times over: a small one is read once, and held while the result is. */
export async function heldIfSmall(file: InputFile): Promise<InputFile> {
  if (file.size > MOST_READ_WHOLE) return file;
  return { ...memoryFile(file.name, await file.read(0, file.size)), size: file.size };
}

export function memoryFile(name: string, bytes: Uint8Array): InputFile {
  return {
    name,
    size: bytes.length,
    read: async (offset, length) => new Uint8Array(bytes.subarray(offset, offset + length)),
  };
}

export async function hashFile(file: InputFile, sha256: Sha256, task?: Task): Promise<Hex> {
  const stream = await sha256.stream();
  for await (const chunk of chunksOf(file, task)) stream.update(chunk);
  return toHex(stream.digest());
}
