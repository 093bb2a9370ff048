import './ui/styles/index.css';
import { CSPProvider } from '@base-ui/react/csp-provider';
import { createRoot } from 'react-dom/client';
import { App } from './app/App.tsx';
import { watchForAttention } from './attention/attention.ts';
import { listenForShortcuts } from './commands/shortcuts.ts';
import { recoverUnansweredSends } from './composer/send.ts';
import { connect } from './connection/connect.ts';
import { theme } from './settings/preferences.ts';

const applyTheme = () => document.documentElement.setAttribute('data-theme', theme.get());
applyTheme();
theme.subscribe(applyTheme);
watchForAttention();
listenForShortcuts();
void connect().then(recoverUnansweredSends);

createRoot(document.getElementById('root') as HTMLElement).render(
  <CSPProvider disableStyleElements>
    <App />
  </CSPProvider>,
);
