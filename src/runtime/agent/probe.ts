import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Adapter, Link } from '../../agents/adapter.ts';
import { parseFrame } from '../../agents/frames.ts';
import { LineSplitter } from '../../process/lines.ts';
import { formatMarker, MARKER_VARIABLE } from '../../process/marker.ts';
import { endProcesses } from '../../process/trees.ts';
import type { Offer } from '../../protocol/agents.ts';
import { initialState } from '../../protocol/fold.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Context } from '../context.ts';
import { describeExit } from './process-end.ts';

const TIMEOUT_MS = 30_000;

/** Starts an agent in an empty folder, only to hear what it offers, and ends it again. */
export async function probe(context: Context, adapter: Adapter, signal: AbortSignal): Promise<Offer> {
  const { env, dataDir, owner } = context;
  const cwd = await realpath(await mkdtemp(join(tmpdir(), 'holdfast-')));
  const runId = randomUUID();
  const closer = new AbortController();
  const timer = setTimeout(
    () => closer.abort(new Error(`${adapter.name} did not start within ${TIMEOUT_MS / 1000} s.`)),
    TIMEOUT_MS,
  );
  const giveUp = () => closer.abort(signal.reason);
  signal.addEventListener('abort', giveUp);
  try {
    const launchContext = { settings: { cwd }, env, conversation: null, spentUsd: 0, dataDir, probe: true };
    const launch = await adapter.launch(launchContext);
    signal.throwIfAborted();
    const marker = formatMarker({ owner, sessionId: 'probe', runId });
    const child = spawn(launch.command, launch.args, { cwd, env: { ...launch.env, [MARKER_VARIABLE]: marker } });
    let stderr = '';
    child.stderr.on('data', (chunk) => (stderr = `${stderr}${chunk}`.slice(-4000)));
    child.stdin.on('error', () => {});
    child.on('error', (error) => closer.abort(error));
    child.on('close', (code, signal) => closer.abort(new Error(describeExit(adapter.name, { code, signal, stderr }))));

    let offer: Offer | undefined;
    const write = (frame: unknown) => void child.stdin.write(`${JSON.stringify(frame)}\n`);
    const driver = adapter.connect({
      ...deafLink(adapter, cwd),
      write,
      post: write,
      offer: (given) => (offer = given),
      closed: closer.signal,
    });
    const lines = new LineSplitter(LIMITS.frameBytes);
    child.stdout.on('data', (chunk) =>
      lines.push(chunk, (line) => {
        try {
          const frame = parseFrame(line ?? '');
          if (frame) driver.read(frame);
        } catch (error) {
          context.onError(error);
        }
      }),
    );
    await driver.start(launchContext);
    if (offer) return offer;
    throw new Error(`${adapter.name} did not say what it offers.`);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', giveUp);
    closer.abort();
    await endProcesses(owner, (entry) => entry.runId === runId);
    await rm(cwd, { recursive: true, force: true });
  }
}

/** The parts of a link that lead to a session, for a process that has none. */
function deafLink(adapter: Adapter, cwd: string): Omit<Link<unknown>, 'write' | 'post' | 'offer' | 'closed'> {
  const now = Date.now();
  const ignore = () => {};
  return {
    state: initialState({
      type: 'session.created',
      id: 0,
      at: now,
      sessionId: 'probe',
      agent: adapter.id,
      settings: { cwd },
    }),
    memory: adapter.newMemory(),
    now,
    step: (change) => change(),
    emit: ignore,
    taken: ignore,
    wipe: ignore,
    appendOutput: ignore,
  };
}
