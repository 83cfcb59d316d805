// Says what is wrong with the cluster, the worst first.

import { FAILURES, pacing, sum } from "./figures.js";
import { count, duration, percent, plural, words } from "./format.js";

export const NEARLY_FULL = 0.85;
const NOTABLE_PACING = 0.1;

const bad = (text) => ({ tone: "bad", text });
const warning = (text) => ({ tone: "warning", text });
const good = (text) => ({ tone: "good", text });

function* ofMap({ map, reports }) {
  const down = map.nodes.filter((node) => !node.running).map((node) => node.id);
  const cause =
    down.length === 0 ? "" : down.length === 1 ? `node ${down[0]} is down, and ` : `nodes ${down.join(", ")} are down, and `;
  const lead = (text) => (cause + text).replace(/^n/, "N");
  const harmed = map.namespaces.filter((each) => each.unavailable + each.readOnly + each.underReplicated > 0);
  for (const { namespace, unavailable, readOnly, underReplicated } of harmed) {
    const partitions = (number) => `${plural(number, "partition")} of ${namespace}`;
    if (unavailable > 0) yield bad(lead(`${partitions(unavailable)} cannot be served.`));
    else if (readOnly > 0) yield bad(lead(`${partitions(readOnly)} cannot be written, for lack of copies.`));
    else yield warning(lead(`${partitions(underReplicated)} ${underReplicated === 1 ? "is" : "are"} served with too few copies.`));
  }
  if (down.length > 0 && harmed.length === 0) yield warning(lead("every partition has all its copies elsewhere."));
  for (const node of map.nodes.filter((each) => each.running && !Object.hasOwn(reports, each.id))) {
    yield warning(`Node ${node.id} does not answer, so its figures are missing.`);
  }
}

function* ofNodes({ reports }, readings) {
  for (const [node, report] of Object.entries(reports)) {
    const tone = readings.sum("namespace_stopped", { node }) > 0 ? bad : warning;
    for (const problem of report.problems) yield tone(`Node ${node}: ${problem}.`);
  }
}

function* ofCapacity(readings) {
  const fullestFirst = readings.where({ metric: "fullness_ratio" }).rows.sort((a, b) => b.value - a.value);
  for (const [namespace, [{ node, value }]] of Map.groupBy(fullestFirst, (row) => row.namespace)) {
    if (readings.sum("evicts", { namespace }) > 0) continue;
    const [seconds] = readings.values("until_full_seconds", { namespace, node });
    const outlook = seconds === undefined ? "" : `, and will be full in ${duration(seconds)}`;
    if (value >= 0.995) yield bad(`Namespace ${namespace} is full on node ${node}.`);
    else if (value >= NEARLY_FULL) yield warning(`Namespace ${namespace} is ${percent(value)} full on node ${node}${outlook}.`);
  }
}

function* ofTraffic({ causes }, rates) {
  for (const [result, perSecond] of rates.where({ result: FAILURES }).by("requests_total", "result")) {
    yield warning(`${count(perSecond)} requests a second fail with “${words(result)}”.`);
  }
  for (const { cause, node, value } of pacing(rates)) {
    const { explanation = words(cause), clientsOwn } = causes.find(({ name }) => name === cause) ?? {};
    if (value >= NOTABLE_PACING && !clientsOwn) {
      yield warning(`Node ${node} is slowing clients down ${percent(value)} of the time, as ${explanation}.`);
    }
  }
  for (const node of rates.by("damaged_reads_total", "node").keys()) {
    yield warning(`Node ${node} is finding damage on a device; its log names the device.`);
  }
  for (const node of rates.by("connections_refused_total", "node").keys()) {
    yield warning(`Node ${node} is turning connections away at its limit.`);
  }
}

function allIsWell({ nodes, namespaces }) {
  const moving = sum(namespaces.map((each) => each.moving));
  if (nodes.length === 1) return good("The node is up and serves every partition.");
  return good(
    `All ${nodes.length} nodes are up, and every partition has all its copies` +
      (moving > 0 ? `; ${plural(moving, "partition")} on the move.` : "."),
  );
}

/** There is always at least one finding. */
export function findings(overview, readings, rates) {
  if (overview.map.nodes.length === 0) return [warning(`This node is not serving yet: ${overview.whyNotReady}.`)];
  const found = [
    ...ofMap(overview),
    ...ofNodes(overview, readings),
    ...ofCapacity(readings),
    ...(rates ? ofTraffic(overview, rates) : []),
  ];
  if (found.length === 0 && overview.whyNotReady) return [warning(`This node is not ready: ${overview.whyNotReady}.`)];
  return found.length === 0 ? [allIsWell(overview.map)] : found.sort((a, b) => (b.tone === "bad") - (a.tone === "bad"));
}
