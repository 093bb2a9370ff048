import { Play } from 'lucide-react';
import { pageCommands } from '../commands/page-commands.tsx';
import { Notice } from '../ui/Notice.tsx';
import { useAction } from '../ui/useAction.ts';
import { startDemo } from './start.ts';

export function OtherWaysIn() {
  const demo = useAction();
  const { icon: ImportIcon, label, run } = pageCommands.importConversation;
  return (
    <div className="other-ways">
      <button type="button" onClick={() => demo.run(startDemo)}>
        <Play aria-hidden />
        <b>{demo.busy ? 'Starting the demo…' : 'Try the demo'}</b>
        <span>A scripted model. It needs no account.</span>
      </button>
      <button type="button" onClick={run}>
        <ImportIcon aria-hidden />
        <b>{label}</b>
        <span>Continue one begun in a terminal.</span>
      </button>
      {demo.error && <Notice>{demo.error}</Notice>}
    </div>
  );
}
