import { HoldfastError } from '../../protocol/errors.ts';
import type { Driver, Link } from '../adapter.ts';
import { JsonRpc } from '../json-rpc.ts';
import { clearGoal, GOAL_TASK } from './goal.ts';
import { cancelWake, readResponse, sendPrompt, wake } from './inputs.ts';
import type { Codex, Memory } from './memory.ts';
import { notificationSchema } from './notifications.ts';
import { listModels, PERMISSION_MODES, readLogin, requireRecent, SANDBOXES, shakeHands } from './offer.ts';
import { readNotification } from './reader.ts';
import { answerRequest, openRequest } from './requests.ts';
import { holdsConfig, readConfig, resolveSettings } from './settings.ts';
import { anyTurnOf, stopCommand, stopSubagent } from './tasks.ts';
import { openThread } from './thread.ts';

/** Speaks to one `codex app-server`, which holds the session's thread and those of its subagents. */
export function connect(link: Link<Memory>): Driver {
  const rpc = new JsonRpc(link, {});
  const codex: Codex = { link, rpc };

  async function putInForce({ update, inForce }: ReturnType<typeof resolveSettings>): Promise<void> {
    await rpc.call('thread/settings/update', { threadId: link.memory.mainThread, ...update });
    link.step(() => link.emit({ type: 'settings.reported', inForce }));
  }

  return {
    read(frame) {
      const message = rpc.read(frame);
      if (message?.kind === 'request') openRequest(codex, message);
      if (message?.kind === 'response') readResponse(codex, message);
      if (message?.kind === 'response' && holdsConfig(message.result)) link.wipe();
      const notification = message?.kind === 'notification' && notificationSchema.safeParse(message).data;
      if (notification) readNotification(codex, notification);
      wake(codex);
    },

    async start(context) {
      const { settings } = context;
      const version = await shakeHands(rpc);
      await requireRecent(rpc, version);
      const [models, login, config] = await Promise.all([
        listModels(rpc),
        readLogin(rpc),
        readConfig(rpc, settings.cwd),
      ]);
      link.offer({ models, permissionModes: PERMISSION_MODES, sandboxes: SANDBOXES, commands: [], login, version });
      if (context.probe) return;
      if (login.state === 'logged_out') throw new HoldfastError('not_logged_in', login.detail);
      const resolved = resolveSettings(settings, config, models);
      await openThread(codex, context, config, resolved.inForce.model);
      await putInForce(resolved);
    },

    async apply(settings) {
      const [models, config] = await Promise.all([listModels(rpc), readConfig(rpc, settings.cwd)]);
      await putInForce(resolveSettings(settings, config, models));
      if (settings.wakeOnTaskEnd === false) cancelWake(codex);
    },

    prompt: (prompt) => sendPrompt(codex, prompt),
    answer: (request, answer) => answerRequest(codex, request, answer),

    async interrupt(scope) {
      if (scope === 'everything') cancelWake(codex);
      await rpc.call('turn/interrupt', anyTurnOf(link.memory.mainThread));
    },

    async stopTask({ id, kind }) {
      if (kind === 'subagent') link.step(() => stopSubagent(codex, id));
      else if (id === GOAL_TASK) await clearGoal(codex);
      else await stopCommand(codex, id);
    },
  };
}
