import { EyeOff, SearchX, Square } from "lucide-react";
import type { Entry } from "../../lib/activity/entries.ts";
import type { Extent, Sample } from "../../lib/activity/overview.ts";
import type { ApiResult } from "../../lib/case/page-api.ts";
import { counted } from "../../lib/format/visible.ts";
import { is } from "../../lib/query/filter.ts";
import { parseFilter } from "../../lib/query/filter-parse.ts";
import { REFUSED } from "../../lib/query/questions.ts";
import { useCaseQuery } from "../shell/case-query.ts";
import { navigate, showView, useFilter } from "../shell/place.ts";
import { Badge } from "../ui/badge.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { Text } from "../ui/text.tsx";
import { Time } from "../ui/time.tsx";
import { CallLine, PromptWords, Words } from "./entry-lines.tsx";
import { KINDS, OutcomeBadge, Target, Verb } from "./labels.tsx";
import { LookFirst } from "./look-first.tsx";
import { showEvents } from "./narrow.ts";
import { Card, More, Nothing } from "./overview-card.tsx";

type Overview = ApiResult<"overview">;

export function OverviewView() {
  const filter = useFilter();
  return (
    <Loaded query={useCaseQuery("overview", [filter])}>
      {(overview) =>
        filter && !overview.extent.calls && !overview.extent.messages ? (
          <Empty icon={SearchX} title="No call or message is in the filter" />
        ) : (
          <div className="@container mx-auto flex w-full max-w-6xl flex-col gap-5 px-5 py-4">
            <Summary extent={overview.extent} filtered={filter !== ""} />
            {overview.unread > 0 && (
              <Notice tone="warn" icon={EyeOff}>
                {counted(overview.unread, "event")} cannot be read, being encrypted, withheld or damaged. Nothing below
                takes account of what is in them.
              </Notice>
            )}
            <LookFirst />
            <div className="grid gap-x-8 gap-y-5 @3xl:grid-cols-2">
              <div className="flex min-w-0 flex-col gap-5">
                <Asked asked={overview.asked} />
                <Said said={overview.said} />
              </div>
              <div className="flex min-w-0 flex-col gap-5">
                <Changed />
                <Refused {...overview} />
                <Unfinished {...overview} />
              </div>
            </div>
          </div>
        )
      }
    </Loaded>
  );
}

function Summary({
  extent: { calls, failed, agents, sessions, first, last },
  filtered,
}: {
  extent: Extent;
  filtered: boolean;
}) {
  return (
    <div>
      <p className="text-base font-medium">
        {filtered && "In the filter: "}
        {agents ? `${counted(agents, "agent")} made ${counted(calls, "call")}` : counted(calls, "call")}
        {sessions > 1 && ` in ${counted(sessions, "session")}`}.{failed > 0 && ` ${counted(failed, "call")} failed.`}
      </p>
      <p className="text-muted">
        {first === null ? (
          "No times are on record."
        ) : (
          <>
            <Time value={first} /> to <Time value={last} />
          </>
        )}
      </p>
    </div>
  );
}

function Asked({ asked: { total, items } }: Pick<Overview, "asked">) {
  const more = <More onClick={() => showView("conversation")}>{counted(total, "prompt")}</More>;
  return (
    <Card title="What was asked" aside={total > 0 && more}>
      {!total && <Nothing>No prompt from a person is on record.</Nothing>}
      <ol className="grid grid-cols-[auto_1fr] gap-x-2 gap-y-1">
        {items.map((prompt, i) => (
          <li key={prompt.id} className="col-span-2 grid grid-cols-subgrid items-baseline">
            <EventLink id={prompt.id} seq={prompt.seq} className="max-w-none! min-w-11" />
            <PromptWords prompt={prompt} lines={i === 0 ? 5 : 2} />
          </li>
        ))}
      </ol>
    </Card>
  );
}

function Said({ said: { total, items } }: Pick<Overview, "said">) {
  const more = (
    <More onClick={() => navigate({ view: "claims", claims: "omissions" })}>{counted(total, "last message")}</More>
  );
  return (
    <Card title="What the agent finally said" aside={total > items.length && more}>
      {!total && <Nothing>No message from an agent is on record.</Nothing>}
      {items.map((message) => (
        <div key={message.id} className="mb-1 flex items-baseline gap-2">
          <EventLink id={message.id} seq={message.seq} className="min-w-11 shrink-0" />
          <div className="min-w-0 flex-1">
            <Words entry={message} lines={total > 1 ? 5 : 10} />
            <LeftOut id={message.id} />
          </div>
        </div>
      ))}
    </Card>
  );
}

