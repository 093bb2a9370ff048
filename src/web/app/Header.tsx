import { PanelLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAttentionCount } from '../attention/attention.ts';
import { sidebarShown } from '../settings/preferences.ts';
import { IconButton } from '../ui/Button.tsx';
import { useStore } from '../ui/store.ts';
import { useIsNarrow } from '../ui/useMedia.ts';
import { drawerOpen } from './panes.ts';

export function Header({ children }: { children?: ReactNode }) {
  const [isNarrow, shown, waiting] = [useIsNarrow(), useStore(sidebarShown), useAttentionCount()];
  return (
    <header className="header">
      {(isNarrow || !shown) && (
        <IconButton
          icon={PanelLeft}
          label="Show sidebar"
          className="sidebar-opener"
          onClick={() => (isNarrow ? drawerOpen : sidebarShown).set(true)}
        >
          {waiting > 0 && <span className="dot" data-tone="warning" />}
        </IconButton>
      )}
      {children}
    </header>
  );
}
