import { WifiOff } from 'lucide-react';
import { connection } from '../connection/connect.ts';
import { storageProblem } from '../connection/sessions.ts';
import { Notice } from '../ui/Notice.tsx';
import { useStore } from '../ui/store.ts';

export function Banners() {
  const { state } = useStore(connection);
  const problem = useStore(storageProblem);
  return (
    <div className="banners">
      {state === 'reconnecting' && (
        <Notice tone="warning" icon={WifiOff}>
          <b>Reconnecting…</b> Agents go on without the server, and this page will catch up. If the server has stopped,
          run <code className="literal">holdfast</code>.
        </Notice>
      )}
      {problem && <Notice>{problem}</Notice>}
    </div>
  );
}
