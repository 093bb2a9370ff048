import { Ellipsis } from 'lucide-react';
import { Fragment } from 'react';
import type { Session } from '../../protocol/session.ts';
import { menuCommands } from '../commands/session-commands.tsx';
import { IconButton } from '../ui/Button.tsx';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx';

export function SessionMenu({ session, ...button }: { session: Session; label: string; className?: string }) {
  return (
    <Menu trigger={<IconButton icon={Ellipsis} {...button} />}>
      <Items session={session} />
    </Menu>
  );
}

function Items({ session }: { session: Session }) {
  return menuCommands(session).map((group, place) => (
    <Fragment key={group[0]?.label}>
      {place > 0 && <MenuSeparator />}
      {group.map(({ label, icon, danger, run }) => (
        <MenuItem key={label} icon={icon} danger={danger} onClick={run}>
          {label}
        </MenuItem>
      ))}
    </Fragment>
  ));
}
