import type { Session } from '../../protocol/session.ts';
import { api } from '../connection/api.ts';
import { Command } from '../content/ToolDetail.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/Notice.tsx';
import { useQuery } from '../ui/useQuery.ts';

export function TerminalDialog({ session: { id, host }, onClose }: { session: Session; onClose(): void }) {
  const { data, error, loading } = useQuery((signal) => api.getTerminalCommand({ sessionId: id }, { signal }), [id]);
  return (
    <Dialog title="Continue in a terminal" onClose={onClose} wide>
      {loading && <p className="muted">Letting go of the conversation…</p>}
      {data && (
        <>
          <p>Run this{host && ` on ${host}`} to open the conversation in the agent’s own program.</p>
          <Command command={data.command} />
          <p className="muted">To come back, exit that program and send a message here.</p>
        </>
      )}
      {error && <Notice>{error.message}</Notice>}
    </Dialog>
  );
}
