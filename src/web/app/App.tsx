import { useRoute } from '../connection/router.ts';
import { useSession } from '../connection/sessions.ts';
import { DialogHost } from '../ui/Dialog.tsx';
import { Toasts } from '../ui/toast.tsx';

export function App() {
  const route = useRoute();
  const session = useSession(route.view === 'session' ? route.sessionId : '');
  return (
    <main>
      <h1>{session?.title ?? 'Holdfast'}</h1>
      <DialogHost />
      <Toasts />
    </main>
  );
}
