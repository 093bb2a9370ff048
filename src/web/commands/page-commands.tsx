import {
  ArrowDown,
  ArrowUp,
  BellRing,
  Bot,
  Import,
  Keyboard,
  Layers,
  type LucideIcon,
  PanelLeft,
  Play,
  Search,
  Server,
  Settings,
  SquarePen,
  SunMoon,
} from 'lucide-react';
import { drawerOpen, paletteOpen } from '../app/panes.ts';
import { wantsAttention } from '../attention/alerts.ts';
import { navigate, sessionPath } from '../connection/router.ts';
import { currentSession, sessions } from '../connection/sessions.ts';
import { openImport } from '../history/actions.tsx';
import { startDemo } from '../new-session/start.ts';
import { sidebarShown, theme } from '../settings/preferences.ts';
import { groupByProject, isListed } from '../sidebar/projects.ts';
import { openLazyDialog } from '../ui/Dialog.tsx';
import { toast, toastError } from '../ui/toast.tsx';
import { isNarrow } from '../ui/useMedia.ts';

/** One record serves the palette, the menus, the keyboard and the list of shortcuts. */
export interface Command {
  label: string;
  icon: LucideIcon;
  keys?: string;
  danger?: boolean;
  run(): void;
}

const showAgents = () =>
  openLazyDialog(import('../agents/AgentsDialog.tsx'), ({ AgentsDialog }, close) => <AgentsDialog onClose={close} />);
const showMachines = () =>
  openLazyDialog(import('../hosts/HostsDialog.tsx'), ({ HostsDialog }, close) => <HostsDialog onClose={close} />);
const showPreferences = () =>
  openLazyDialog(import('../settings/PreferencesDialog.tsx'), ({ PreferencesDialog }, close) => (
    <PreferencesDialog onClose={close} />
  ));
const showShortcuts = () =>
  openLazyDialog(import('./ShortcutsDialog.tsx'), ({ ShortcutsDialog }, close) => <ShortcutsDialog onClose={close} />);

/** The other listed sessions in the sidebar's order, beginning after the one that is shown. */
function sessionsFromHere() {
  const current = currentSession();
  const listed = [...sessions.get().values()].filter((session) => isListed(session) || session === current);
  const ordered = groupByProject(listed).flatMap((project) => project.sessions);
  const next = current ? ordered.indexOf(current) + 1 : 0;
  return [...ordered.slice(next), ...ordered.slice(0, next)].filter((session) => session !== current);
}

const goTo = (session?: { id: string }) => session && navigate(sessionPath(session.id));

function goToWaiting() {
  const waiting = sessionsFromHere().filter(wantsAttention);
  if (waiting.length === 0) toast('No other session is waiting for you.');
  goTo(waiting.find(({ status }) => status === 'needs_input') ?? waiting[0]);
}

function switchTheme() {
  const isDark = theme.get() === 'system' ? matchMedia('(prefers-color-scheme: dark)').matches : theme.get() === 'dark';
  theme.set(isDark ? 'light' : 'dark');
}

function toggleSidebar() {
  const shown = isNarrow() ? drawerOpen : sidebarShown;
  shown.set(!shown.get());
}

export const pageCommands = {
  palette: { label: 'Search', icon: Search, keys: 'Mod+K', run: () => paletteOpen.set(true) },
  newSession: { label: 'New session', icon: SquarePen, keys: 'Mod+Shift+O', run: () => navigate('/') },
  allWork: { label: 'All work', icon: Layers, keys: 'Mod+E', run: () => navigate('/work') },
  waiting: { label: 'Next session that waits for you', icon: BellRing, keys: 'Mod+J', run: goToWaiting },
  next: { label: 'Next session', icon: ArrowDown, keys: 'Alt+ArrowDown', run: () => goTo(sessionsFromHere()[0]) },
  previous: {
    label: 'Previous session',
    icon: ArrowUp,
    keys: 'Alt+ArrowUp',
    run: () => goTo(sessionsFromHere().at(-1)),
  },
  sidebar: { label: 'Show or hide the sidebar', icon: PanelLeft, keys: 'Mod+B', run: toggleSidebar },
  importConversation: { label: 'Import a conversation', icon: Import, run: openImport },
  demo: { label: 'Try the scripted demo', icon: Play, run: () => startDemo().catch(toastError) },
  theme: { label: 'Switch between light and dark', icon: SunMoon, run: switchTheme },
  agents: { label: 'Agents', icon: Bot, run: showAgents },
  machines: { label: 'Machines', icon: Server, run: showMachines },
  preferences: { label: 'Preferences', icon: Settings, run: showPreferences },
  shortcuts: { label: 'Keyboard shortcuts', icon: Keyboard, keys: 'Mod+/', run: showShortcuts },
} satisfies Record<string, Command>;
