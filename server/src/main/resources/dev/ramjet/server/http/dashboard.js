// Asks the node for the whole cluster's figures, again and again, and shows them.

import { Chart } from "./charts.js";
import { FAILURES, History, Readings, pacing, quantile } from "./figures.js";
import { count, element, latency, percent, timeOfDay, words } from "./format.js";
import { findings } from "./health.js";
import * as panels from "./panels.js";

const VERSION = 1;
const POLL_MILLIS = 2000;
const FIRST_POLL_MILLIS = 500;
const PATIENCE_MILLIS = 5000;
const MOST_DETAILS = 6;

const READS = { op: ["read", "batch_read"] };
const WRITES = { op: ["write", "delete", "batch_write"] };

const byId = (id) => document.getElementById(id);
const fill = (id, children) => byId(id).replaceChildren(...children);
const inWords = (figures) => new Map([...figures].map(([label, value]) => [words(label), value]));

const history = new History();
let overview = null;
let answeredAt = null;

function latencyChart(id, ops, whenEmpty) {
  const figuresOf = (rates) =>
    new Map(
      [50, 99, 99.9]
        .map((rank) => [`p${rank}`, quantile(rates.where(ops), overview.bucketSeconds, rank / 100)])
        .filter(([, seconds]) => seconds !== null),
    );
  return new Chart(id, { figuresOf, format: latency, absent: null, whenEmpty });
}

function meanByStage(rates) {
  const onRecords = rates.where({ op: [...READS.op, ...WRITES.op] });
  const requests = onRecords.sum("requests_total");
  return new Map([...onRecords.by("request_stage_seconds_total", "stage")].map(([stage, spent]) => [stage, spent / requests]));
}

const charts = [
  new Chart("throughput", {
    figuresOf: (rates) => inWords(rates.by("requests_total", "op")),
    format: count,
    absent: 0,
    whenEmpty: "No requests since this page was opened.",
  }),
  latencyChart("read-latency", READS, "No reads yet."),
  latencyChart("write-latency", WRITES, "No writes yet."),
  new Chart("stages", { figuresOf: meanByStage, format: latency, absent: 0, whenEmpty: "No requests yet." }),
  new Chart("pacing", {
    figuresOf: (rates) => inWords(pacing(rates).map(({ cause, value }) => [cause, value])),
    format: percent,
    absent: 0,
    top: 1,
    whenEmpty: "No client has been made to wait.",
  }),
];

function headlines(readings, rates) {
  const p99 = (ops) => rates && quantile(rates.where(ops), overview.bucketSeconds, 0.99);
  const hits = rates?.sum("cache_hits_total");
  return [
    ["Requests a second", count(rates?.sum("requests_total"))],
    ["Failures a second", count(rates?.sum("requests_total", { result: FAILURES }))],
    ["Read p99", latency(p99(READS))],
    ["Write p99", latency(p99(WRITES))],
    ["Cache hits", percent(hits / (hits + rates?.sum("device_reads_total")))],
    ["Records", count(readings.sum("primary_records"))],
  ];
}

function showHealth([{ tone, text }, ...others]) {
  const details = others.slice(0, MOST_DETAILS).map((each) => each.text);
  if (others.length > MOST_DETAILS) details.push(`And ${others.length - MOST_DETAILS} more.`);
  byId("health").className = tone;
  if (byId("verdict").textContent !== text) byId("verdict").textContent = text;
  fill("details", details.map((detail) => element("li", detail)));
}

function offerNamespaces(names) {
  const choice = byId("namespace");
  choice.hidden = names.length < 2;
  if (choice.options.length !== names.length + 1) {
    fill("namespace", [new Option("All namespaces", ""), ...names.map((name) => new Option(name, name))]);
  }
  return choice.value;
}

function show() {
  const namespace = offerNamespaces(overview.map.namespaces.map((each) => each.namespace));
  const placed = overview.map.namespaces.filter((each) => !namespace || each.namespace === namespace);
  const readings = Readings.of(overview).in(namespace);
  const rates = history.recent()?.in(namespace) ?? null;
  document.title = `${overview.cluster} · Ramjet`;
  byId("cluster").textContent = `cluster ${overview.cluster}`;
  byId("seen-from").textContent = overview.node ? `as node ${overview.node} sees it` : "";
  fill("tiles", panels.tiles(headlines(readings, rates)));
  fill("capacity", panels.capacity(readings));
  fill("nodes", panels.nodes(overview, readings, rates));
  fill("partitions", panels.partitions(overview.map.nodes, placed));
  fill("moves", panels.moves(placed, rates));
  fill("security", panels.security(overview, readings, rates));
  fill("hot-keys", panels.hotKeys(overview, namespace));
  fill("slow-requests", panels.slowRequests(overview, namespace));
  charts.forEach((chart) => chart.draw(history.points, namespace));
}

async function ask() {
  const response = await fetch("overview", { signal: AbortSignal.timeout(PATIENCE_MILLIS) }).catch(() => null);
  if (!response) throw new Error("does not answer; try another node's address");
  if (!response.ok) throw new Error(`says: ${(await response.text()).trim()}`);
  const answer = await response.json();
  if (answer.version !== VERSION) throw new Error("has been upgraded; reload the page");
  answer.reports = Object.fromEntries(Object.entries(answer.reports).filter(([, each]) => each.version === VERSION));
  return answer;
}

function onAnswer(answer) {
  overview = answer;
  answeredAt = Date.now();
  history.add(answer);
  document.querySelector("main").classList.remove("stale");
  showHealth(findings(answer, Readings.of(answer), history.recent()));
  show();
}

function onSilence({ message }) {
  history.add(null);
  document.querySelector("main").classList.add("stale");
  const age = answeredAt ? [{ text: `The figures below are from ${timeOfDay(answeredAt)}.` }] : [];
  showHealth([{ tone: "bad", text: `The node that served this page ${message}.` }, ...age]);
}

function poll() {
  const pauseMillis = overview ? POLL_MILLIS : FIRST_POLL_MILLIS;
  ask().then(onAnswer, onSilence).finally(() => setTimeout(poll, pauseMillis));
}

byId("namespace").addEventListener("change", show);
poll();
