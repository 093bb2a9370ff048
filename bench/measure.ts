import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The median of each measurement. They take turns, so that a noisy moment falls on all alike. */
export async function medians(rounds, ...measurements) {
  const samples = measurements.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measurements.entries()) samples[index].push(await measure(round));
  }
  return samples.map(median);
}

export const rssMb = (pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

/** The time that all of a process's threads have run. */
export const cpuMs = (pid) =>
  readdirSync(`/proc/${pid}/task`).reduce(
    (sum, thread) => sum + Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10) / 1e6,
    0,
  );

/** Runs Node to its end, and gives what it printed. */
export async function runNode(args, options) {
  const child = spawn(process.execPath, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const [printed, notes, [code]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, 'close'),
  ]);
  if (code !== 0) throw new Error(`node ${args.join(' ')} exited with ${code}: ${Buffer.concat(notes)}`);
  return Buffer.concat(printed).toString();
}

export const figure = (value) =>
  typeof value === 'number' ? String(Number(value.toPrecision(value < 10 ? 2 : 3))) : value;

export function printTable(heads, rows) {
  const lines = [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.map(figure).join(' | ')} |`);
  console.log(`\n${lines.join('\n')}\n`);
}

/** Each row is its name, Holdfast's figure, the floor's, their unit, and the ratio to stay within. */
export const printRatios = (rows) =>
  printTable(
    ['What', 'Holdfast', 'Floor', 'Ratio', 'Goal'],
    rows.map(([what, ours, floor, unit, goal]) => [
      what,
      `${figure(ours)} ${unit}`,
      `${figure(floor)} ${unit}`,
      `${(ours / floor).toFixed(2)}x`,
      `${goal}x, ${ours / floor <= goal ? 'met' : '**missed**'}`,
    ]),
  );
