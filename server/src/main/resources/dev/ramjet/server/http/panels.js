// The parts of the page that show the present. Each function returns an element's new children.

import { sum } from "./figures.js";
import { bytes, count, duration, element, latency, percent, plural, timeOfDay, words } from "./format.js";
import { NEARLY_FULL } from "./health.js";

const MOST_ROWS = 10;
const YEAR_SECONDS = 365 * 86400;

const note = (text) => element("p.note", text);

/** Each column is a heading with its classes: "text" if it is no figure, "extra" if a phone can do without. */
function table(columns, rows) {
  const classes = Object.values(columns);
  const row = (tag, cells) => element("tr", ...cells.map((cell, column) => element(tag + classes[column], cell)));
  return element("table", element("thead", row("th", Object.keys(columns))), element("tbody", ...rows.map((cells) => row("td", cells))));
}

/** Each part is a class and its share of the width. */
function bar(parts) {
  const made = element("div.bar");
  for (const [kind, share] of parts) {
    made.appendChild(element(`div.${kind}`)).style.width = `${100 * share}%`;
  }
  return made;
}

export function tiles(figures) {
  return figures.map(([name, value]) => element("div", element("dt", name), element("dd", value)));
}

export function capacity(readings) {
  const fullest = readings.by("fullness_ratio", "namespace", (shares) => Math.max(...shares));
  if (fullest.size === 0) return [note("No namespace is being served.")];
  return [...fullest].map(([namespace, fullness]) => {
    const total = (metric) => readings.sum(metric, { namespace });
    const seconds = Math.min(...readings.values("until_full_seconds", { namespace }));
    const evicts = total("evicts") > 0;
    const forecast = seconds === 0 ? "full" : seconds > YEAR_SECONDS ? "not filling up" : `full in ${duration(seconds)}`;
    const outlook = evicts ? `a cache, ${count(total("evicted_records_total"))} evicted` : forecast;
    const tone = evicts || fullness < NEARLY_FULL ? "good" : fullness >= 0.995 ? "bad" : "warning";
    const saved = total("compression_saved_bytes_total") / total("stored_bytes_total");
    return element(
      `div.usage.${tone}`,
      element("p", element("b", namespace), element("span", `${percent(fullness)}, ${outlook}`)),
      bar([["used", fullness]]),
      note(`${bytes(total("device_used_bytes"))} of ${bytes(total("device_capacity_bytes"))} on devices, copies included`),
      note(`${count(total("records"))} of ${count(total("index_capacity_keys"))} keys, in ${bytes(total("index_memory_bytes"))} of RAM`),
      ...(saved > 0 ? [note(`Compression saves ${percent(saved)} of the bytes written since the start`)] : []),
    );
  });
}

export function nodes({ map, reports }, readings, rates) {
  const rows = map.nodes.map(({ id: node, address, state, running }) => {
    const name = element("b", node);
    name.title = address;
    if (!Object.hasOwn(reports, node)) {
      return [name, running ? element("span.warning", "no answer") : element("span.bad", state), ...Array(7).fill("–")];
    }
    const busiest = rates && Math.max(0, ...rates.where({ node }).by("shard_cpu_seconds_total", "shard").values());
    return [
      name,
      element(state === "up" ? "span.good" : "span.warning", state),
      count(rates?.sum("requests_total", { node })),
      percent(busiest),
      ...["batch", "housekeeping"].map((priority) => percent(rates?.sum("background_seconds_total", { node, priority }))),
      count(readings.sum("connections", { node })),
      count(readings.sum("records", { node })),
      bytes(readings.values("resident_bytes", { node })[0]),
    ];
  });
  const columns = {
    Node: ".text", State: ".text", "Requests/s": "", "Busiest shard": "", Batch: ".extra", Housekeeping: ".extra",
    Clients: ".extra", Records: ".extra", RAM: ".extra",
  };
  return [rows.length === 0 ? note("This node knows no members yet.") : table(columns, rows)];
}

/** The failures are since each node's start. */
export function security({ reports }, readings, rates) {
  if (readings.sum("users") === 0 && readings.values("tls_certificate_seconds").length === 0) {
    return [note("There is no TLS, and nobody signs in.")];
  }
  const rows = Object.keys(reports).map((node) => {
    const [seconds] = readings.values("tls_certificate_seconds", { node });
    const refused = (...result) => count(rates?.sum("requests_rejected_total", { node, result }));
    return [
      element("b", node),
      seconds === undefined ? "none" : seconds > 0 ? `${duration(seconds)} left` : element("span.bad", "expired"),
      count(readings.sum("users", { node })),
      count(readings.sum("tls_handshakes_total", { node, result: "failed" })),
      count(readings.sum("password_checks_total", { node, result: ["wrong", "slowed"] })),
      refused("not_permitted", "not_authenticated"),
      refused("quota_exceeded"),
    ];
  });
  const columns = {
    Node: ".text", Certificate: ".text", Users: ".extra", "Failed handshakes": ".extra", "Failed logins": "",
    "Denied/s": "", "Over quota/s": ".extra",
  };
  return [table(columns, rows)];
}

