import { hosts } from '../connection/sessions.ts';
import { useStore } from '../ui/store.ts';

/** Names a remote machine, and says when it is out of reach. This machine needs no badge. */
export function HostBadge({ name }: { name?: string }) {
  const host = useStore(hosts).find((known) => known.name === name);
  if (!host) return null;
  const online = host.state === 'online';
  return (
    <span className="badge" data-tone={online ? undefined : 'warning'}>
      {online ? name : `${name} · offline`}
    </span>
  );
}
