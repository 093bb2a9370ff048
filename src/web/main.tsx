import './ui/tokens.css';
import './ui/base.css';
import './ui/ui.css';
import { CSPProvider } from '@base-ui/react/csp-provider';
import { createRoot } from 'react-dom/client';
import { App } from './app/App.tsx';
import { connect } from './connection/connect.ts';

void connect();

createRoot(document.getElementById('root') as HTMLElement).render(
  <CSPProvider disableStyleElements>
    <App />
  </CSPProvider>,
);
