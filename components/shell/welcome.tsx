import { ArrowRight, FileSearch, Lock } from "lucide-react";
import type { Offer } from "../../lib/case/session.ts";
import { FORMATS_READ } from "../../lib/importers/names.ts";
import { Text } from "../ui/text.tsx";
import { openFiles, useCase } from "./case-client.ts";
import { ChooseFiles, OpeningProgress, Refusals } from "./opening.tsx";
import { useSession } from "./session.ts";

export function Welcome() {
  const offers = useSession((session) => session.offers);
  const opening = useCase(({ progress }) => progress !== null);
  const headings = [...new Set(offers.map(({ heading }) => heading))];
  return (
    <main className="flex flex-1 overflow-y-auto">
      <div className="m-auto flex w-full max-w-4xl flex-col gap-5 px-6 py-8">
        <div>
          <h2 className="text-2xl font-semibold tracking-tight">What did the agent do?</h2>
          <p className="mt-1.5 text-base text-muted">
            See what ran, what let it run and who asked for it, and check that the record is the real one.
          </p>
        </div>
        <div className="flex flex-col items-center gap-3 rounded-xl border border-dashed border-line-strong bg-panel px-8 py-6 text-center">
          <FileSearch aria-hidden className="size-7 text-faint" strokeWidth={1.5} />
          <p className="text-base font-medium">Drop logs, transcripts or a folder anywhere</p>
          <div className="flex h-7 items-center">{opening ? <OpeningProgress /> : <ChooseFiles />}</div>
          <p className="mt-1 max-w-3xl text-xs leading-5 text-muted">{FORMATS_READ}</p>
          <p className="flex items-center gap-1.5 text-xs text-muted">
            <Lock aria-hidden className="size-3" /> Files are read in this browser, and never uploaded.
          </p>
        </div>
        <Refusals />
        {headings.map((heading) => (
          <Offers key={heading} heading={heading} offers={offers.filter((offer) => offer.heading === heading)} />
        ))}
      </div>
      <Typefaces />
    </main>
  );
}

/** Loading the table's fonts and the locale's digits takes a frame or two, which is better spent before a file comes. */
function Typefaces() {
  return (
    <p aria-hidden className="invisible absolute">
      {["font-mono text-xs", "text-xs tabular-nums", "font-medium", "text-2xs font-semibold"].map((font) => (
        <Text key={font} className={font}>{`${(1234567890).toLocaleString("en-US")} … ↳`}</Text>
      ))}
    </p>
  );
}

function Offers({ heading, offers }: { heading: string; offers: Offer[] }) {
  return (
    <section aria-label={heading}>
      <h3 className="eyebrow mb-2">{heading}</h3>
      <ul className="grid grid-cols-[repeat(auto-fit,minmax(16rem,1fr))] gap-2">
        {offers.map(({ title, description, files }) => (
          <li key={title + files[0]?.url}>
            <button
              type="button"
              onClick={() => openFiles(files)}
              className="group flex size-full items-start gap-2 rounded-lg border px-3.5 py-3 text-left hover:border-line-strong hover:bg-panel"
            >
              <span className="flex min-w-0 flex-1 flex-col">
                <Text className="font-medium wrap-anywhere">{title}</Text>
                <Text className="text-xs leading-5 wrap-anywhere text-muted">{description}</Text>
              </span>
              <ArrowRight aria-hidden className="mt-0.75 text-faint group-hover:text-accent" />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