function roleOf({ id, running }, { primary, inSync, arriving }) {
  if (arriving.includes(id)) return "arriving";
  if (!inSync.includes(id)) return "none";
  return !running ? "unreachable" : primary === id ? "primary" : "backup";
}

/** A column is the same partitions on every node. Those that are placed alike stand together. */
export function partitions(members, namespaces) {
  if (namespaces.length === 0) return [note("No partitions have been placed yet.")];
  const maps = namespaces.flatMap(({ namespace, count: all, groups }) => {
    const order = ({ placement }) => [placement.primary, placement.inSync, placement.arriving].join(" ");
    const sorted = groups.toSorted((a, b) => order(a).localeCompare(order(b)));
    const rows = members.flatMap((node) => {
      const parts = sorted.map((group) => [roleOf(node, group.placement), group.count]);
      const held = bar(parts.map(([role, number]) => [role, number / all]));
      const byRole = [...Map.groupBy(parts, ([role]) => role)].filter(([role]) => role !== "none");
      held.role = "img";
      held.title = byRole.map(([role, some]) => `${sum(some.map(([, number]) => number))} ${role}`).join(", ") || "none";
      return [element("span", node.id), held];
    });
    return [...(namespaces.length > 1 ? [element("h3", namespace)] : []), element("div.holdings", ...rows)];
  });
  const roles = ["primary", "backup", "arriving", "unreachable"];
  return [...maps, element("p.note.legend", ...roles.map((role) => element("span", element(`i.${role}`), role)))];
}

export function moves(namespaces, rates) {
  const copies = namespaces.flatMap(({ namespace, groups }) =>
    groups.flatMap(({ count: number, placement }) =>
      placement.arriving.map((to) => ({ route: `of ${namespace} from ${placement.primary} to ${to}`, number }))));
  if (copies.length === 0) return [note("No partition is moving.")];
  const routes = [...Map.groupBy(copies, (copy) => copy.route)]
    .map(([route, some]) => [route, sum(some.map((copy) => copy.number))])
    .sort((a, b) => b[1] - a[1]);
  const left = plural(sum(copies.map((copy) => copy.number)), "partition");
  const speed = rates?.sum("catch_up_bytes_total");
  return [
    element("p", `${left} left to copy${speed ? `, at ${bytes(speed)} a second` : ""}`),
    element("ul", ...routes.slice(0, MOST_ROWS).map(([route, number]) => element("li", `${number} ${route}`))),
  ];
}

/** A key that the client did not send is known only by its digest. */
function keyCell({ namespace, set, digest, userKey }) {
  const cell = element("bdi.key", [namespace, set, userKey ?? `#${digest}`].filter(Boolean).join(" / "));
  cell.title = `${cell.textContent}\ndigest ${digest}`;
  return cell;
}

function fromAllNodes(reports, list, namespace) {
  return Object.entries(reports)
    .flatMap(([node, report]) => report[list].map((entry) => ({ ...entry, node })))
    .filter(({ key }) => !namespace || key.namespace === namespace);
}

export function hotKeys({ reports }, namespace) {
  const entries = fromAllNodes(reports, "hotKeys", namespace);
  const rows = [...Map.groupBy(entries, ({ key }) => key.namespace + key.digest).values()]
    .map((alike) => ({
      key: alike[0].key,
      nodes: alike.map(({ node }) => node).join(", "),
      reads: sum(alike.map((each) => each.readsPerSecond)),
      writes: sum(alike.map((each) => each.writesPerSecond)),
    }))
    .sort((a, b) => b.reads + b.writes - a.reads - a.writes)
    .slice(0, MOST_ROWS)
    .map(({ key, nodes, reads, writes }) => [keyCell(key), nodes, count(reads), count(writes)]);
  const columns = { Key: ".text", Node: ".text.extra", "Reads/s": "", "Writes/s": "" };
  return [rows.length === 0 ? note("No key stands out.") : table(columns, rows)];
}

export function slowRequests({ reports }, namespace) {
  const rows = fromAllNodes(reports, "slowRequests", namespace)
    .sort((a, b) => b.seconds - a.seconds)
    .slice(0, MOST_ROWS)
    .map(({ key, node, op, result, client, answeredAt, seconds, secondsByStage }) => {
      const stages = Object.entries(secondsByStage).sort((a, b) => b[1] - a[1]);
      const mostly = element("span", stages[0][0]);
      mostly.title = stages.map(([stage, spent]) => `${stage} ${latency(spent)}`).join("\n");
      const request = element("span", words(op));
      request.title = `${words(result)}, for ${client}`;
      return [keyCell(key), node, request, mostly, latency(seconds), timeOfDay(answeredAt)];
    });
  const columns = { Key: ".text", Node: ".text.extra", Request: ".text.extra", "Mostly in": ".text", Took: "", At: ".extra" };
  return [rows.length === 0 ? note("No requests in the last minute.") : table(columns, rows)];
}