function LeftOut({ id }: { id: number }) {
  const { omitted = [], callsAfter = 0 } = useCaseQuery("omissions", [id]).data ?? {};
  const untold = omitted.filter(({ mentionedEarlier }) => !mentionedEarlier).length;
  return (
    <div className="flex flex-wrap items-center gap-x-3 text-xs text-muted">
      {callsAfter > 0 && <span>{counted(callsAfter, "call")} followed it.</span>}
      {untold > 0 && (
        <button
          type="button"
          className="inferred min-h-6 text-left"
          onClick={() => navigate({ view: "claims", claims: "omissions" })}
        >
          The agent never mentions {counted(untold, "change")}
        </button>
      )}
    </div>
  );
}

function Changed() {
  const aside = (
    <>
      <Badge tone="inferred">inferred</Badge>
      <More onClick={() => navigate({ view: "changes", changes: null, changed: null })}>Ledger</More>
    </>
  );
  return (
    <Card title="What changed" aside={aside}>
      <Loaded query={useCaseQuery("changeOverview", [useFilter()])}>
        {(kinds) =>
          kinds.length ? (
            kinds.map((kind) => <ChangedKind key={kind.kind} {...kind} />)
          ) : (
            <Nothing>No call names a change. What a program changed by itself is not on record.</Nothing>
          )
        }
      </Loaded>
    </Card>
  );
}

function ChangedKind({ kind, total, items }: ApiResult<"changeOverview">[number]) {
  const { heading, icon: Icon } = KINDS[kind];
  return (
    <div className="mb-1.5">
      <div className="flex h-6 items-center">
        <h3 className="eyebrow">{heading}</h3>
        {total > items.length && (
          <More onClick={() => navigate({ view: "changes", changes: null, changed: kind })}>
            All {total.toLocaleString("en-US")}
          </More>
        )}
      </div>
      <ul>
        {items.map((row) => (
          <li key={row.target} className="flex">
            <EventLink id={row.id} className="flex-1 gap-2">
              <Icon aria-hidden className="text-faint" />
              <Target {...row} />
              <OutcomeBadge outcome={row.outcome} />
              <Verb {...row} />
            </EventLink>
          </li>
        ))}
      </ul>
    </div>
  );
}

const Calls = ({ calls }: { calls: Sample<Entry> }) => (
  <ul>
    {calls.items.map((entry) => (
      <li key={entry.id} className="flex">
        <CallLine entry={entry} />
      </li>
    ))}
  </ul>
);

function Refused({ refused, recordsRefusals }: Overview) {
  const all = () => showEvents(parseFilter(`${REFUSED} and not (exit_code = 0 or failed = false)`));
  return (
    <Card
      title="What was refused"
      aside={refused.total > 0 && <More onClick={all}>{counted(refused.total, "call")}</More>}
    >
      {!refused.total && (
        <Nothing>
          {recordsRefusals
            ? "No refusal is on record."
            : "This source records no verdicts or approvals, so it cannot say."}
        </Nothing>
      )}
      <Calls calls={refused} />
    </Card>
  );
}

function Unfinished({ unfinished, openSteps }: Overview) {
  const more = <More onClick={() => showEvents(is("kind", "pending"))}>{counted(unfinished.total, "call")}</More>;
  return (
    <Card title="What is unfinished" aside={unfinished.total > 0 && more}>
      {!unfinished.total && !openSteps.total && <Nothing>No call on record is waiting for its result.</Nothing>}
      <Calls calls={unfinished} />
      {openSteps.total > 0 && (
        <>
          <h3 className="eyebrow pt-1.5">{counted(openSteps.total, "step")} left open on the agent's own list</h3>
          <ul>
            {openSteps.items.map(({ id, text }, i) => (
              <li key={i} className="flex">
                <EventLink id={id} className="gap-2">
                  <Square aria-hidden className="text-faint" />
                  <Text className="truncate">{text}</Text>
                </EventLink>
              </li>
            ))}
          </ul>
        </>
      )}
    </Card>
  );
}
