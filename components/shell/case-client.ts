import { proxy, wrap } from "comlink";
import { create } from "zustand";
import type { CaseHost, CaseState, Opening, PageFile } from "../../lib/case/case-host.ts";
import type { ApiArguments, ApiName, ApiResult } from "../../lib/case/page-api.ts";
import type { SeqRange } from "../../lib/verify/ranges.ts";
import { toastError } from "../ui/toast.tsx";
import { leavePlace } from "./place.ts";
import { fetchSession, useSession } from "./session.ts";
import { currentTrust, useTrust } from "./trust.ts";

interface OpenCase extends CaseState {
  /** Rises each time a case is closed. */
  generation: number;
  /** Why the worker can no longer be relied on to answer. */
  failure?: string | undefined;
}

const EMPTY: CaseState = { exhibits: [], refusals: [], revision: 0, progress: null };

export const useCase = create<OpenCase>(() => ({ ...EMPTY, generation: 0 }));

function connect() {
  const worker = new Worker(new URL("../../lib/case/case.worker.ts", import.meta.url), { type: "module" });
  worker.addEventListener("error", (event) => {
    event.preventDefault();
    useCase.setState({ failure: event.message || "It could not be started." });
  });
  const host = wrap<CaseHost>(worker);
  void host.subscribe(proxy((state) => connection.worker === worker && useCase.setState(state)));
  return { worker, host };
}

// Started as the page loads, so that the database is ready by the time a file is dropped.
let connection = connect();
let awaitingRows = false;

const sendTrust = () => void connection.host.setTrust(currentTrust()).catch(toastError);

/** Runs a function of `lib/case/page-api.ts` in the case's worker. */
export function call<Name extends ApiName>(name: Name, ...args: ApiArguments<Name>): Promise<ApiResult<Name>> {
  return connection.host.call(name, args) as Promise<ApiResult<Name>>;
}

/** Adds files to the case. It resolves when they are verified and queryable, and reports its own failures. */
export const openFiles = (files: PageFile[]): Promise<void> => opening(() => connection.host.add(files));

/** The same, for some events of a log that was refused as too large. */
export const openRange = (name: string, range: SeqRange): Promise<void> =>
  opening(() => connection.host.addRange(name, range));

async function opening(start: () => Promise<Opening>): Promise<void> {
  await sessionLoaded;
  awaitingRows = true;
  const outcome = await start().catch(toastError);
  if (outcome === "ready") {
    markFirstRows();
    performance.mark("afr:ready");
  }
  awaitingRows = false;
}

/** The table calls this on drawing rows. An opening that ends before then has its first rows when it has them all. */
export function markFirstRows(): void {
  if (!awaitingRows) return;
  awaitingRows = false;
  performance.mark("afr:first-rows");
  requestAnimationFrame(() => setTimeout(() => void connection.host.resume()));
}

export function cancelOpening(): void {
  void connection.host.cancel();
}

export function closeCase(): void {
  connection.worker.terminate();
  connection = connect();
  useCase.setState(({ generation }) => ({ ...EMPTY, generation: generation + 1, failure: undefined }));
  useTrust.setState({ signer: undefined, logId: undefined });
  leavePlace();
}

useTrust.subscribe(sendTrust);
useSession.subscribe(sendTrust);

const sessionLoaded = fetchSession().then(
  (session) => useSession.setState({ ...session }),
  (error) => {
    toastError(error);
    sendTrust();
  },
);

/** Opens the files that were named on the command line. */
export async function openSessionFiles(): Promise<void> {
  await sessionLoaded;
  const { files } = useSession.getState();
  if (files.length > 0) await openFiles(files);
}
