import { withCase } from "../../lib/cli/with-case.ts";
import { downstreamIds } from "../../lib/trace/case-links.ts";
import { causalityGraph } from "../../lib/trace/graph/causality.ts";
import { delegationGraph } from "../../lib/trace/graph/delegation.ts";
import { draw } from "../../lib/trace/graph/layout.ts";
import { trace } from "../../lib/trace/trace.ts";
import { type Suite, time, workloadLog } from "../harness.ts";

const TRACES = 5;

const suite: Suite = async (bench) => {
  const at = `at ${bench.events.toLocaleString("en-US")} events`;
  await withCase([workloadLog(bench)], {}, async (open) => {
    const calls = await open.rows<{ id: number }>(
      `SELECT id FROM event_rows WHERE tool = 'delete_object' ORDER BY id DESC LIMIT ${2 * TRACES}`,
    );
    const next = () => calls.pop()?.id as number;
    bench.report({
      job: `delegation graph, first drawing, ${at}`,
      unit: "ms",
      ours: await time(async () => draw((await delegationGraph(open)).graph)),
    });
    bench.report({ job: `trace one call ${at}`, unit: "ms", ours: await time(() => trace(open, next()), TRACES) });
    bench.report({
      job: `causality graph, causes and effects, ${at}`,
      unit: "ms",
      ours: await time(async () => draw((await causalityGraph(open, next())).graph), TRACES),
    });
    bench.report({
      job: `all that an early call led to, ${at}`,
      unit: "ms",
      ours: await time(() => downstreamIds(open, [Math.floor(bench.events / 200) - 1])),
    });
  });
};

export default suite;
