// An ACP agent for what OpenCode cannot be made to do. Built on the SDK, it refuses any call that breaks the schema.
// A prompt is JSON: steps to take `during` the turn and `after` it. Its flags are lacks and faults.
import { spawn } from 'node:child_process';
import { Readable, Writable } from 'node:stream';
import { agent, ndJsonStream, RequestError } from '@agentclientprotocol/sdk';

const has = (flag) => process.argv.includes(flag);
const sessionId = `session-${process.pid}`;
const modes = { currentModeId: 'default', availableModes: ['default', 'yolo'].map((id) => ({ id, name: id })) };
let opened;

const say = (text) => ({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const tell = (client, update) => client.notify('session/update', { sessionId: opened.sessionId, update });

async function perform(client, steps = []) {
  for (const step of steps) {
    if (step.update) await tell(client, step.update);
    if (step.hang) await new Promise(() => {});
    if (step.run) spawn('sh', ['-c', step.run], { detached: step.detached, stdio: 'ignore' });
    if (step.say) await tell(client, say(step.say));
    if (step.report) await tell(client, say(JSON.stringify({ ...opened, mode: modes.currentModeId })));
    if (step.call) {
      const answer = await client
        .request(step.call, { sessionId: opened.sessionId, ...step.params })
        .catch(({ code }) => code);
      await tell(client, say(JSON.stringify(answer)));
    }
  }
}

agent({ name: 'puppet' })
  .onRequest('initialize', () => ({ protocolVersion: 1, agentCapabilities: { loadSession: !has('--no-load') } }))
  .onRequest('session/new', ({ params }) => {
    if (has('--logged-out')) throw RequestError.authRequired();
    opened = { ...params, sessionId };
    return { sessionId, modes };
  })
  .onRequest('session/load', async ({ params, client }) => {
    if (has('--forgets')) throw RequestError.resourceNotFound();
    if (has('--expired')) throw new Error(`Invalid session identifier "${params.sessionId}".`);
    if (has('--busy')) throw new Error('The database is locked.');
    opened = params;
    await tell(client, say('replayed'));
    await tell(client, { sessionUpdate: 'tool_call', toolCallId: 'old', title: 'replayed' });
    return { modes };
  })
  .onRequest('session/set_mode', async ({ params, client }) => {
    modes.currentModeId = params.modeId;
    if (has('--gemini')) await tell(client, say(`[MODE_UPDATE] ${params.modeId}`));
    return {};
  })
  .onRequest('session/prompt', async ({ params, client }) => {
    const { during, after, stopReason = 'end_turn' } = JSON.parse(params.prompt[0].text);
    await perform(client, during);
    process.once('SIGUSR2', () => perform(client, after));
    return { stopReason };
  })
  .onNotification('session/cancel', () => {})
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
