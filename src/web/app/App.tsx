import './app.css';
import { Palette } from '../commands/Palette.tsx';
import { connection } from '../connection/connect.ts';
import { useRoute } from '../connection/router.ts';
import { NewSession } from '../new-session/NewSession.tsx';
import { SessionView } from '../session/SessionView.tsx';
import { sidebarShown } from '../settings/preferences.ts';
import { Sidebar } from '../sidebar/Sidebar.tsx';
import { Boundary } from '../ui/Boundary.tsx';
import { DialogHost, Modal } from '../ui/Dialog.tsx';
import { Lazy } from '../ui/Lazy.tsx';
import { useStore } from '../ui/store.ts';
import { Toasts } from '../ui/toast.tsx';
import { useIsNarrow } from '../ui/useMedia.ts';
import { Banners } from './Banners.tsx';
import { drawerOpen, paletteOpen } from './panes.ts';
import { SignIn } from './SignIn.tsx';

export function App() {
  const link = useStore(connection);
  const withPalette = useStore(paletteOpen);
  if (link.state === 'refused') return <SignIn reason={link.reason} />;
  if (link.state === 'opening') return null;
  return (
    <div className="app">
      <Navigation />
      <main className="main">
        <Banners />
        <View />
      </main>
      {withPalette && <Palette onClose={() => paletteOpen.set(false)} />}
      <DialogHost />
      <Toasts />
    </div>
  );
}

function Navigation() {
  const [isNarrow, shown, open] = [useIsNarrow(), useStore(sidebarShown), useStore(drawerOpen)];
  const close = () => drawerOpen.set(false);
  if (!isNarrow) return shown && <Sidebar />;
  return (
    open && (
      <Modal
        className="drawer"
        aria-label="Sidebar"
        onClose={close}
        onClick={({ target }) => (target as Element).closest('.sidebar-links, .session-row a') && close()}
      >
        <Sidebar />
      </Modal>
    )
  );
}

function View() {
  const route = useRoute();
  return (
    <Boundary key={route.view === 'session' ? route.sessionId : JSON.stringify(route)}>
      {route.view === 'session' && <SessionView sessionId={route.sessionId} focusEventId={route.eventId} />}
      {route.view === 'new' && <NewSession folder={route.folder} host={route.host} />}
      {route.view === 'work' && <Lazy load={() => import('../work/AllWork.tsx')}>{({ AllWork }) => <AllWork />}</Lazy>}
    </Boundary>
  );
}
