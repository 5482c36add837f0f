import { useDeferredValue, useMemo } from "react";
import { hitPattern } from "../../lib/workbench/hits.ts";
import { Boundary } from "../ui/boundary.tsx";
import { Hits } from "../ui/text.tsx";
import { CaseworkList } from "../workbench/casework-list.tsx";
import { EventCommands } from "../workbench/event-commands.tsx";
import { Inspector } from "../workbench/inspector.tsx";
import { Timeline } from "../workbench/timeline.tsx";
import { EvidenceList } from "./evidence-list.tsx";
import { OpeningProgress } from "./opening.tsx";
import { useSearchTerms } from "./parsed-filter.ts";
import { PartialLogs } from "./partial-log.tsx";
import { useSelectedEvent } from "./place.ts";
import { usePreferences } from "./preferences.ts";
import { Slot } from "./slot.tsx";
import { ViewTabs } from "./view-tabs.tsx";

export function Workspace() {
  const rail = usePreferences((preferences) => preferences.rail);
  const selected = useSelectedEvent();
  const terms = useSearchTerms();
  const hits = useMemo(() => hitPattern(terms), [terms]);
  // The first drawing comes while files are being read, so it is made in two short steps.
  const mounted = useDeferredValue(true, false);
  return (
    <div className="flex min-h-0 flex-1">
      {rail && (
        <aside aria-label="Case" className="relative w-60 shrink-0 overflow-y-auto border-r bg-panel 2xl:w-72">
          <EvidenceList />
          {mounted && <CaseworkList />}
          {mounted && <Slot name="rail" />}
        </aside>
      )}
      <main className="flex min-w-0 flex-1 flex-col">
        <PartialLogs />
        <div className="shrink-0 border-b bg-panel px-3 py-1.5 empty:hidden">
          <OpeningProgress />
        </div>
        <div className="shrink-0 border-b px-3 py-1.5 empty:hidden">
          <Slot name="filterBar" />
        </div>
        <Hits value={hits}>
          <div className="flex min-h-0 flex-1">
            <div className="flex min-w-0 flex-1 flex-col">
              <Boundary>
                <Timeline />
              </Boundary>
              <ViewTabs />
            </div>
            {selected !== null && <Inspector id={selected} />}
          </div>
        </Hits>
      </main>
      <EventCommands />
    </div>
  );
}
