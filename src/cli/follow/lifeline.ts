import { createClient } from '../../client/client.ts';
import type { ServerApi } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { readAddress } from '../../server/address.ts';
import { suggest } from '../data-dir.ts';
import { shortId, type Target } from '../naming.ts';

const RECONNECT_FOR_MS = 60_000;

export interface Lifeline {
  api: ServerApi;
  /** Aborts, with the error to report, when waiting is of no more use. */
  lost: AbortSignal;
  /** The API's streams call this themselves. A caller that polls must. */
  onConnection(connected: boolean): void;
}

/** For a command that follows work. It outlasts a restart, but does not wait for ever for a server that is gone. */
export function lifelineTo({ command, server, session }: Target, note: (news: string) => void): Lifeline {
  const lost = new AbortController();
  const giveUp = (message: string) => lost.abort(new HoldfastError('unreachable', message));
  let patience: NodeJS.Timeout | undefined;

  function onConnection(connected: boolean): void {
    if (connected) {
      clearTimeout(patience);
      patience = undefined;
    } else if (readAddress(server.dataDir)?.isDown) {
      giveUp(
        `Holdfast was shut down${session.host ? `. The work on ${session.host} goes on` : ', and all its work was ended'}.`,
      );
    } else if (!patience) {
      note('· The connection dropped. Trying again…');
      const advice = `\`${suggest(command, 'attach', shortId(session))}\` comes back to it`;
      patience = setTimeout(
        giveUp,
        RECONNECT_FOR_MS,
        `The session cannot be reached. Its work goes on, and ${advice}.`,
      ).unref();
    }
  }

  const { api } = createClient({ token: '', transport: server.transport, onConnection });
  return { api, lost: lost.signal, onConnection };
}
